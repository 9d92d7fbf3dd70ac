#include "compile/branching/differentiate.hpp"

namespace propter::compile {

Differentiated differentiate(const circuit::Circuit& circuit, std::span<const NodeId> inputs, std::size_t first_wanted,
                             Terms& terms, Budget& budget) {
  const NodeId first{static_cast<std::uint32_t>(circuit::first_input + first_wanted)};
  IdVector<NodeId, NodeId> values{circuit::zero, circuit::one};
  values.append_range(inputs);
  IdVector<NodeId, bool> wanted(raw(first), false);
  wanted.resize(values.size(), true);
  std::vector<Product> products;
  for (const circuit::SumId sum : circuit.sums.ids()) {
    budget.poll();
    products.clear();
    bool above_wanted = false;
    for (const auto [left, right] : circuit.sums[sum]) {
      products.push_back({values[left], values[right]});
      above_wanted = above_wanted || wanted[left] || wanted[right];
    }
    values.add(terms.sum(products));
    wanted.push_back(above_wanted);
  }

  // Per node: each sum that reads it, with the other factor.
  const auto readers = FlatLists<NodeId, Product>::grouped(values.size(), [&](auto emit) {
    for (const circuit::SumId sum : circuit.sums.ids())
      for (const auto [left, right] : circuit.sums[sum]) {
        const NodeId reader{circuit.first_sum() + raw(sum)};
        if (wanted[left]) emit(left, Product{reader, right});
        if (wanted[right]) emit(right, Product{reader, left});
      }
  });
  IdVector<NodeId, NodeId> adjoints(values.size(), circuit::zero);
  for (auto at = static_cast<std::uint32_t>(values.size()); at-- > raw(first);) {
    budget.poll();
    const NodeId node{at};
    products.clear();
    for (const auto [reader, other] : readers[node]) products.push_back({adjoints[reader], values[other]});
    adjoints[node] = node == circuit.outputs[0] ? circuit::one : terms.sum(products);
  }
  return {values[circuit.outputs[0]], {adjoints.begin() + raw(first), adjoints.begin() + circuit.first_sum()}};
}

}  // namespace propter::compile
