#include "sample/drawer.hpp"

#include <algorithm>

namespace propter::sample {

void Drawer::draw(Random& random, Draw& result) {
  worlds_.roll_all(plan_.chances, random);
  if (plan_.posterior) plan_.posterior->impose(worlds_, random, budget_);
  weights_.assign(plan_.weighted() ? Lanes::size : 0, Scaled(1.0));
  auto tree = plan_.trees.begin();
  for (std::size_t position = 0; position < plan_.order.size(); ++position) {
    budget_.poll();
    if (tree != plan_.trees.end() && tree->position == position) steer(*tree++, random);
    worlds_.evaluate(plan_.order[position]);
  }
  for (const DieId die : plan_.loaded) undo_loading(die);
  read_off(result);
}

void Drawer::steer(const Tree& tree, Random& random) {
  odds_.resize(tree.nodes.size());
  bool varies = false;
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const auto [wire, role, first_input] = tree.nodes[i];
    varies = varies || role == Tree::Role::given;
    if (role != Tree::Role::die) continue;
    const auto chances = plan_.chances[gates_.die_of(wire.gate)];
    double shown = 0;
    double hidden = 0;
    for (std::size_t face = 0; face < chances.size(); ++face)
      (face == gates_.gates[wire.gate].face ? shown : hidden) += chances[face];
    odds_[i] = wire.positive ? Odds{shown, hidden} : Odds{hidden, shown};
  }
  for (std::size_t lane = 0; lane < Lanes::size; ++lane) {
    budget_.poll();
    if (lane == 0 || varies) weigh_tree(tree, lane);
    const Odds odds = odds_[0];
    bool value = tree.required.value_or(true);
    double proposed = 1;
    if (!tree.required) {
      if (odds.yes == 0 || odds.no == 0) continue;
      const double pulled = odds.yes * tree.odds_factor;
      const double chance = std::clamp(pulled / (pulled + odds.no), plan_.least_chance, 1 - plan_.least_chance);
      value = random.uniform() < chance;
      proposed = value ? chance : 1 - chance;
    }
    weights_[lane] *= Scaled(odds.of(value) / proposed);
    if (odds.of(value) > 0) force_tree(tree, value, lane, random);
  }
}

void Drawer::weigh_tree(const Tree& tree, std::size_t lane) {
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    const auto [wire, role, first_input] = tree.nodes[i];
    if (role == Tree::Role::given) {
      const auto holds = static_cast<double>(worlds_.is_true(wire.gate, lane) == wire.positive);
      odds_[i] = {holds, 1 - holds};
    } else if (role == Tree::Role::junction) {
      // A conjunction is decided by its first false input, and a disjunction by its first true one.
      const bool decisive = gates_.gates[wire.gate].kind == GateKind::any;
      double decided = 0;
      double undecided = 1;
      for (const Odds input : std::span(odds_).subspan(first_input, gates_.inputs[wire.gate].size())) {
        decided += undecided * input.of(decisive);
        undecided *= input.of(!decisive);
      }
      odds_[i] = decisive == wire.positive ? Odds{decided, undecided} : Odds{undecided, decided};
    }
  }
}

// Inputs after the one that decides a junction are free, and keep the faces that they were first rolled with.
void Drawer::force_tree(const Tree& tree, bool value, std::size_t lane, Random& random) {
  for (demands_.assign(1, {0, value}); !demands_.empty();) {
    const auto [index, holds] = demands_.back();
    demands_.pop_back();
    const auto [wire, role, first_input] = tree.nodes[index];
    if (role == Tree::Role::given || odds_[index].of(!holds) == 0) continue;
    if (role == Tree::Role::die) {
      worlds_.force_face(wire.gate, holds == wire.positive, lane, plan_.chances, random);
      continue;
    }
    const bool decisive = gates_.gates[wire.gate].kind == GateKind::any;
    const auto end = static_cast<std::uint32_t>(first_input + gates_.inputs[wire.gate].size());
    std::uint32_t decider = end;
    if ((holds == wire.positive) == decisive) {
      double point = random.uniform() * odds_[index].of(holds);
      double undecided = 1;
      for (std::uint32_t input = first_input; input < end && point >= 0; ++input) {
        const double share = undecided * odds_[input].of(decisive);
        if (share > 0) decider = input;
        point -= share;
        undecided *= odds_[input].of(!decisive);
      }
      demands_.emplace_back(decider, decisive);
    }
    for (std::uint32_t input = first_input; input < decider; ++input) demands_.emplace_back(input, !decisive);
  }
}

void Drawer::undo_loading(DieId die) {
  const auto faces = gates_.faces[die];
  Lanes left = Lanes::all();
  for (std::size_t i = 0; i <= faces.size(); ++i) {
    const Lanes shown = i < faces.size() ? worlds_.holds({faces[i]}) : left;
    if (!shown.any()) continue;
    const Scaled factor(gates_.chances[die][i] / plan_.chances[die][i]);
    shown.for_each([&](std::size_t lane) { weights_[lane] *= factor; });
    left = left ^ shown;
  }
}

void Drawer::read_off(Draw& result) const {
  result.undefined.reset();
  std::size_t index = 0;
  const auto read = [&](Wire wire) {
    if (!result.undefined && worlds_.undefined(wire.gate).any()) result.undefined = index;
    ++index;
    return worlds_.holds(wire);
  };
  result.accepted = Lanes::all();
  for (const Wire condition : gates_.conditions) result.accepted = result.accepted & read(condition);
  result.queries.clear();
  for (const Wire query : gates_.queries) result.queries.push_back(read(query));
  if (weights_.empty()) return;

  result.unit = {};
  result.accepted.for_each([&](std::size_t lane) { result.unit = std::max(result.unit, weights_[lane]); });
  result.weights.assign(Lanes::size, 0);
  if (result.unit.is_zero()) result.accepted = {};
  result.accepted.for_each([&](std::size_t lane) { result.weights[lane] = (weights_[lane] / result.unit).value(); });
}

}  // namespace propter::sample
