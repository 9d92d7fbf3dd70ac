#include "foc/chance/unfold.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ground/dependencies.hpp"

namespace propter::foc {
namespace {

using ground::Literal;

void unfold_bodies(ground::Program& program) {
  constexpr std::size_t longest_unfolded = 8;
  constexpr std::size_t longest_checked = 64;
  constexpr int most_steps = 32;
  const FlatLists<ground::AtomId, ground::RuleId> rules = ground::rules_by_head(program);
  FlatLists<ground::RuleId, Literal> bodies;
  std::vector<Literal> body;
  for (const ground::RuleId rule : program.rules.ids()) {
    body.assign(program.bodies[rule].begin(), program.bodies[rule].end());
    int steps = 0;
    for (std::size_t i = 0; i < body.size() && steps < most_steps;) {
      const ground::AtomId atom = body[i].atom();
      if (!body[i].positive() || program.atoms[atom].label != none<ground::Label> || rules[atom].size() != 1 ||
          program.bodies[rules[atom][0]].size() > longest_unfolded) {
        ++i;
        continue;
      }
      const std::span<const Literal> inner = program.bodies[rules[atom][0]];
      body.insert(body.erase(body.begin() + static_cast<std::ptrdiff_t>(i)), inner.begin(), inner.end());
      ++steps;
    }
    // A choice inside a choice repeats its context.
    for (auto part = body.begin(); part != body.end(); ++part)
      if (steps == 0 || body.size() > longest_checked || std::find(body.begin(), part, *part) == part)
        bodies.push(*part);
    bodies.close();
  }
  program.bodies = std::move(bodies);
}

}  // namespace

void unfold_auxiliaries(ground::Program& program, std::span<const Literal> roots) {
  unfold_bodies(program);
  std::vector<ground::AtomId> wanted;
  for (const auto literals : {roots, std::as_const(program.constraints).items()})
    for (const Literal literal : literals) wanted.push_back(literal.atom());
  for (const ground::AtomId atom : program.atoms.ids())
    if (program.atoms[atom].label != none<ground::Label>) wanted.push_back(atom);
  const ground::AtomSet needed = ground::reachable(ground::dependencies(program), wanted);
  const auto rules = std::exchange(program.rules, {});
  const auto bodies = std::exchange(program.bodies, {});
  for (const ground::RuleId rule : rules.ids())
    if (needed[rules[rule].head]) program.add_rule(rules[rule].head, bodies[rule], rules[rule].span);
}

}  // namespace propter::foc
