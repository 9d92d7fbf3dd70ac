#include "ground/dependencies.hpp"

namespace propter::ground {

FlatLists<AtomId, RuleId> rules_by_head(const Program& program) {
  return FlatLists<AtomId, RuleId>::grouped(program.atoms.size(), [&](auto emit) {
    for (const RuleId rule : program.rules.ids()) emit(program.rules[rule].head, rule);
  });
}

AtomGraph dependencies(const Program& program) {
  return AtomGraph::grouped(program.atoms.size(), [&](auto emit) {
    for (const RuleId rule : program.rules.ids())
      for (const Literal literal : program.bodies[rule]) emit(program.rules[rule].head, literal.atom());
    for (const ThresholdId threshold : program.thresholds.ids())
      for (const Addend& addend : program.addends[threshold])
        emit(program.thresholds[threshold].atom, addend.literal.atom());
  });
}

AtomGraph reversed(const AtomGraph& graph) {
  return AtomGraph::grouped(graph.size(), [&](auto emit) {
    for (const AtomId from : graph.ids())
      for (const AtomId to : graph[from]) emit(to, from);
  });
}

AtomSet reachable(const AtomGraph& graph, std::span<const AtomId> roots) {
  AtomSet seen(graph.size(), false);
  std::vector<AtomId> pending(roots.begin(), roots.end());
  for (const AtomId root : roots) seen[root] = true;
  while (!pending.empty()) {
    const AtomId atom = pending.back();
    pending.pop_back();
    for (const AtomId next : graph[atom])
      if (!seen[next]) {
        seen[next] = true;
        pending.push_back(next);
      }
  }
  return seen;
}

}  // namespace propter::ground
