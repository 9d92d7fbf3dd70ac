#include "compile/prepare/levels.hpp"

#include <algorithm>

#include "base/components.hpp"

namespace propter::compile {
namespace {

using ground::AtomId;
using ground::ChoiceId;

struct Depths {
  explicit Depths(const ground::AtomGraph& graph) : of(graph.size(), 0), recursive(graph.size(), false) {
    const auto components = find_components(graph);
    for (const ComponentId component : components.members.ids()) {
      std::uint32_t depth = 0;
      bool looped = false;
      for (const AtomId atom : components.members[component])
        for (const AtomId below : graph[atom]) {
          looped = looped || components.of[below] == component;
          if (components.of[below] != component) depth = std::max(depth, of[below] + 1);
        }
      for (const AtomId atom : components.members[component]) {
        of[atom] = depth;
        recursive[atom] = looped;
      }
    }
  }

  IdVector<AtomId, std::uint32_t> of;
  ground::AtomSet recursive;
};

IdVector<AtomId, ChoiceId> picking_choices(const ground::Program& program,
                                           const FlatLists<AtomId, ground::RuleId>& rules) {
  const auto is_outcome = [&](ground::Literal l) { return program.atoms[l.atom()].kind == ground::AtomKind::outcome; };
  IdVector<ChoiceId, bool> shared(program.choices.size(), false);
  IdVector<AtomId, ChoiceId> picking(program.atoms.size(), none<ChoiceId>);
  for (const AtomId atom : rules.ids())
    for (const ground::RuleId rule : rules[atom]) {
      const auto body = program.bodies[rule];
      const bool several = std::ranges::count_if(body, is_outcome) > 1;
      ChoiceId choice = none<ChoiceId>;
      for (const ground::Literal literal : body)
        if (is_outcome(literal)) {
          choice = program.choice_of(literal.atom());
          shared[choice] = shared[choice] || several;
        }
      picking[atom] = rule == rules[atom][0] || picking[atom] == choice ? choice : none<ChoiceId>;
    }
  for (ChoiceId& choice : picking)
    if (choice != none<ChoiceId> && (shared[choice] || program.outcome_count(choice) < 3)) choice = none<ChoiceId>;
  return picking;
}

/// What one choice picks among may lie at different depths, as the spans that a grammar's symbol can yield do.
/// They move to the deepest one's, unless that closes a cycle.
void align_alternatives(Depths& depths, const ground::AtomGraph& graph, const IdVector<AtomId, ChoiceId>& picking,
                        std::size_t choices) {
  IdVector<ChoiceId, AtomId> leaders(choices, none<AtomId>);
  IdVector<AtomId, AtomId> leader_of(graph.size());
  bool uneven = false;
  for (const AtomId atom : graph.ids()) {
    leader_of[atom] = atom;
    if (picking[atom] == none<ChoiceId> || depths.recursive[atom]) continue;
    AtomId& leader = leaders[picking[atom]];
    if (leader == none<AtomId>) leader = atom;
    leader_of[atom] = leader;
    uneven = uneven || depths.of[atom] != depths.of[leader];
  }
  if (!uneven) return;
  const Depths merged(ground::AtomGraph::grouped(graph.size(), [&](auto emit) {
    for (const AtomId atom : graph.ids())
      for (const AtomId below : graph[atom]) emit(leader_of[atom], leader_of[below]);
  }));
  if (merged.recursive != depths.recursive) return;
  for (const AtomId atom : graph.ids()) depths.of[atom] = merged.of[leader_of[atom]];
}

}  // namespace

Levels find_levels(const ground::Program& program, const FlatLists<AtomId, ground::RuleId>& rules) {
  const ground::AtomGraph graph = ground::dependencies(program);
  Depths depths(graph);
  auto picking = picking_choices(program, rules);
  align_alternatives(depths, graph, picking, program.choices.size());
  Levels levels{{}, std::move(depths.recursive), std::move(picking)};
  levels.atoms.regroup(std::ranges::max(depths.of) + 1, [&](auto emit) {
    for (const AtomId atom : graph.ids())
      if (!rules[atom].empty()) emit(depths.of[atom], atom);
  });
  return levels;
}

}  // namespace propter::compile
