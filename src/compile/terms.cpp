#include "compile/terms.hpp"

#include <algorithm>

#include "propter/error.hpp"

namespace propter::compile {

using circuit::one;
using circuit::SumId;
using circuit::zero;

Terms Terms::evaluating(std::span<const double> weights) {
  Terms terms;
  terms.values_.reserve(circuit::first_input + 2 * weights.size());
  terms.values_.add(Scaled(0));
  terms.values_.add(Scaled(1));
  for (const double weight : weights) terms.values_.add(Scaled(weight));
  return terms;
}

Terms Terms::recording(std::size_t input_count) {
  Terms terms;
  terms.circuit_.input_count = static_cast<std::uint32_t>(input_count);
  return terms;
}

NodeId Terms::sum(std::span<Product> products) {
  const auto vanishes = [](Product product) { return product.left == zero || product.right == zero; };
  products = products.first(std::remove_if(products.begin(), products.end(), vanishes) - products.begin());
  if (products.empty()) return zero;
  if (products.size() == 1 && products[0].left == one) return products[0].right;
  if (products.size() == 1 && products[0].right == one) return products[0].left;
  if (records()) {
    if (circuit_.sums.items().size() + products.size() > std::size_t{1} << 31U)
      throw Error(Failure::limit, "MemoryLimit", "the circuit would have more than 2^31 products");
    return circuit_.add_sum(products);
  }
  Scaled total;
  for (const Product product : products) total += values_[product.left] * values_[product.right];
  return number(total);
}

circuit::Circuit Terms::extract(std::span<const NodeId> outputs) const {
  const std::uint32_t first = circuit_.first_sum();
  IdVector<NodeId, bool> needed(circuit_.node_count(), false);
  for (const NodeId output : outputs) needed[output] = true;
  for (auto sum = static_cast<std::uint32_t>(circuit_.sums.size()); sum-- > 0;)
    if (needed[NodeId{first + sum}])
      for (const Product product : circuit_.sums[SumId{sum}]) needed[product.left] = needed[product.right] = true;

  circuit::Circuit result;
  result.input_count = circuit_.input_count;
  IdVector<NodeId, NodeId> renamed(circuit_.node_count());
  for (const NodeId node : IdRange<NodeId>(0, first)) renamed[node] = node;
  for (const SumId sum : circuit_.sums.ids()) {
    const NodeId node{first + raw(sum)};
    if (!needed[node]) continue;
    for (const Product product : circuit_.sums[sum]) result.sums.push({renamed[product.left], renamed[product.right]});
    renamed[node] = NodeId{first + raw(result.sums.close())};
  }
  for (const NodeId output : outputs) result.outputs.push_back(renamed[output]);
  return result;
}

}  // namespace propter::compile
