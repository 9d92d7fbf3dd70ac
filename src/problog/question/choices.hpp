// What a ground instance of an annotated clause says: its heads and their weights.
#pragma once

#include <vector>

#include "problog/engine/engine.hpp"

namespace propter::problog {

/// The value of each of the clause's variables in this instance; `none<Term>` where it has none.
[[nodiscard]] std::vector<Term> instance_values(const Store& store, const Clause& clause, Term key);
/// A part of a clause with those values put in.
[[nodiscard]] Term with_values(Store& store, Term part, std::span<const Term> values);
/// The head that an outcome stands for, such as `\+a(1)`.
[[nodiscard]] std::string outcome_name(const Store& store, const Database& database, ChoiceInstance choice,
                                       std::uint32_t head);

/// The number that `t(...)` starts from, or `none<Term>`.
[[nodiscard]] Term start_value(Store& store, Term annotation, std::span<const Term> values);
[[nodiscard]] inline bool is_learnt(const Store& store, Term weight) {
  return store.is_compound(weight) && store.name(weight) == "t"_atom;
}

/// One checked weight per head, then the rest if there is one. They sum to 1.
[[nodiscard]] std::vector<double> instance_weights(Engine& engine, const Clause& clause, std::span<const Term> values,
                                                   const Options& options);
[[nodiscard]] std::vector<double> choice_weights(Engine& engine, ChoiceInstance choice, const Options& options);

}  // namespace propter::problog
