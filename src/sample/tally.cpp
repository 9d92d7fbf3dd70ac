#include "sample/tally.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/normal.hpp"

namespace propter::sample {

Proportion wilson_interval(double share, double samples) {
  const double pseudo = normal_95 * normal_95 / samples;
  const double centre = (share + pseudo / 2) / (1 + pseudo);
  const double reach = std::sqrt(pseudo * share * (1 - share) + pseudo * pseudo / 4) / (1 + pseudo);
  return {share, share == 0 ? 0 : std::max(centre - reach, 0.0), share == 1 ? 1 : std::min(centre + reach, 1.0)};
}

void Tally::change_unit(Scaled unit) {
  const double factor = (std::exchange(unit_, unit) / unit).value();
  const auto shrink = [&](Sums& sums) { sums = {sums.weights * factor, sums.squares * factor * factor}; };
  shrink(all_);
  std::ranges::for_each(holding_, shrink);
  std::ranges::for_each(failing_, shrink);
}

void Tally::add(const Draw& draw, const Lanes& counted) {
  if (!counted.any()) return;
  if (unit_ < draw.unit) change_unit(draw.unit);
  const double factor = (draw.unit / unit_).value();
  const auto add_to = [&](Sums& sums, const Lanes& lanes) {
    if (draw.weights.empty()) {
      sums.squares = sums.weights += static_cast<double>(lanes.count());
      return;
    }
    lanes.for_each([&](std::size_t lane) {
      const double weight = draw.weights[lane] * factor;
      sums.weights += weight;
      sums.squares += weight * weight;
    });
  };
  add_to(all_, counted);
  for (std::size_t query = 0; query < holding_.size(); ++query) {
    add_to(holding_[query], counted & draw.queries[query]);
    add_to(failing_[query], counted & ~draw.queries[query]);
  }
}

// Wilson's interval, for the number of equal samples that would give the variance that the delta method finds.
Proportion Tally::estimate(std::size_t query) const {
  const Sums holding = holding_[query];
  const Sums failing = failing_[query];
  const double total = holding.weights + failing.weights;
  const double yes = holding.weights / total;
  const double no = failing.weights / total;
  const double variance = (holding.squares * no * no + failing.squares * yes * yes) / (total * total);
  double samples = variance > 0 ? yes * no / variance : effective();
  // With few heavy worlds on one side, that variance may only reflect the light ones.
  if (std::min(yes, no) * effective() < 10) samples = std::min(samples, effective());
  return wilson_interval(yes, samples);
}

}  // namespace propter::sample
