#include "sample/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "sample/beliefs.hpp"

namespace propter::sample {
namespace {

/// A weaker pull is not worth the noise that steering adds to the weights.
constexpr double least_pull = 0.25;
/// Loading a die adds noise in every world, also where nothing reads it, so it takes more.
constexpr double least_gain_from_loading = 4;
/// The log odds beyond which a value would hardly ever be seen unless it is steered towards.
constexpr double rare_log_odds = 7;

class Planner {
 public:
  Planner(const Gates& gates, Budget& budget)
      : gates_(gates),
        budget_(budget),
        beliefs_(propagate_beliefs(gates, budget)),
        uses_(gates.gates.size()),
        read_faces_(gates.faces.size()),
        faces_in_tree_(gates.faces.size()),
        die_is_read_(gates.faces.size()),
        reached_(gates.cycles.size()) {
    for (const GateId gate : condition_gates()) {
      if (gates.gates[gate].kind == GateKind::face) ++read_faces_[gates.die_of(gate)];
      const bool extends_trees = is_junction(gate) && !gates.on_cycle(gate);
      for (const Wire input : gates.inputs[gate]) uses_[input.gate] += extends_trees ? 1 : 2;
    }
    plan_.chances = gates.chances;
  }

  Plan make() && {
    // Together, the safeguards disturb at most about a quarter of the worlds.
    std::size_t safeguards = 0;
    for (const GateId gate : condition_gates())
      safeguards += (!is_private(gate) || shares_die(gate)) && is_steered(gate);
    plan_.least_chance = 0.25 / static_cast<double>(std::max<std::size_t>(safeguards, 5));
    for (const DieId die : gates_.faces.ids())
      if (read_faces_[die] > 1) load(die);
    // Implied gates go first, so that they can claim the dice that they share with their siblings.
    for (const bool only_implied : {true, false})
      for (const ComponentId component : gates_.cycles.ids())
        if (!only_implied || gates_.implied[gates_.components.members[component][0]]) schedule_with_inputs(component);
    return std::move(plan_);
  }

 private:
  [[nodiscard]] IdRange<GateId> condition_gates() const { return {0, gates_.condition_gates}; }
  [[nodiscard]] bool is_junction(GateId gate) const {
    return gates_.gates[gate].kind == GateKind::all || gates_.gates[gate].kind == GateKind::any;
  }
  [[nodiscard]] bool shares_die(GateId gate) const {
    return gates_.gates[gate].kind == GateKind::face && read_faces_[gates_.die_of(gate)] > 1;
  }
  /// It belongs to the tree of its only user.
  [[nodiscard]] bool is_private(GateId gate) const {
    return uses_[gate] == 1 && !gates_.implied[gate] && !gates_.on_cycle(gate) &&
           gates_.gates[gate].kind != GateKind::at_least;
  }
  [[nodiscard]] bool is_steered(GateId gate) const {
    return raw(gate) < gates_.condition_gates && !gates_.implied[gate] && !gates_.on_cycle(gate) &&
           (std::abs(beliefs_.pull[gate]) > least_pull || std::abs(beliefs_.prior[gate]) > rare_log_odds);
  }

  /// Several faces of this die matter, so no one tree can steer it.
  void load(DieId die) {
    const auto faces = gates_.faces[die];
    const auto chances = gates_.chances[die];
    std::vector<double> wanted(chances.begin(), chances.end());
    for (std::size_t i = 0; i < faces.size(); ++i)
      if (is_steered(faces[i])) wanted[i] *= std::exp(std::clamp(beliefs_.pull[faces[i]], -600.0, 600.0));
    const auto normalise = [&] {
      const double total = std::accumulate(wanted.begin(), wanted.end(), 0.0);
      for (double& chance : wanted) chance /= total;
    };
    normalise();
    bool worthwhile = false;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (chances[i] == 0) continue;
      wanted[i] = std::max(wanted[i], plan_.least_chance / static_cast<double>(faces.size()));
      worthwhile = worthwhile || wanted[i] > least_gain_from_loading * chances[i];
    }
    if (!worthwhile) return;
    normalise();
    std::ranges::copy(wanted, plan_.chances[die].begin());
    plan_.loaded.push_back(die);
  }

