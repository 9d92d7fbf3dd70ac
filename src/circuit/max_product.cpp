#include "circuit/max_product.hpp"

#include <algorithm>

namespace propter::circuit {

MaxProduct::MaxProduct(const Circuit& circuit, Budget& budget)
    : MaxProduct(circuit, IdVector<SumId, bool>(circuit.sums.size(), true), budget) {}

MaxProduct::MaxProduct(const Circuit& circuit, IdVector<SumId, bool> maximises, Budget& budget)
    : circuit_(circuit), maximises_(std::move(maximises)), budget_(budget) {
  budget.reserve(circuit.node_count() * (sizeof(Scaled) + sizeof(double)));
  values_.resize(circuit.node_count());
  largest_.resize(circuit.sums.size());
  values_[raw(one)] = Scaled(1);
}

Scaled MaxProduct::evaluate(std::span<const double> weights) {
  for (std::size_t input = 0; input < weights.size(); ++input) values_[first_input + input] = Scaled(weights[input]);
  for (const SumId sum : circuit_.sums.ids()) {
    budget_.poll();
    const std::span<const Product> products = circuit_.sums[sum];
    Scaled total;
    if (maximises_[sum]) {
      for (std::uint32_t i = 0; i < products.size(); ++i)
        if (const Scaled candidate = value(products[i]); total < candidate) {
          total = candidate;
          largest_[sum] = i;
        }
    } else {
      for (const Product product : products) total += value(product);
    }
    values_[circuit_.first_sum() + raw(sum)] = total;
  }
  return values_[raw(circuit_.outputs.front())];
}

std::vector<double> MaxProduct::shares() const {
  std::vector<double> share(circuit_.node_count());
  share[raw(circuit_.outputs.front())] = 1;
  const auto pass_on = [&](Product product, double amount) {
    share[raw(product.left)] += amount;
    share[raw(product.right)] += amount;
  };
  for (std::size_t node = share.size(); node-- > circuit_.first_sum();) {
    if (share[node] == 0) continue;
    const auto sum = static_cast<SumId>(node - circuit_.first_sum());
    if (maximises_[sum])
      pass_on(circuit_.sums[sum][largest_[sum]], share[node]);
    else
      for (const Product product : circuit_.sums[sum])
        pass_on(product, share[node] * (value(product) / values_[node]).value());
  }
  return {share.begin() + first_input, share.begin() + circuit_.first_sum()};
}

std::uint32_t largest_in(std::span<const double> values, InputRange range) {
  const std::span<const double> entries = values.subspan(range.first, range.count);
  return static_cast<std::uint32_t>(std::ranges::max_element(entries) - entries.begin());
}

std::optional<std::vector<std::uint32_t>> heaviest_world(const Circuit& circuit, std::span<const InputRange> choices,
                                                         std::vector<double> weights, Budget& budget) {
  // Where the circuit leaves a choice out, it takes its heaviest outcome, which must therefore weigh 1.
  std::vector<std::uint32_t> world;
  for (const InputRange choice : choices) {
    const double heaviest = weights[choice.first + world.emplace_back(largest_in(weights, choice))];
    for (double& weight : std::span(weights).subspan(choice.first, choice.count)) weight /= heaviest;
  }
  MaxProduct pass(circuit, budget);
  if (pass.evaluate(weights).is_zero()) return std::nullopt;
  const std::vector<double> shares = pass.shares();
  for (std::size_t i = 0; i < choices.size(); ++i)
    if (const std::uint32_t taken = largest_in(shares, choices[i]); shares[choices[i].first + taken] > 0)
      world[i] = taken;
  return world;
}

}  // namespace propter::circuit
