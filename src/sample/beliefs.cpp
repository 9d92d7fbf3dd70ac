#include "sample/beliefs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace propter::sample {
namespace {

/// The log odds that stand for certainty. Their exponential still fits a double.
constexpr double log_odds_of_certainty = 600;
constexpr int rounds = 10;

double bounded(double log_odds) { return std::clamp(log_odds, -log_odds_of_certainty, log_odds_of_certainty); }
double log_sum(double a, double b) { return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b))); }
double log_chance(double log_odds) { return -log_sum(0, -log_odds); }
double log_complement(double log_probability) { return bounded(std::log(-std::expm1(log_probability))); }
double signed_by(bool positive, double log_odds) { return positive ? log_odds : -log_odds; }

/// The message to an input, from the log chance of the output with that input true, and false.
double pull_through(double pull, double if_true, double if_false) {
  return log_sum(pull + if_true, log_complement(if_true)) - log_sum(pull + if_false, log_complement(if_false));
}

class Propagation {
 public:
  explicit Propagation(const Gates& gates) : gates_(gates), messages_(gates.inputs.items().size()) {
    for (const GateId gate : IdRange<GateId>(0, gates.condition_gates)) order_.push_back(gate);
    std::ranges::sort(order_, {}, [&](GateId gate) { return std::pair(gates.components.of[gate], ~raw(gate)); });
    beliefs.prior.resize(gates.condition_gates);
    beliefs.pull.resize(gates.condition_gates);
  }

  void run(Budget& budget) {
    for (int round = 0; round < rounds; ++round) {
      weigh_faces();
      for (const GateId gate : order_) {
        budget.poll();
        if (gates_.gates[gate].kind != GateKind::face) beliefs.prior[gate] = bounded(update(gate, 0));
      }
      for (const GateId gate : std::views::reverse(order_)) {
        budget.poll();
        if (gates_.gates[gate].kind != GateKind::face) update(gate, round == 0 ? 1 : 0.5);
      }
    }
  }

  Beliefs beliefs;

 private:
  /// A face's odds take in the pull on the other faces of its die.
  void weigh_faces() {
    for (const DieId die : gates_.faces.ids()) {
      const auto faces = gates_.faces[die];
      const auto chances = gates_.chances[die];
      terms_.assign(chances.begin(), chances.end());
      for (std::size_t i = 0; i < faces.size(); ++i)
        if (raw(faces[i]) < gates_.condition_gates) terms_[i] *= std::exp(bounded(beliefs.pull[faces[i]]));
      sum_all_but_each();
      for (std::size_t i = 0; i < faces.size(); ++i)
        if (raw(faces[i]) < gates_.condition_gates)
          beliefs.prior[faces[i]] =
              chances[i] == 0 ? -log_odds_of_certainty : bounded(std::log(chances[i] / others_[i]));
    }
  }

  /// Without subtracting, which would lose the small terms that rare evidence is about.
  void sum_all_but_each() {
    others_.resize(terms_.size());
    std::exclusive_scan(terms_.rbegin(), terms_.rend(), others_.rbegin(), 0.0);
    double before = 0;
    for (std::size_t i = 0; i < terms_.size(); before += terms_[i++]) others_[i] += before;
  }

  /// A cycle is cut where it turns back towards the conditions, so each gate keeps its shortest way to them.
  [[nodiscard]] bool is_cut(GateId gate, Wire input) const {
    return gates_.components.of[gate] == gates_.components.of[input.gate] && input.gate <= gate;
  }

  /// The log odds of an input, going by all but this gate.
  [[nodiscard]] double incoming(GateId gate, std::size_t index) const {
    const Wire input = gates_.inputs[gate][index];
    if (const auto implied = gates_.implied[input.gate])
      return signed_by(*implied == input.positive, log_odds_of_certainty);
    if (is_cut(gate, input)) return -log_odds_of_certainty;
    const double from_others = beliefs.pull[input.gate] - messages_[gates_.inputs.offset(gate) + index];
    return signed_by(input.positive, bounded(beliefs.prior[input.gate] + from_others));
  }

