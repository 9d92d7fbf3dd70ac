#include <algorithm>

#include "base/format.hpp"
#include "foc/chance.hpp"
#include "foc/read/lexicon.hpp"
#include "search/search.hpp"
#include "tasks/foc/structure.hpp"

namespace propter {
namespace {

void require_full_structure(const foc::Theory& theory) {
  const std::vector<std::string> networks = foc::list_networks(theory);
  for (const foc::Symbol& symbol : theory.symbols) {
    const double cells =
        foc::count_tuples(theory.domains(symbol.arguments)) * static_cast<double>(symbol.arguments.size() + 1);
    const bool complete =
        symbol.given_in_full() || cells == (symbol.given ? static_cast<double>(symbol.given->cells.size()) : 0);
    if (!complete && std::ranges::count(networks, foc::unquoted(symbol.name)) == 0)
      throw Diagnostic("MissingValue",
                       formatted("check needs every symbol in full, and `{}` is {}", symbol.name,
                                 symbol.given ? "given only in part" : "not given"),
                       symbol.given ? symbol.given->span : symbol.span,
                       "give it with :=, or use `propter expand` to fill in the rest");
  }
}

foc::Conflict describe_conflict(const std::vector<foc::Premise>& facts) {
  if (facts.empty()) return {"no selection makes every relevant Select and New succeed with a two-valued fixpoint"};
  const std::string& first = facts[0].fact;
  if (facts.size() == 1 && first.starts_with('~'))
    return {formatted("{} is caused, but is missing from the structure", first.substr(1)), facts[0].span};
  if (facts.size() == 1) return {formatted("{} holds in the structure, but has no cause", first), facts[0].span};
  constexpr std::size_t most_listed = 20;
  std::string listed = first;
  for (std::size_t i = 1; i < std::min(facts.size(), most_listed); ++i) listed += ", " + facts[i].fact;
  if (facts.size() > most_listed) listed += formatted(" and {} more", facts.size() - most_listed);
  return {"no selection of the causal theory brings about all of " + listed, facts[0].span};
}

}  // namespace

CheckResult check(const Program& program, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) -> CheckResult {
    const std::shared_ptr<const foc::Theory>& theory = tasks::FocProgram::of(call, "check").theory;
    require_full_structure(*theory);
    std::shared_ptr<foc::Expansion> expansion = tasks::ground_for_search(theory, {.break_symmetry = true}, call.budget);
    std::optional<foc::Conflict> conflict = expansion->conflict;
    if (!conflict && search::find_model(expansion->program, call.budget)) return {.is_model = true};
    if (!conflict) {
      expansion =
          tasks::ground_for_search(theory, {.break_symmetry = true, .blame = foc::Blame::outcomes}, call.budget);
      conflict = describe_conflict(tasks::find_conflict(*expansion, call.budget));
    }
    return {false, conflict->reason, call.sources.place(conflict->span)};
  });
}

}  // namespace propter
