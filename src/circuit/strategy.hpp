// The decisions of highest expected utility, from a circuit with an output per payoff.
#pragma once

#include <optional>

#include "circuit/max_product.hpp"
#include "circuit/score_tables.hpp"

namespace propter::circuit {

/// Payoff i is worth `gain` times the answer to query i.
struct Payoff {
  struct Dependence {
    std::uint32_t decision;
    /// The value that is best for this payoff, whatever the other decisions are; `none` if that varies.
    std::uint32_t best_value;
  };
  double gain = 0;
  std::vector<Dependence> depends_on;  ///< ascending; with every decision that the evidence depends on
};

struct DecisionProblem {
  const Circuit& circuit;
  std::span<const double> weights;
  std::vector<InputRange> decisions;
  std::vector<Payoff> payoffs;
  bool exact = true;  ///< otherwise the search ends where no single change helps
};

struct Strategy {
  Plan plan;
  double score = 0;
};

/// Payoffs over few decisions become tables, which variable elimination maximises. What is left goes to branch and
/// bound, where each payoff is bounded by setting the open decisions its own way.
/// Empty if the evidence is impossible under every plan that was tried.
[[nodiscard]] std::optional<Strategy> best_strategy(const DecisionProblem& problem, Budget& budget);

}  // namespace propter::circuit
