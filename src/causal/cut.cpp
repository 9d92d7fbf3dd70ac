#include "causal/cut.hpp"

#include <algorithm>

#include "base/components.hpp"
#include "causal/mechanisms.hpp"
#include "ground/dependencies.hpp"

namespace propter::causal {

using namespace ground;

CutProgram cut_at(Program program, std::span<const Literal> variables, std::span<const Literal> evidence) {
  const AtomGraph graph = dependencies(program);
  const Components<AtomId> components = find_components(graph);
  IdVector<AtomId, Literal> stand_in;
  for (const AtomId atom : program.atoms.ids()) stand_in.emplace_back(atom);
  const auto replace = [&](Literal literal, Literal value) {
    const AtomId atom = literal.atom();
    const auto leads_back = [&](AtomId below) { return components.of[below] == components.of[atom]; };
    if (atom != never.atom() && std::ranges::none_of(graph[atom], leads_back))
      stand_in[atom] = literal.positive() ? value : ~value;
  };

  CutProgram cut{.conditions = {evidence.begin(), evidence.end()}};
  const Variable truth{.values = {{"true"}, {"false"}}};
  for (const Literal variable : variables)
    replace(variable, program.outcome(cut.settings.emplace_back(add_setting(program, truth, false)), 0));
  for (const Literal seen : evidence) replace(seen, always);
  const auto redirect = [&](Literal& use) { use = use.positive() ? stand_in[use.atom()] : ~stand_in[use.atom()]; };
  std::ranges::for_each(program.bodies.items(), redirect);
  std::ranges::for_each(program.addends.items(), redirect, &Addend::literal);

  for (std::size_t i = 0; i < variables.size(); ++i) {
    const AtomId agrees = program.add_atom();
    program.add_rule(agrees, {variables[i], program.outcome(cut.settings[i], 0)});
    program.add_rule(agrees, {~variables[i], program.outcome(cut.settings[i], 1)});
    cut.conditions.emplace_back(agrees);
  }
  cut.program = std::move(program);
  return cut;
}

}  // namespace propter::causal
