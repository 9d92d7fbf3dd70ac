// Sums of products of weights: worked out at once, or recorded as a circuit.
#pragma once

#include <span>
#include <vector>

#include "base/scaled.hpp"
#include "circuit/circuit.hpp"

namespace propter::compile {

using circuit::NodeId;
using circuit::Product;

/// Every method states its arithmetic here, and so serves both `weigh` and `build_circuit`.
class Terms {
 public:
  [[nodiscard]] static Terms evaluating(std::span<const double> weights);
  [[nodiscard]] static Terms recording(std::size_t input_count);

  [[nodiscard]] bool records() const { return values_.empty(); }

  /// Reorders `products`.
  NodeId sum(std::span<Product> products);
  NodeId product(NodeId left, NodeId right) {
    Product only{left, right};
    return sum({&only, 1});
  }

  /// Only when evaluating.
  NodeId number(Scaled value) { return values_.add(value); }
  [[nodiscard]] Scaled value(NodeId node) const { return values_[node]; }

  /// Only when recording. Leaves out the nodes that no output needs.
  [[nodiscard]] circuit::Circuit extract(std::span<const NodeId> outputs) const;

 private:
  Terms() = default;

  IdVector<NodeId, Scaled> values_;
  circuit::Circuit circuit_;
};

}  // namespace propter::compile
