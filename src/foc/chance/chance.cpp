#include "foc/chance.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/chance/names.hpp"
#include "foc/chance/races.hpp"
#include "foc/chance/request.hpp"
#include "foc/chance/unfold.hpp"
#include "foc/creation_limit.hpp"
#include "foc/instantiate/gates.hpp"
#include "foc/lower/statements.hpp"
#include "foc/read/lexicon.hpp"
#include "ground/dependencies.hpp"

namespace propter::foc {
namespace {

/// Grounds deeper and deeper, until creation is seen to stop.
std::unique_ptr<Expansion> expand_until_creation_stops(const std::shared_ptr<const Theory>& theory, Reading reading,
                                                       const ChanceOptions& options, Budget& budget) {
  for (reading.creation_depth = 1;;) {
    std::unique_ptr<Expansion> expansion = expand(theory, reading, budget);
    if (expansion->cut_off.empty()) return expansion;
    const std::optional<ground::Program> overrun = cut_off_search(theory, reading, budget);
    if (overrun && !options.is_satisfiable(*overrun)) {
      expansion->cut_off.clear();
      return expansion;
    }
    if (is_past_default_limits(*expansion))
      throw Diagnostic("EndlessGrounding", "this New may go on creating elements for ever, so there is no exact answer",
                       expansion->cut_off_at,
                       "bound it, for example by a Time argument, or ask for an estimate with --samples N");
    deepen(reading, *expansion, ~std::size_t{0});
  }
}

/// The literals that the answer depends on. Each variable's values share their atoms.
std::vector<Literal> asked_literals(const ground::Question& question) {
  std::vector<Literal> literals{question.cut_off};
  for (const auto* list : {&question.queries, &question.evidence, &question.after})
    for (const ground::NamedLiteral& named : *list) literals.push_back(named.literal);
  for (const ground::Variable& variable : question.observable)
    if (!variable.values.empty()) std::ranges::copy(variable.values[0].literals, std::back_inserter(literals));
  return literals;
}

void refuse_unweighted_choices(const Expansion& expansion, std::vector<Literal> asked) {
  const ground::Program& program = expansion.program;
  if (std::ranges::count(program.choices, ground::ChoiceKind::free, &ground::Choice::kind) == 0) return;
  std::ranges::copy(program.constraints.items(), std::back_inserter(asked));
  std::vector<ground::AtomId> roots(asked.size());
  std::ranges::transform(asked, roots.begin(), &Literal::atom);
  const ground::AtomSet needed = ground::reachable(ground::dependencies(program), roots);
  for (const ground::AtomId atom : needed.ids()) {
    if (!needed[atom] || program.atoms[atom].kind != ground::AtomKind::outcome) continue;
    const ground::Choice& choice = program.choices[program.choice_of(atom)];
    if (choice.kind != ground::ChoiceKind::free) continue;
    const Draw& draw = expansion.draws[choice.label];
    const bool is_or = expansion.book.choosers[draw.chooser].effect->kind == EffectKind::either;
    const std::string context = spell_bindings(expansion, draw.chooser, draw.picks[0], false);
    throw Diagnostic(
        "UnweightedChoice",
        formatted("the answer depends on this {}{}, which has no {}", is_or ? "Or" : "Select",
                  context.empty() ? "" : ", for " + context, is_or ? "probabilities" : "weights"),
        choice.span,
        is_or ? "give each branch one: 0.3:: a() Or 0.7:: b()" : "add `by 1` for a uniform pick, or `by WEIGHT`");
  }
}

}  // namespace

ground::Grounding ground(const std::shared_ptr<const Theory>& theory, const Sources& sources,
                         const ground::Request& request, const ChanceOptions& options, Budget& budget) {
  Reading reading{.open_domain = true,
                  .creation_depth = request.creation_depth,
                  .probabilistic = true,
                  .keep_all = request.keep_all};
  std::shared_ptr<const Theory> extended = theory;
  const ParsedRequest parsed(extended, sources, request, reading);
  const std::shared_ptr<Expansion> expansion = request.creation_depth > 0
                                                   ? expand(extended, reading, budget)
                                                   : expand_until_creation_stops(extended, reading, options, budget);
  if (expansion->conflict)
    throw Diagnostic("InconsistentEvidenceError", "the theory has no model: " + expansion->conflict->reason,
                     expansion->conflict->span);

  ground::Grounding result{.question = parsed.question(*expansion, options.default_queries)};
  result.question.cut_off = Gates(expansion->program).any_of(expansion->cut_off);
  const std::vector<Literal> asked = asked_literals(result.question);
  std::vector<Literal> roots = asked;
  for (const Race& race : expansion->races)
    for (const Race::Entrant& entrant : race.entrants) roots.push_back(entrant.qualifies);
  unfold_auxiliaries(expansion->program, roots);
  run_races(*expansion, result.question, budget);
  refuse_unweighted_choices(*expansion, asked);
  result.neural_calls = list_neural_calls(*expansion);
  result.program = std::move(expansion->program);
  result.program.names = make_names(expansion, sources);
  return result;
}

std::vector<std::string> list_networks(const Theory& theory) {
  std::vector<std::string> names;
  for (const Effect& law : theory.laws)
    for_each_effect(law, [&](const Effect& effect) {
      if (effect.weights.empty() || !is_network(theory, effect.weights[0])) return;
      std::string name = unquoted(theory.symbols[effect.weights[0].symbol].name);
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    });
  return names;
}

}  // namespace propter::foc
