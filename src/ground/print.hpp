// A ground program as text that other systems read.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/budget.hpp"
#include "ground/question.hpp"

namespace propter::ground {

/// The program must have no thresholds, constraints or open atoms.
struct Printable {
  const Program& program;
  std::span<const NamedLiteral> queries;  ///< named as in ProbLog
  std::span<const NamedLiteral> evidence;
  /// A ground ProbLog atom, or nothing for an atom that is to be numbered. So is one whose name is taken.
  std::function<std::string(AtomId)> spell;
};

/// A ProbLog program with the same answers to the same queries.
[[nodiscard]] std::string print_problog(const Printable& printable, Budget& budget);

/// DIMACS with the weight lines of the model counting competition. The weighted count is the probability of the
/// evidence; comments give each query's literal. The program must have no cycles.
[[nodiscard]] std::string print_cnf(const Printable& printable, Budget& budget);

}  // namespace propter::ground