  void schedule_with_inputs(ComponentId top) {
    if (reached_[top]) return;
    reached_[top] = true;
    std::vector<ComponentId> needed{top};
    for (std::size_t i = 0; i < needed.size(); ++i) {
      budget_.poll();
      for (const GateId gate : gates_.components.members[needed[i]]) {
        for (const Wire input : gates_.inputs[gate]) {
          const ComponentId below = gates_.components.of[input.gate];
          if (!reached_[below]) needed.push_back(below);
          reached_[below] = true;
        }
      }
    }
    std::ranges::sort(needed);
    for (const ComponentId component : needed) schedule(component);
  }

  void schedule(ComponentId component) {
    budget_.poll();
    const GateId root = gates_.components.members[component][0];
    if (is_private(root)) return;
    if (raw(root) >= gates_.condition_gates || gates_.on_cycle(root) || gates_.gates[root].kind == GateKind::at_least) {
      plan_.order.push_back(component);
      return;
    }
    Tree tree = grow(root);
    const bool has_dice = claim_dice(tree);
    for (const Tree::Node& node : std::views::reverse(tree.nodes))
      if (node.wire.gate == root || is_private(node.wire.gate))
        plan_.order.push_back(gates_.components.of[node.wire.gate]);
    if (!has_dice || !(tree.required || is_steered(root))) return;
    tree.odds_factor = std::exp(std::clamp(beliefs_.pull[root], -600.0, 600.0));
    plan_.trees.push_back(std::move(tree));
  }

  [[nodiscard]] Tree grow(GateId root) const {
    Tree tree{.nodes = {{{root}}}, .required = gates_.implied[root], .position = plan_.order.size()};
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
      const GateId gate = tree.nodes[i].wire.gate;
      if (i > 0 && !is_private(gate)) continue;
      tree.nodes[i].role = is_junction(gate) ? Tree::Role::junction : Tree::Role::die;
      tree.nodes[i].first_input = static_cast<std::uint32_t>(tree.nodes.size());
      for (const Wire input : gates_.inputs[gate]) tree.nodes.push_back({input});
    }
    return tree;
  }

  /// Leaves the role `die` only on faces whose die the tree may roll again. Returns whether there are any.
  bool claim_dice(Tree& tree) {
    std::vector<Tree::Node*> faces;
    for (Tree::Node& node : tree.nodes) {
      if (node.role != Tree::Role::die) continue;
      faces.push_back(&node);
      ++faces_in_tree_[gates_.die_of(node.wire.gate)];
    }
    bool any = false;
    for (Tree::Node* node : faces) {
      const GateId face = node->wire.gate;
      const DieId die = gates_.die_of(face);
      const bool free = !die_is_read_[die] && faces_in_tree_[die] == 1 && !gates_.implied[face] &&
                        (tree.required || !shares_die(face));
      if (!free) node->role = Tree::Role::given;
      die_is_read_[die] = true;
      any = any || free;
    }
    return any;
  }

  const Gates& gates_;
  Budget& budget_;
  Beliefs beliefs_;
  IdVector<GateId, std::uint32_t> uses_;
  IdVector<DieId, std::uint32_t> read_faces_;  ///< by the conditions
  IdVector<DieId, std::uint32_t> faces_in_tree_;
  IdVector<DieId, bool> die_is_read_;
  IdVector<ComponentId, bool> reached_;
  Plan plan_;
};

}  // namespace

Plan plain_plan(const Gates& gates) {
  Plan plan{.chances = gates.chances};
  for (const ComponentId component : gates.cycles.ids()) plan.order.push_back(component);
  return plan;
}

Plan steered_plan(const Gates& gates, Budget& budget) { return Planner(gates, budget).make(); }

}  // namespace propter::sample
