#include "compile/diagrams/totality.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "compile/diagrams/model.hpp"

namespace propter::compile {
namespace {

using ground::AtomId;
using ground::Literal;

bool all_two_valued(const ground::Program& program, std::span<const AtomId> atoms, Budget& budget) {
  SymbolicModel model(program, atoms, ChoiceOrder::breadth_first, budget);
  model.build();
  return std::ranges::all_of(atoms, [&](AtomId atom) { return model.two_valued(atom); });
}

/// Tries the cycle by itself, with a coin for each derived atom that it reads. That is cheap, and enough unless
/// what breaks the cycle is a link between those atoms.
bool two_valued_alone(const ground::Program& program, std::span<const AtomId> members,
                      const FlatLists<AtomId, ground::RuleId>& rules, Budget& budget) {
  ground::Program alone;
  boost::unordered_flat_map<AtomId, AtomId> copies;
  std::vector<AtomId> roots;
  for (const AtomId atom : members) roots.push_back(copies[atom] = alone.add_atom());
  const auto copy = [&](AtomId atom) {
    if (const auto known = copies.find(atom); known != copies.end()) return known->second;
    if (program.atoms[atom].kind != ground::AtomKind::outcome)
      return copies[atom] = alone.outcome(alone.add_choice({}, std::array{0.5, 0.5}), 0);
    const ground::ChoiceId choice = program.choice_of(atom);
    const ground::ChoiceId added = alone.add_choice({}, program.weights[choice]);
    for (std::uint32_t index = 0; index < program.outcome_count(choice); ++index)
      copies[program.outcome(choice, index)] = alone.outcome(added, index);
    return copies[atom];
  };
  std::vector<Literal> body;
  for (const AtomId atom : members)
    for (const ground::RuleId rule : rules[atom]) {
      body.clear();
      for (const Literal literal : program.bodies[rule]) body.emplace_back(copy(literal.atom()), literal.positive());
      alone.add_rule(copies[atom], body);
    }
  return all_two_valued(alone, roots, budget);
}

}  // namespace

bool always_two_valued(const ground::Program& program, Budget& budget) {
  const auto negates_derived = [&](Literal literal) {
    return !literal.positive() && program.atoms[literal.atom()].kind == ground::AtomKind::derived;
  };
  if (std::ranges::none_of(program.bodies.items(), negates_derived)) return true;
  const auto components = find_components(ground::dependencies(program));
  IdVector<ComponentId, bool> negative(components.members.size(), false);
  for (const ground::RuleId rule : program.rules.ids())
    for (const Literal literal : program.bodies[rule])
      if (!literal.positive() && components.of[literal.atom()] == components.of[program.rules[rule].head])
        negative[components.of[literal.atom()]] = true;

  const auto rules = ground::rules_by_head(program);
  std::vector<AtomId> doubtful;
  for (const ComponentId component : negative.ids())
    if (const auto members = components.members[component];
        negative[component] && !two_valued_alone(program, members, rules, budget))
      doubtful.append_range(members);
  return doubtful.empty() || all_two_valued(program, doubtful, budget);
}

}  // namespace propter::compile
