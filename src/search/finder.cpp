#include "search/finder.hpp"

#include "ground/dependencies.hpp"
#include "search/handover.hpp"
#include "search/symmetry.hpp"
#include "search/two_valued.hpp"

namespace propter::search {

Finder::Finder(const ground::Program& program, Budget& budget, const Settings& settings)
    : program_(program),
      budget_(budget),
      settings_(settings),
      rules_of_(ground::rules_by_head(program)),
      solver_(budget),
      translation_(translate(program, rules_of_, solver_, budget)) {
  if (translation_.cycle_has_positive_literal &&
      unfounded_sets_.emplace(program, rules_of_, translation_, solver_).has_loops())
    solver_.attach(*unfounded_sets_);
  else
    unfounded_sets_.reset();
  if (translation_.cycle_has_negation) well_founded_.emplace(program);
  budget.count("solver variables", static_cast<double>(solver_.variables()));
  budget.count("conflicts", 0);
}

Finder::~Finder() { budget_.count("conflicts", static_cast<double>(solver_.conflicts())); }

Outcome Finder::find(std::uint64_t conflict_limit) {
  while (true) {
    const Outcome outcome = find_stable_model(conflict_limit);
    if (outcome != Outcome::satisfiable || accept_if_two_valued()) return outcome;
  }
}

Outcome Finder::find_stable_model(std::uint64_t conflict_limit) {
  if (conflict_limit != Solver::unlimited || unfounded_sets_) return solver_.solve(conflict_limit);
  // Where CaDiCaL's preprocessing helps, that shows soon. Elsewhere it is no faster, and starts without our clauses.
  const std::uint64_t patience = settings_.handover_conflicts;
  for (const auto& [own, theirs] : {std::pair{patience / 10, patience / 100}, {patience, Solver::unlimited}}) {
    if (const Outcome outcome = solver_.solve(own); outcome != Outcome::undecided) return outcome;
    if (consult_cadical(solver_, theirs, budget_)) budget_.count("answers by CaDiCaL", 1);
  }
  return solver_.solve();
}

bool Finder::accept_if_two_valued() {
  if (!well_founded_) return true;
  const ground::WellFoundedModel& model = well_founded_->evaluate(
      [&](ground::AtomId atom) { return solver_.is_true(lit(atom)) ? ground::Truth::yes : ground::Truth::no; },
      budget_);
  if (model.two_valued()) return true;
  budget_.count("worlds not two-valued", 1);
  std::vector<Lit> lits;
  for (const auto& clause : rule_out_undefined(program_, rules_of_, model)) {
    lits.clear();
    for (const ground::Literal literal : clause) lits.push_back(lit(literal));
    solver_.add_clause(lits);
  }
  return false;
}

void Finder::read(Model& model) const {
  model.values.resize(translation_.of_atom.size());
  std::ranges::transform(translation_.of_atom, model.values.begin(),
                         [&](Lit of_atom) { return solver_.is_true(of_atom); });
}

std::optional<Model> find_model(const ground::Program& program, Budget& budget, const Settings& settings) {
  Finder finder(program, budget, settings);
  // Looking for symmetry costs about as much as a conflict for every hundred literals, so an easy search is spared it.
  const Outcome at_once = finder.find(program.constraints.items().size() / 100);
  if (at_once == Outcome::undecided)
    for (const ground::AtomId atom : needless_outcomes(program, budget))
      finder.solver().add_clause({~finder.lit(atom)});
  if (at_once != Outcome::satisfiable && !finder.find()) return std::nullopt;
  Model model;
  finder.read(model);
  return model;
}

}  // namespace propter::search
