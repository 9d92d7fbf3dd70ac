#include <algorithm>
#include <array>
#include <cmath>

#include "compile/hash.hpp"
#include "compile/tables/plan.hpp"

namespace propter::compile {
namespace {

/// Simulated annealing on the join tree: ((a b) c) becomes ((a c) b). Only the costly part of the tree moves.
class TreeAnnealer {
 public:
  TreeAnnealer(const Leaves& leaves, const Plan& plan, std::uint32_t seed)
      : leaves_(leaves), first_join_(static_cast<std::uint32_t>(leaves.tables.size())), seed_(seed) {
    nodes_.reserve(first_join_ + plan.steps.size());
    for (const Table& table : leaves.tables) nodes_.push_back({Sketch(table)});
    for (const Plan::Step& step : plan.steps) {
      Node& node = nodes_.emplace_back(Node{{}, {step.left, step.right}});
      join(step.left, step.right, node.sketch);
      node.costliest = std::max({node.sketch.log_pairs, nodes_[step.left].costliest, nodes_[step.right].costliest});
    }
  }

  Plan run(Work effort, Budget& budget) {
    constexpr double telling_range = 9;
    const double start_temperature = 0.05 + 0.2 * uniform(seed_, 0);
    const Work first = work_;
    while (work_ < first + effort) {
      budget.poll();
      temperature_ = start_temperature * std::max(0.0, 1 - 1.2 * (work_ - first) / effort);
      for (const std::uint32_t node : joins_above(nodes_.back().costliest - telling_range)) rotate(node);
    }
    PlanSketch sketch(leaves_);
    std::vector<std::uint32_t> renamed(nodes_.size());
    for (std::uint32_t leaf = 0; leaf < first_join_; ++leaf) renamed[leaf] = leaf;
    for (const std::uint32_t node : joins_above(-1))
      renamed[node] = sketch.join(renamed[nodes_[node].inputs[0]], renamed[nodes_[node].inputs[1]]);
    sketch.plan.planning_work += work_;
    return std::move(sketch.plan);
  }

 private:
  struct Node {
    Sketch sketch;
    std::array<std::uint32_t, 2> inputs{};
    double costliest = 0;  // the largest `log_pairs` at or below it
  };

  void join(std::uint32_t left, std::uint32_t right, Sketch& result) {
    join(nodes_[left].sketch, nodes_[right].sketch, result);
  }
  void join(const Sketch& left, const Sketch& right, Sketch& result) {
    result.join(left, right, leaves_.columns);
    work_ += 3 + 0.4 * static_cast<double>(left.slots.size() + right.slots.size());
  }

  /// Inputs before the joins that read them.
  std::vector<std::uint32_t> joins_above(double log_pairs) {
    std::vector<std::uint32_t> order;
    for (std::vector<std::uint32_t> pending{static_cast<std::uint32_t>(nodes_.size() - 1)}; !pending.empty();) {
      order.push_back(pending.back());
      pending.pop_back();
      for (const std::uint32_t input : nodes_[order.back()].inputs)
        if (input >= first_join_ && nodes_[input].costliest > log_pairs) pending.push_back(input);
    }
    std::ranges::reverse(order);
    return order;
  }

  void rotate(std::uint32_t id) {
    Node& node = nodes_[id];
    join(node.inputs[0], node.inputs[1], node.sketch);
    const std::uint64_t draw = mix(seed_, ++draws_);
    const std::size_t side = node.inputs[draw & 1U] >= first_join_ ? draw & 1U : 1 - (draw & 1U);
    if (node.inputs[side] >= first_join_) {
      Node& inner = nodes_[node.inputs[side]];
      const std::size_t moved = draw >> 1U & 1U;
      join(inner.inputs[1 - moved], node.inputs[1 - side], new_inner_);
      join(new_inner_, nodes_[inner.inputs[moved]].sketch, new_outer_);
      const auto cost = [](const Sketch& below, const Sketch& above) {
        return std::exp2(below.log_pairs) + std::exp2(above.log_pairs) + 2 * std::exp2(above.log_rows);
      };
      const double change = std::log2(cost(new_inner_, new_outer_) / cost(inner.sketch, node.sketch));
      if (change <= -temperature_ * std::log(uniform(seed_, draws_))) {
        std::swap(inner.inputs[moved], node.inputs[1 - side]);
        std::swap(inner.sketch, new_inner_);
        std::swap(node.sketch, new_outer_);
        update_costliest(inner);
      }
    }
    update_costliest(node);
  }

  void update_costliest(Node& node) {
    node.costliest =
        std::max({node.sketch.log_pairs, nodes_[node.inputs[0]].costliest, nodes_[node.inputs[1]].costliest});
  }

  const Leaves& leaves_;
  std::uint32_t first_join_;
  std::uint32_t seed_;
  std::vector<Node> nodes_;
  Sketch new_inner_;
  Sketch new_outer_;
  std::uint64_t draws_ = 0;
  double temperature_ = 0;
  Work work_ = 0;
};

}  // namespace

Plan refine_tree(const Leaves& leaves, const Plan& plan, std::uint32_t seed, Work effort, Budget& budget) {
  return plan.steps.size() < 2 ? plan : TreeAnnealer(leaves, plan, seed).run(effort, budget);
}

}  // namespace propter::compile
