// Draws batches of weighted worlds by a plan.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sample/plan.hpp"
#include "sample/worlds.hpp"

namespace propter::sample {

struct Draw {
  Lanes accepted;  ///< the conditions hold
  std::vector<Lanes> queries;
  /// A world's weight is `weights[lane] * unit`. Empty if every weight is 1.
  std::vector<double> weights;
  Scaled unit{1.0};
  /// A condition or a query that is neither true nor false in one of the worlds, counted in that order.
  std::optional<std::size_t> undefined;
};

/// One per thread.
class Drawer {
 public:
  Drawer(const Gates& gates, const Plan& plan, Budget& budget)
      : gates_(gates), plan_(plan), budget_(budget), worlds_(gates, budget) {}

  void draw(Random& random, Draw& result);

 private:
  /// Kept apart, since 1 - p loses a small complement.
  struct Odds {
    double yes;
    double no;
    [[nodiscard]] double of(bool value) const { return value ? yes : no; }
  };

  void steer(const Tree& tree, Random& random);
  void weigh_tree(const Tree& tree, std::size_t lane);
  void force_tree(const Tree& tree, bool value, std::size_t lane, Random& random);
  void undo_loading(DieId die);
  void read_off(Draw& result) const;

  const Gates& gates_;
  const Plan& plan_;
  Budget& budget_;
  Worlds worlds_;
  std::vector<Scaled> weights_;
  std::vector<Odds> odds_;  ///< of each node's wire in the current tree
  std::vector<std::pair<std::uint32_t, bool>> demands_;
};

}  // namespace propter::sample
