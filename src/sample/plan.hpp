// How to draw worlds so that rare conditions hold in many of them.
//
// A gate and all that feeds it alone form a tree. Once the shared gates below it have their values, the tree's dice
// are independent, so its chance of being true is exact and its dice can be drawn given either value. A gate that the
// conditions imply gets that value: this is likelihood weighting. A shared gate is steered by what lies above it.
// Each world carries a weight that undoes the steering.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sample/posterior.hpp"

namespace propter::sample {

struct Tree {
  enum class Role : std::uint8_t {
    given,     ///< a leaf that has its value already
    die,       ///< a face that nothing has read yet
    junction,  ///< its inputs are the next `Gates::inputs[gate].size()` nodes from `first_input`
  };
  struct Node {
    Wire wire;
    Role role = Role::given;
    std::uint32_t first_input = 0;
  };

  std::vector<Node> nodes;       ///< breadth first from the root
  std::optional<bool> required;  ///< the root's value, if the conditions imply it
  double odds_factor = 1;        ///< or else what its odds are multiplied by
  std::size_t position = 0;      ///< it is drawn before this entry of `Plan::order`
};

struct Plan {
  std::vector<ComponentId> order;
  std::vector<Tree> trees;
  Chances chances;                     ///< what the dice are rolled with
  std::vector<DieId> loaded;           ///< the dice on which that differs from `Gates::chances`
  double least_chance = 0;             ///< of either value of a steered gate, in case the steering is wrong
  std::optional<Posterior> posterior;  ///< takes the place of all steering

  [[nodiscard]] bool weighted() const { return !trees.empty() || !loaded.empty(); }
};

/// Draws from the program's own chances.
[[nodiscard]] Plan plain_plan(const Gates& gates);
[[nodiscard]] Plan steered_plan(const Gates& gates, Budget& budget);

}  // namespace propter::sample
