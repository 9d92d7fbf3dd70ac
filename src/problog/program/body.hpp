// A clause's body as a sequence of steps.
#pragma once

#include <functional>
#include <vector>

#include "base/budget.hpp"
#include "problog/program/database.hpp"

namespace propter::problog {

[[nodiscard]] inline bool is_negation(const Store& store, Term goal) {
  return store.is(goal, "\\+"_atom, 1) || store.is(goal, "not"_atom, 1);
}
/// A conjunction, a disjunction, an if-then-else or a negation.
[[nodiscard]] bool is_control(const Store& store, Term goal);

/// Appends the steps of `body`, and an `end`. `predicate_of` may return none.
void compile_body(Store& store, Term body, std::vector<Goal>& code,
                  const std::function<PredicateId(Term)>& predicate_of, Budget& budget);

/// Fills in `key` and `required`. Variables that are local to a negation or a `findall` are left out.
void find_choice_variables(Store& store, Clause& clause, std::span<const Head> heads);

}  // namespace propter::problog
