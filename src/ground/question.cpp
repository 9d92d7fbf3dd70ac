#include "ground/question.hpp"

#include <map>
#include <utility>

namespace propter::ground {

std::vector<NamedLiteral> take_constraints(Program& program) {
  const auto constraints = std::exchange(program.constraints, {});
  const auto spans = std::exchange(program.constraint_spans, {});
  std::vector<NamedLiteral> conditions;
  std::map<std::uint32_t, AtomId> violated;
  for (const ConstraintId constraint : constraints.ids()) {
    const auto [entry, is_new] = violated.try_emplace(spans[constraint].begin);
    if (is_new) {
      entry->second = program.add_atom();
      conditions.push_back({{entry->second, false}, "a constraint of the theory", spans[constraint]});
    }
    std::vector<Literal> body;
    for (const Literal literal : constraints[constraint]) body.push_back(~literal);
    program.add_rule(entry->second, body);
  }
  return conditions;
}

}  // namespace propter::ground
