#include "ground/unroll.hpp"

#include <utility>

#include "base/components.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "ground/dependencies.hpp"

namespace propter::ground {

void break_cycles(Program& program, Budget& budget) {
  const Components<AtomId> components = find_components(dependencies(program));
  const FlatLists<AtomId, RuleId> by_head = rules_by_head(program);
  const auto rules = std::exchange(program.rules, {});
  const auto bodies = std::exchange(program.bodies, {});
  IdVector<AtomId, AtomId> last_round(program.atoms.size(), none<AtomId>);

  const auto add_to_round = [&](RuleId rule, AtomId head) {
    std::vector<Literal> body(bodies[rule].begin(), bodies[rule].end());
    for (Literal& literal : body) {
      if (components.of[literal.atom()] != components.of[rules[rule].head]) continue;
      if (!literal.positive())
        throw Diagnostic("NegativeCycle", formatted("{} is on a cycle through negation", program.name(literal.atom())),
                         rules[rule].span, "such a program can be printed only with its cycles");
      if (last_round[literal.atom()] == none<AtomId>) return;
      literal = last_round[literal.atom()];
    }
    program.add_rule(head, body, rules[rule].span);
  };
  std::vector<AtomId> this_round;
  for (const ComponentId component : components.members.ids()) {
    const std::span<const AtomId> members = components.members[component];
    for (std::size_t round = 1; round <= members.size(); ++round) {
      budget.poll();
      this_round.clear();
      for (const AtomId member : members) {
        this_round.push_back(round == members.size() ? member : program.add_atom());
        for (const RuleId rule : by_head[member]) add_to_round(rule, this_round.back());
      }
      for (std::size_t i = 0; i < members.size(); ++i) last_round[members[i]] = this_round[i];
    }
  }
}

}  // namespace propter::ground
