// How likely? What if?
#pragma once

#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "propter/program.hpp"

namespace propter {

/// Ground atoms with a number each, sorted by the atom's text.
using AtomValues = std::vector<std::pair<std::string, double>>;

struct Interval {
  double low = 0;
  double high = 0;
};

struct Answer {
  /// For each intervention `VARIABLE=*`, the variable and the value that this answer is for.
  std::vector<std::pair<std::string, std::string>> forced;
  /// Empty if the `after` conditions are impossible with these values, though not with all.
  AtomValues probabilities;
  /// Of the evidence and the `after` conditions together. It may underflow to 0; its logarithm does not.
  double evidence_probability = 1;
  double log_evidence_probability = 0;
  /// For an estimate: how many equally weighted samples it is worth, and each probability's 95% interval.
  double samples = 0;
  std::vector<Interval> intervals;

  [[nodiscard]] bool exact() const { return samples == 0; }
  [[nodiscard]] bool impossible() const { return log_evidence_probability == -std::numeric_limits<double>::infinity(); }
};

/// The exact probability of each query after the interventions, given the evidence. There is one answer, or one
/// for each combination of values if some interventions are `VARIABLE=*`.
[[nodiscard]] std::vector<Answer> prob(const Program& program, const Question& question = {},
                                       const Limits& limits = {});

}  // namespace propter
