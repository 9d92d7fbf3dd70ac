// After every two plain steps comes a longer one along the curve through them: SQUAREM (Varadhan and Roland 2008).
#include "tasks/learning/maximise.hpp"

#include <algorithm>
#include <cmath>

namespace propter::tasks {
namespace {

struct EmStep {
  Shares from;
  double log_likelihood;  // at `from`
  Shares to;
};

struct Leap {
  Shares shares;
  double length;
};

/// In logarithms, so that no share leaves the range from 0 to 1.
Leap leap_beyond(const EmStep& first, const EmStep& second, double longest) {
  // A share that is thrown close to 0 comes back so slowly that the search would seem to have converged.
  constexpr double largest_change = 2;
  Shares shares = second.to;
  std::vector<double> slope(shares.size());
  std::vector<double> bend(shares.size());
  double slopes = 0;
  double bends = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (first.from[i] == 0 || first.to[i] == 0 || shares[i] == 0) continue;
    slope[i] = std::log(first.to[i] / first.from[i]);
    bend[i] = std::log(shares[i] / first.to[i]) - slope[i];
    slopes += shares[i] * slope[i] * slope[i];
    bends += shares[i] * bend[i] * bend[i];
  }
  const double length = bends > 0 ? std::clamp(std::sqrt(slopes / bends), 1.0, longest) : longest;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double change = 2 * (length - 1) * slope[i] + (length * length - 1) * bend[i];
    shares[i] *= std::exp(std::clamp(change, -largest_change, largest_change));
  }
  return {std::move(shares), length};
}

}  // namespace

Fitted maximise_likelihood(const ExampleCircuits& examples, const Parameters& parameters, Shares start,
                           const LearningOptions& options) {
  constexpr double growth = 4;
  const auto step_from = [&](Shares shares) {
    const ExampleCircuits::Expectation expected = examples.expect(parameters.weights(shares));
    Shares next = parameters.fit(expected.counts, shares);
    return EmStep{std::move(shares), expected.log_likelihood, std::move(next)};
  };
  EmStep best = step_from(std::move(start));
  std::size_t iterations = 0;
  for (double longest = growth; iterations < options.most_iterations;) {
    const EmStep previous = std::exchange(best, step_from(best.to));
    const double rounding = 1e-15 * std::abs(best.log_likelihood);
    if (++iterations == options.most_iterations ||
        best.log_likelihood - previous.log_likelihood <= std::max(options.least_gain, rounding))
      break;

    Leap leap = leap_beyond(previous, best, longest);
    parameters.rescale(leap.shares);
    EmStep landed = step_from(std::move(leap.shares));
    ++iterations;
    if (landed.log_likelihood < best.log_likelihood) {
      longest = std::max(1.0, leap.length / growth);
    } else {
      if (leap.length == longest) longest *= growth;
      best = std::move(landed);
    }
  }
  return {std::move(best.from), best.log_likelihood, iterations};
}

}  // namespace propter::tasks
