#include "stats/error_bound.hpp"

#include <algorithm>
#include <vector>

namespace propter::stats {
namespace {

/// The most that moving `error` of the mass can add to the mean of the values: from the lowest to the highest.
double greatest_gain(std::vector<std::pair<double, double>>& values_and_weights, double error) {
  std::ranges::sort(values_and_weights);
  double gain = 0;
  for (const auto& [value, weight] : values_and_weights) {
    const double moved = std::min(weight, error);
    gain += moved * (values_and_weights.back().first - value);
    error -= moved;
  }
  return gain;
}

// The answer stays below Q + shift wherever F = N - (Q + shift) D stays below 0. F is linear in each choice, so its
// change is each choice's own part, which can be maximised exactly, plus the parts of pairs of choices. F's values
// in single worlds span at most 1, so a pair adds at most twice the product of its errors.
double greatest_shift(double direction, double room, double evidence, std::span<const DoubtfulChoice> choices) {
  double errors = 0;
  double pairs = 0;
  for (const DoubtfulChoice& choice : choices) {
    pairs += 2 * errors * choice.error;
    errors += choice.error;
  }
  if (errors == 0) return 0;
  std::vector<std::pair<double, double>> outcomes;
  const auto is_safe = [&](double shift) {
    double greatest = (pairs == 0 ? 0 : pairs / evidence) - shift;
    for (const DoubtfulChoice& choice : choices) {
      outcomes.clear();
      for (std::size_t j = 0; j < choice.weights.size(); ++j)
        outcomes.emplace_back(direction * choice.answer_gradient[j] - shift * choice.evidence_gradient[j],
                              choice.weights[j]);
      greatest += greatest_gain(outcomes, choice.error);
    }
    return greatest <= 0;
  };
  if (is_safe(0)) return 0;
  double safe = std::min(errors / evidence, room);
  double unsure = 0;
  for (int round = 0; round < 60; ++round) {
    const double middle = (unsure + safe) / 2;
    (is_safe(middle) ? safe : unsure) = middle;
  }
  return safe;
}

}  // namespace

Interval bound_answer(double answer, double evidence, std::span<const DoubtfulChoice> choices) {
  return {answer - greatest_shift(-1, answer, evidence, choices),
          answer + greatest_shift(1, 1 - answer, evidence, choices)};
}

}  // namespace propter::stats