  void send(GateId gate, std::size_t index, double pull, double step) {
    const Wire input = gates_.inputs[gate][index];
    if (is_cut(gate, input)) return;
    double& message = messages_[gates_.inputs.offset(gate) + index];
    const double change = step * (signed_by(input.positive, pull) - message);
    message += change;
    beliefs.pull[input.gate] += change;
  }

  /// Returns the gate's prior, and moves its messages by `step` of the way to their new values.
  double update(GateId gate, double step) {
    const auto implied = gates_.implied[gate];
    const double pull = implied ? signed_by(*implied, log_odds_of_certainty) : bounded(beliefs.pull[gate]);
    return gates_.gates[gate].kind == GateKind::at_least ? update_threshold(gate, pull, step)
                                                         : update_junction(gate, pull, step);
  }

  /// A disjunction is a conjunction with its inputs and its output negated.
  double update_junction(GateId gate, double pull, double step) {
    const bool conjunction = gates_.gates[gate].kind == GateKind::all;
    terms_.resize(gates_.inputs[gate].size());
    for (std::size_t i = 0; i < terms_.size(); ++i) terms_[i] = log_chance(signed_by(conjunction, incoming(gate, i)));
    const double all = std::accumulate(terms_.begin(), terms_.end(), 0.0);
    if (step > 0) sum_all_but_each();
    for (std::size_t i = 0; step > 0 && i < terms_.size(); ++i) {
      const double message = log_sum(signed_by(conjunction, pull) + others_[i], log_complement(others_[i]));
      send(gate, i, signed_by(conjunction, message), step);
    }
    return signed_by(conjunction, all - log_complement(all));
  }

  /// Tilts the inputs exponentially until their expected sum lies at the threshold. Chernoff's bound then gives the
  /// chance of the rarer side, and the tilt gives each input's part in it.
  double update_threshold(GateId gate, double pull, double step) {
    const auto addends = gates_.program.addends[gates_.threshold_of(gate)];
    const double edge = static_cast<double>(gates_.program.thresholds[gates_.threshold_of(gate)].at_least) - 0.5;
    terms_.resize(addends.size());
    for (std::size_t i = 0; i < addends.size(); ++i) terms_[i] = incoming(gate, i);
    const auto tilted = [&](std::size_t i, double tilt) { return terms_[i] + tilt * addends[i].weight; };
    double tilt = 0;
    for (double reach = log_odds_of_certainty / 2; reach > 1e-9; reach /= 2) {
      double mean = 0;
      for (std::size_t i = 0; i < addends.size(); ++i) mean += addends[i].weight / (1 + std::exp(-tilted(i, tilt)));
      tilt += mean < edge ? reach : -reach;
    }
    const auto log_moment = [&](std::size_t i) { return log_chance(-terms_[i]) - log_chance(-tilted(i, tilt)); };
    double rare = std::log(0.5) - tilt * edge;
    for (std::size_t i = 0; i < addends.size(); ++i) rare += log_moment(i);
    rare = std::min(rare, std::log(0.5));
    for (std::size_t i = 0; step > 0 && i < addends.size(); ++i) {
      const double if_false = rare - log_moment(i);
      const double if_true = if_false + tilt * addends[i].weight;
      send(gate, i, bounded(pull_through(signed_by(tilt > 0, pull), std::min(if_true, 0.0), std::min(if_false, 0.0))),
           step);
    }
    return signed_by(tilt > 0, rare - log_complement(rare));
  }

  const Gates& gates_;
  std::vector<GateId> order_;
  std::vector<double> messages_;  ///< per input, its gate's share of that input's pull
  std::vector<double> terms_;
  std::vector<double> others_;
};

}  // namespace

Beliefs propagate_beliefs(const Gates& gates, Budget& budget) {
  Propagation propagation(gates);
  propagation.run(budget);
  return std::move(propagation.beliefs);
}

}  // namespace propter::sample
