#include "sample/posterior.hpp"

#include <algorithm>

namespace propter::sample {

Posterior::Posterior(circuit::Circuit circuit, const Gates& gates, Budget& budget)
    : circuit_(std::move(circuit)), faces_(circuit_.input_count) {
  std::vector<Scaled> values{Scaled(0), Scaled(1)};
  for (const double weight : gates.program.weights.items()) values.emplace_back(weight);
  std::vector<Scaled> running;
  for (const circuit::SumId sum : circuit_.sums.ids()) {
    budget.poll();
    Scaled total;
    running.clear();
    for (const auto [left, right] : circuit_.sums[sum])
      running.push_back(total += values[raw(left)] * values[raw(right)]);
    for (const Scaled part : running) shares_.push_back(total.is_zero() ? 0 : (part / total).value());
    values.push_back(total);
  }
  probability_ = values[raw(circuit_.outputs[0])];

  for (const DieId die : gates.faces.ids()) {
    const ground::ChoiceId choice = gates.choices[die];
    const auto inputs =
        std::span(faces_).subspan(gates.program.weights.offset(choice), gates.program.outcome_count(choice));
    std::ranges::fill(inputs, Face{die, static_cast<std::uint32_t>(gates.faces[die].size())});
    for (const GateId face : gates.faces[die]) inputs[gates.gates[face].outcome].index = gates.gates[face].face;
  }
}

void Posterior::impose(Worlds& worlds, Random& random, Budget& budget) const {
  std::vector<circuit::NodeId> pending;
  for (std::size_t lane = 0; lane < Lanes::size; ++lane) {
    budget.poll();
    for (pending.push_back(circuit_.outputs[0]); !pending.empty();) {
      const std::uint32_t node = raw(pending.back());
      pending.pop_back();
      if (node >= circuit_.first_sum()) {
        const circuit::SumId sum{node - circuit_.first_sum()};
        const auto products = circuit_.sums[sum];
        const auto shares = std::span(shares_).subspan(circuit_.sums.offset(sum), products.size() - 1);
        const auto picked = shares.empty() ? 0 : std::ranges::upper_bound(shares, random.uniform()) - shares.begin();
        pending.push_back(products[picked].left);
        pending.push_back(products[picked].right);
      } else if (node >= circuit::first_input) {
        const auto [die, index] = faces_[node - circuit::first_input];
        if (die != none<DieId>) worlds.turn(die, index, lane);
      }
    }
  }
}

}  // namespace propter::sample
