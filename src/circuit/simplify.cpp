#include "circuit/simplify.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

namespace propter::circuit {
namespace {

/// Where each node of one circuit went in another.
class Renaming {
 public:
  explicit Renaming(const Circuit& from) : first_sum_(from.first_sum()), of_sum_(from.sums.size(), zero) {}
  NodeId operator()(NodeId node) const {
    return raw(node) < first_sum_ ? node : of_sum_[SumId{raw(node) - first_sum_}];
  }
  void set(SumId sum, NodeId node) { of_sum_[sum] = node; }
  void copy_outputs(const Circuit& from, Circuit& to) const {
    for (const NodeId output : from.outputs) to.outputs.push_back((*this)(output));
  }

 private:
  std::uint32_t first_sum_;
  IdVector<SumId, NodeId> of_sum_;
};

SumId sum_of(const Circuit& circuit, NodeId node) { return SumId{raw(node) - circuit.first_sum()}; }

/// Also puts a factor of 1 on the right, where the later steps and the reverse pass look for it.
Circuit share_equal_sums(const Circuit& circuit, Budget& budget) {
  Circuit result{.input_count = circuit.input_count};
  Renaming renamed(circuit);
  boost::unordered_flat_map<std::size_t, NodeId> by_hash;
  std::vector<Product> products;
  const auto same = [](Product a, Product b) { return a.left == b.left && a.right == b.right; };
  for (const SumId sum : circuit.sums.ids()) {
    budget.poll();
    products.clear();
    std::size_t hash = 0;
    for (const Product product : circuit.sums[sum]) {
      const auto [low, high] = std::minmax({renamed(product.left), renamed(product.right)});
      if (low == zero) continue;
      products.push_back({high, low});
      boost::hash_combine(hash, std::uint64_t{raw(high)} << 32U | raw(low));
    }
    if (products.empty()) continue;
    if (products.size() == 1 && products[0].right == one) {
      renamed.set(sum, products[0].left);
      continue;
    }
    const auto [entry, is_new] = by_hash.try_emplace(hash);
    if (is_new || !std::ranges::equal(result.sums[sum_of(result, entry->second)], products, same))
      entry->second = result.add_sum(products);
    renamed.set(sum, entry->second);
  }
  renamed.copy_outputs(circuit, result);
  return result;
}

enum class Use : std::uint8_t { never, added_once, other };

IdVector<SumId, Use> find_uses(const Circuit& circuit) {
  IdVector<SumId, Use> uses(circuit.sums.size(), Use::never);
  const auto note = [&](NodeId node, bool added) {
    if (raw(node) < circuit.first_sum()) return;
    Use& use = uses[sum_of(circuit, node)];
    use = added && use == Use::never ? Use::added_once : Use::other;
  };
  for (const NodeId output : circuit.outputs) note(output, false);
  for (auto index = static_cast<std::uint32_t>(uses.size()); index-- > 0;) {
    if (uses[SumId{index}] == Use::never) continue;
    for (const auto [left, right] : circuit.sums[SumId{index}]) {
      note(left, right == one);
      note(right, false);
    }
  }
  return uses;
}

Circuit merge_addends(const Circuit& circuit, Budget& budget) {
  const IdVector<SumId, Use> uses = find_uses(circuit);
  Circuit result{.input_count = circuit.input_count};
  Renaming renamed(circuit);
  std::vector<Product> products;
  std::vector<SumId> pending;
  for (const SumId sum : circuit.sums.ids()) {
    if (uses[sum] != Use::other) continue;
    budget.poll();
    products.clear();
    for (pending = {sum}; !pending.empty();) {
      const SumId next = pending.back();
      pending.pop_back();
      for (const auto [left, right] : circuit.sums[next])
        if (raw(left) >= circuit.first_sum() && uses[sum_of(circuit, left)] == Use::added_once)
          pending.push_back(sum_of(circuit, left));
        else
          products.push_back({renamed(left), renamed(right)});
    }
    renamed.set(sum, result.add_sum(products));
  }
  renamed.copy_outputs(circuit, result);
  return result;
}

}  // namespace

Circuit simplify(Circuit circuit, Budget& budget) {
  circuit = share_equal_sums(circuit, budget);
  return merge_addends(circuit, budget);
}

}  // namespace propter::circuit
