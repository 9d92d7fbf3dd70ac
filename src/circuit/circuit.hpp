// An arithmetic circuit: probabilities as polynomials in the weights of a program's outcomes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/ids.hpp"

namespace propter::circuit {

/// 0 and 1 are those constants; then come the inputs, and then the sums.
enum class NodeId : std::uint32_t {};
enum class SumId : std::uint32_t {};

inline constexpr NodeId zero{0};
inline constexpr NodeId one{1};
inline constexpr std::uint32_t first_input = 2;

struct Product {
  NodeId left;
  NodeId right;
};

/// Each inner node is a sum of products of two earlier nodes. The products of a sum stand for disjoint sets of
/// worlds, and the factors of a product for disjoint sets of choices.
///
/// A choice is left out wherever it makes no difference, so each choice's weights must add up to 1 (under
/// max-product: have 1 as their largest). For the same reason, derivatives with respect to one choice's
/// weights are right only up to a constant that they share.
struct Circuit {
  std::uint32_t input_count = 0;
  FlatLists<SumId, Product> sums;
  std::vector<NodeId> outputs;

  [[nodiscard]] static NodeId input(std::uint32_t index) { return NodeId{first_input + index}; }
  [[nodiscard]] std::uint32_t first_sum() const { return first_input + input_count; }
  [[nodiscard]] std::size_t node_count() const { return first_sum() + sums.size(); }
  NodeId add_sum(std::span<const Product> products) { return NodeId{first_sum() + raw(sums.add(products))}; }
};

}  // namespace propter::circuit
