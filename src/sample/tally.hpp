// Weighted counts of worlds, and the estimates and intervals that they give.
#pragma once

#include <cstddef>
#include <vector>

#include "sample/drawer.hpp"
#include "sample/sample.hpp"

namespace propter::sample {

class Tally {
 public:
  explicit Tally(std::size_t queries) : holding_(queries), failing_(queries) {}

  /// Counts the worlds in `counted`, which are among the accepted ones.
  void add(const Draw& draw, const Lanes& counted);

  /// Kish's effective sample size: the number of equally weighted worlds that these are worth.
  [[nodiscard]] double effective() const { return all_.squares == 0 ? 0 : all_.weights / all_.squares * all_.weights; }
  [[nodiscard]] Scaled total_weight() const { return Scaled(all_.weights) * unit_; }
  [[nodiscard]] Proportion estimate(std::size_t query) const;

 private:
  struct Sums {
    double weights = 0;
    double squares = 0;
  };
  void change_unit(Scaled unit);

  Scaled unit_;  ///< the greatest weight so far
  Sums all_;
  std::vector<Sums> holding_;
  std::vector<Sums> failing_;
};

}  // namespace propter::sample
