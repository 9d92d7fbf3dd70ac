// The answers of one call.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>

#include "problog/engine/derivations.hpp"

namespace propter::problog {

struct Answer {
  /// The values of the call's variables: `nil` for none, the value of one, `$(...)` for more. So a certain answer
  /// with one variable makes no term and no node.
  Term values = nil;
  Literal literal = always;
};

enum class Mode : std::uint8_t {
  answers,  ///< each answer once
  proofs,   ///< once per proof and in Prolog's order, as `findall` needs them
};

inline constexpr std::uint32_t no_position = none<std::uint32_t>;

// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector of one answer never allocates
struct Table {
  Term goal;              ///< with its variables numbered from 0
  PredicateId predicate;  ///< none for a control construct or a built-in
  std::uint32_t variables = 0;
  std::uint32_t position = no_position;  ///< among the tables that are not complete
  std::uint32_t epoch = 0;               ///< how often the clauses had changed when it began
  Term scope = nil;                      ///< `$(List)` of the clauses that it may use, or `nil` for all
  Literal any = never;                   ///< that some answer holds, once that has been asked
  ModuleId module = ModuleId::user;
  Mode mode = Mode::answers;
  bool guarded = false;  ///< some atoms of its predicate may be forced
  /// A call with more arguments bound could disagree with it, so it shares no atom with other calls.
  bool mode_dependent = false;
  bool circular = false;  ///< its proofs go through itself, so they cannot be counted
  boost::container::small_vector<Answer, 1> answers;

  [[nodiscard]] bool complete() const { return position == no_position; }
};

/// The goal with an answer's values put in.
[[nodiscard]] inline Term instance(Store& store, const Table& table, Term values) {
  return store.substitute(table.goal, table.variables == 1 ? std::span(&values, 1) : store.arguments(values));
}

}  // namespace propter::problog
