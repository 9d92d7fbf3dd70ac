// Which few observations make the evidence impossible.
#include <algorithm>

#include "base/format.hpp"
#include "tasks/attempt.hpp"
#include "tasks/problem.hpp"

namespace propter::tasks {
namespace {

using ground::NamedLiteral;

/// `members` and `suspects` together are impossible, and each member is needed for that.
struct Conflict {
  std::vector<NamedLiteral> members;
  std::vector<NamedLiteral> suspects;
};

/// The shortest run of suspects that completes the conflict ends with a member.
void narrow(Conflict& conflict, const ground::Program& program, Budget& budget) {
  constexpr std::size_t most_named = 12;
  const auto possible = [&](std::size_t suspects) {
    compile::Goal goal;
    for (const NamedLiteral& member : conflict.members) goal.conditions.push_back(member.literal);
    for (std::size_t i = 0; i < suspects; ++i) goal.conditions.push_back(conflict.suspects[i].literal);
    return !compile::weigh(program, goal, budget).front().is_zero();
  };
  while (!conflict.suspects.empty() && conflict.members.size() < most_named) {
    std::size_t low = 0;
    std::size_t high = conflict.suspects.size();
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (possible(middle))
        low = middle + 1;
      else
        high = middle;
    }
    conflict.suspects.resize(high);
    if (high == 0) return;
    conflict.members.insert(conflict.members.begin(), std::move(conflict.suspects.back()));
    conflict.suspects.pop_back();
  }
}

Diagnostic describe(Conflict conflict) {
  auto [members, suspects] = std::move(conflict);
  if (members.empty() && !suspects.empty()) {
    members.push_back(std::move(suspects.back()));
    suspects.pop_back();
  }
  std::string names;
  for (const NamedLiteral& member : members) {
    if (!names.empty()) names += &member == &members.back() && suspects.empty() ? " and " : ", ";
    names += member.name;
  }
  if (!suspects.empty()) names += formatted(" and {} earlier observations", suspects.size());
  const bool alone = members.size() == 1 && suspects.empty();
  Diagnostic diagnostic("InconsistentEvidenceError",
                        formatted("the evidence is impossible: {} cannot hold{}", names, alone ? "" : " together"),
                        members.empty() ? Span() : members.back().span,
                        alone ? "check this observation, and the clauses that it depends on"
                              : "leave out one of these, or change the clauses that connect them");
  for (const NamedLiteral& member : members)
    if (member.span != diagnostic.span) diagnostic.notes.emplace_back(member.name + " is required here", member.span);
  return diagnostic;
}

}  // namespace

Diagnostic impossible_evidence(const causal::Counterfactual& worlds, Budget& budget) {
  budget.enter("explaining the impossible evidence");
  ground::Program program = worlds.program;
  Conflict conflict{.suspects = ground::take_constraints(program)};
  conflict.suspects.append_range(worlds.conditions);
  // Part of the evidence can be much harder than all of it. A longer list is better than no message.
  finishes_within(5, budget, [&](Budget& patience) { narrow(conflict, program, patience); });
  return describe(std::move(conflict));
}

}  // namespace propter::tasks
