#include "ground/cones.hpp"

#include <algorithm>

#include "base/components.hpp"

namespace propter::ground {

Cones::Cones(const Program& program)
    : program_(program),
      rules_(rules_by_head(program)),
      seen_(2 * program.atoms.size()),
      image_(program.atoms.size(), none<AtomId>) {}

std::vector<Literal> Cones::support(std::span<const Literal> roots) {
  std::vector<Literal> found;
  const auto visit = [&](Literal literal) {
    if (!seen_[literal.code()]) found.push_back(literal);
    seen_[literal.code()] = true;
  };
  std::ranges::for_each(roots, visit);
  for (std::size_t next = 0; next < found.size();) {
    const Literal above = found[next++];
    const auto descend = [&](Literal below) { visit(above.positive() ? below : ~below); };
    for (const RuleId rule : rules_[above.atom()]) std::ranges::for_each(program_.bodies[rule], descend);
    if (program_.atoms[above.atom()].kind == AtomKind::threshold)
      std::ranges::for_each(program_.addends[program_.threshold_of(above.atom())], descend, &Addend::literal);
  }
  for (const Literal literal : found) seen_[literal.code()] = false;
  return found;
}

Slice Cones::slice(std::span<const Literal> roots) {
  // Rounded to whole choices, and in the program's own order, which the compiler's heuristics start from.
  std::vector<AtomId> atoms;
  for (const Literal literal : support(roots)) {
    const AtomId atom = literal.atom();
    const bool is_outcome = program_.atoms[atom].kind == AtomKind::outcome;
    if (atom != never.atom()) atoms.push_back(is_outcome ? program_.outcome(program_.choice_of(atom), 0) : atom);
  }
  std::ranges::sort(atoms);
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());

  Slice slice;
  Program& part = slice.program;
  part.names = program_.names;
  image_[never.atom()] = never.atom();
  for (const AtomId atom : atoms) {
    const Atom& original = program_.atoms[atom];
    if (original.kind == AtomKind::outcome) {
      const ChoiceId choice = program_.choice_of(atom);
      const ChoiceId copy = part.add_choice(program_.choices[choice], program_.weights[choice]);
      slice.original_choices.push_back(choice);
      for (std::uint32_t i = 0; i < part.outcome_count(copy); ++i)
        image_[program_.outcome(choice, i)] = part.outcome(copy, i);
    } else if (original.kind == AtomKind::threshold) {
      const ThresholdId id = program_.threshold_of(atom);
      image_[atom] =
          part.add_threshold(program_.addends[id], program_.thresholds[id].at_least, program_.thresholds[id].span);
    } else {
      image_[atom] = part.add_atom(original.label, original.kind);
    }
  }

  const auto image = [&](Literal literal) { return Literal(image_[literal.atom()], literal.positive()); };
  for (const AtomId atom : atoms)
    for (const RuleId rule : rules_[atom])
      part.add_rule(image_[atom], program_.bodies[rule], program_.rules[rule].span);
  for (Literal& literal : part.bodies.items()) literal = image(literal);
  for (Addend& addend : part.addends.items()) addend.literal = image(addend.literal);
  for (const Literal root : roots) slice.roots.push_back(image(root));
  return slice;
}

FlatLists<PartId, std::uint32_t> independent_parts(const Program& program, std::span<const Literal> roots) {
  const AtomGraph graph = dependencies(program);
  std::vector<AtomId> starts;
  for (const Literal root : roots) starts.push_back(root.atom());
  const AtomSet needed = reachable(graph, starts);
  starts.clear();
  for (const AtomId atom : program.atoms.ids())
    if (program.atoms[atom].kind == AtomKind::outcome &&
        program.choices[program.choice_of(atom)].kind != ChoiceKind::setting)
      starts.push_back(atom);
  const AtomSet uncertain = reachable(reversed(graph), starts);

  const Components<AtomId> components = find_components(AtomGraph::grouped(graph.size(), [&](auto emit) {
    const auto link = [&](AtomId one, AtomId other) {
      emit(one, other);
      emit(other, one);
    };
    for (const AtomId atom : graph.ids())
      for (const AtomId below : graph[atom])
        if (needed[atom] && uncertain[below]) link(atom, below);
    for (const AtomId outcome : starts) link(outcome, program.outcome(program.choice_of(outcome), 0));
  }));

  IdVector<ComponentId, PartId> part_of(components.members.size(), none<PartId>);
  std::uint32_t parts = 0;
  for (const Literal root : roots)
    if (PartId& part = part_of[components.of[root.atom()]]; part == none<PartId>) part = PartId{parts++};
  return FlatLists<PartId, std::uint32_t>::grouped(parts, [&](auto emit) {
    for (std::uint32_t i = 0; i < roots.size(); ++i) emit(part_of[components.of[roots[i].atom()]], i);
  });
}

}  // namespace propter::ground
