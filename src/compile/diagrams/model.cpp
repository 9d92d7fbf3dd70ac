#include "compile/diagrams/model.hpp"

#include <algorithm>

namespace propter::compile {

using ground::AtomId;
using ground::AtomKind;
using ground::ChoiceId;
using ground::Literal;

SymbolicModel::SymbolicModel(const ground::Program& program, std::span<const AtomId> roots, ChoiceOrder order,
                             Budget& budget)
    : program_(program),
      rules_(ground::rules_by_head(program)),
      graph_(ground::dependencies(program)),
      users_(ground::reversed(graph_)),
      needed_(ground::reachable(graph_, roots)),
      components_(find_components(graph_)),
      choices_(order_choices(roots, order)),
      levels_(program.choices.size()),
      diagrams_(sizes(), budget),
      bounds_(program.atoms.size(), {bottom, bottom}),
      queued_(program.atoms.size(), false) {
  for (std::uint32_t level = 0; level < choices_.size(); ++level) levels_[choices_[level]] = level;
}

/// A choice goes next to the atoms whose rules read it.
std::vector<ChoiceId> SymbolicModel::order_choices(std::span<const AtomId> roots, ChoiceOrder order) const {
  std::vector<ChoiceId> choices;
  IdVector<ChoiceId, bool> placed(program_.choices.size(), false);
  const auto place = [&](AtomId atom) {
    if (program_.atoms[atom].kind != AtomKind::outcome || placed[program_.choice_of(atom)]) return;
    placed[program_.choice_of(atom)] = true;
    choices.push_back(program_.choice_of(atom));
  };
  std::vector<AtomId> visits;
  if (order == ChoiceOrder::breadth_first) {
    ground::AtomSet seen(graph_.size(), false);
    for (const AtomId root : roots) {
      std::size_t next = visits.size();
      for (visits.push_back(root); next < visits.size(); ++next)
        for (const AtomId below : graph_[visits[next]])
          if (!seen[below]) {
            seen[below] = true;
            visits.push_back(below);
          }
    }
  } else {
    std::ranges::copy_if(components_.members.items(), std::back_inserter(visits), [&](AtomId a) { return needed_[a]; });
  }
  for (const AtomId atom : visits)
    for (const AtomId below : graph_[atom]) place(below);
  for (const AtomId root : roots) place(root);
  if (order == ChoiceOrder::effects_first) std::ranges::reverse(choices);
  return choices;
}

std::vector<std::uint32_t> SymbolicModel::sizes() const {
  std::vector<std::uint32_t> result;
  result.reserve(choices_.size());
  for (const ChoiceId choice : choices_) result.push_back(program_.outcome_count(choice));
  return result;
}

void SymbolicModel::build() {
  for (; component_ < components_.members.size(); ++component_, round_ = 0) {
    const auto members = components_.members[ComponentId{component_}];
    const AtomId first = members[0];
    if (!needed_[first]) continue;
    if (program_.atoms[first].kind == AtomKind::outcome)
      bounds_[first].fill(diagrams_.equals(levels_[program_.choice_of(first)], program_.outcome_index(first)));
    else
      build_component(members);
  }
}

/// The alternating fixpoint. One round is enough unless something is undefined or negation closes a cycle.
void SymbolicModel::build_component(std::span<const AtomId> members) {
  bool negative_cycle = false;
  bool undefined_input = false;
  for (const AtomId atom : members)
    for (const ground::RuleId rule : rules_[atom])
      for (const Literal literal : program_.bodies[rule]) {
        const bool inside = raw(components_.of[literal.atom()]) == component_;
        negative_cycle |= inside && !literal.positive();
        undefined_input |= !inside && !two_valued(literal.atom());
      }
  for (;;) {
    if (!round_started_) start_round(members);
    run_round();
    round_started_ = false;
    if (!negative_cycle && !undefined_input) break;
    const bool found_lower = round_++ % 2 == 1;
    if (found_lower && (!negative_cycle || !round_changed_)) return;
  }
  for (const AtomId atom : members) bounds_[atom][lower] = bounds_[atom][upper];
}

/// The lower bounds only grow, and each upper bound includes them, so both start from there.
void SymbolicModel::start_round(std::span<const AtomId> members) {
  for (const AtomId atom : members) {
    if (round_ % 2 == 0) bounds_[atom][upper] = bounds_[atom][lower];
    queued_[atom] = true;
  }
  pending_.assign(members.rbegin(), members.rend());
  round_started_ = true;
  round_changed_ = false;
}

void SymbolicModel::run_round() {
  while (!pending_.empty()) {
    const AtomId atom = pending_.front();
    const Diagram grown = apply_rules(atom);
    pending_.pop_front();
    queued_[atom] = false;
    if (std::exchange(bounds_[atom][round_ % 2 == 0 ? upper : lower], grown) == grown) continue;
    round_changed_ = true;
    for (const AtomId user : users_[atom])
      if (raw(components_.of[user]) == component_ && !queued_[user]) {
        queued_[user] = true;
        pending_.push_back(user);
      }
  }
}

Diagram SymbolicModel::apply_rules(AtomId atom) {
  const Bound bound = round_ % 2 == 0 ? upper : lower;
  const auto rules = rules_[atom];
  for (; rules_done_ < rules.size(); ++rules_done_) {
    factors_.clear();
    for (const Literal literal : program_.bodies[rules[rules_done_]]) factors_.push_back(value(literal, bound));
    // From the deepest up, each factor mostly just goes on top of the others.
    std::ranges::sort(factors_, std::greater<>(), [&](Diagram d) { return std::pair(diagrams_.level(d), d); });
    Diagram body = top;
    for (const Diagram factor : factors_) body = diagrams_.both(body, factor);
    alternatives_.push_back(body);
  }
  for (; merged_ + 1 < alternatives_.size(); merged_ += 2)
    alternatives_.push_back(diagrams_.either(alternatives_[merged_], alternatives_[merged_ + 1]));
  const Diagram result = diagrams_.either(bounds_[atom][bound], alternatives_.empty() ? bottom : alternatives_.back());
  alternatives_.clear();
  rules_done_ = merged_ = 0;
  return result;
}

AtomId SymbolicModel::undefined_origin(AtomId atom) const {
  const ground::AtomSet below = ground::reachable(graph_, {&atom, 1});
  // Components run bottom-up, so the first undefined one owes it to its own cycle.
  AtomId origin = none<AtomId>;
  for (const AtomId member : components_.members.items()) {
    if (origin != none<AtomId> && components_.of[member] != components_.of[origin]) break;
    if (!below[member] || two_valued(member)) continue;
    if (origin == none<AtomId> || program_.atoms[origin].label == none<ground::Label>) origin = member;
  }
  return origin;
}

}  // namespace propter::compile
