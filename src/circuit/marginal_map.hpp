// Marginal MAP: maximise over some choices, and sum over the others.
#pragma once

#include "circuit/max_product.hpp"

namespace propter::circuit {

struct BestOutcomes {
  std::vector<std::uint32_t> outcomes;
  Scaled value;
};

/// Gives one input of each range the weight 1 and the others 0, so that output 0 is largest. All other inputs keep
/// their `weights`. If the output is 0 in every case, there are no outcomes.
///
/// Branch and bound. The bound takes a maximum at each node whose products disagree about a maximised choice (Huang,
/// Chavira and Darwiche 2006), so there is no search where the circuit happens to deal with those choices last.
[[nodiscard]] BestOutcomes marginal_map(const Circuit& circuit, std::span<const InputRange> maximised,
                                        std::vector<double> weights, Budget& budget);

}  // namespace propter::circuit
