// A circuit in which some nodes, or all, take their largest product in place of the sum.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/scaled.hpp"
#include "circuit/circuit.hpp"

namespace propter::circuit {

/// The inputs of one choice.
struct InputRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// From a ground program's weights.
template <class ChoiceId>
[[nodiscard]] InputRange inputs_of(const FlatLists<ChoiceId, double>& weights, ChoiceId choice) {
  return {weights.offset(choice), static_cast<std::uint32_t>(weights[choice].size())};
}

class MaxProduct {
 public:
  /// Every node maximises.
  MaxProduct(const Circuit& circuit, Budget& budget);
  MaxProduct(const Circuit& circuit, IdVector<SumId, bool> maximises, Budget& budget);

  /// The value of output 0.
  Scaled evaluate(std::span<const double> weights);
  /// For the last evaluation, which must not be 0: per input, the share of the value that passes through it.
  [[nodiscard]] std::vector<double> shares() const;

 private:
  [[nodiscard]] Scaled value(Product product) const { return values_[raw(product.left)] * values_[raw(product.right)]; }

  const Circuit& circuit_;
  IdVector<SumId, bool> maximises_;
  Budget& budget_;
  std::vector<Scaled> values_;
  IdVector<SumId, std::uint32_t> largest_;  // the product that a maximising node took
};

/// The position within the range of its largest entry; the first of equals.
[[nodiscard]] std::uint32_t largest_in(std::span<const double> values, InputRange range);

/// The outcome of each choice in the heaviest world that counts towards output 0. Empty if none has any weight.
[[nodiscard]] std::optional<std::vector<std::uint32_t>> heaviest_world(const Circuit& circuit,
                                                                       std::span<const InputRange> choices,
                                                                       std::vector<double> weights, Budget& budget);

}  // namespace propter::circuit
