#include "foc/models/trace.hpp"

#include <algorithm>
#include <unordered_set>

#include "ground/dependencies.hpp"
#include "ground/well_founded.hpp"

namespace propter::foc {
namespace {

using ground::Literal;

class Tracer {
 public:
  Tracer(const Expansion& expansion, const Assignment& assignment, Budget& budget)
      : expansion_(expansion),
        program_(expansion.program),
        renaming_(expansion, assignment),
        rules_(ground::rules_by_head(program_)),
        model_(ground::well_founded_model(
            program_,
            [&](ground::AtomId atom) { return assignment[atom] != 0 ? ground::Truth::yes : ground::Truth::no; },
            budget)),
        time_(program_.atoms.size(), 0) {
    for (std::size_t i = 0; i < model_.order.size(); ++i) time_[model_.order[i].atom()] = i;
  }

  std::vector<Causation> run(const View& view, Budget& budget) const {
    std::vector<Causation> steps;
    for (const Literal literal : model_.order) {
      budget.poll();
      const ground::Label label = program_.atoms[literal.atom()].label;
      if (!literal.positive() || label == none<ground::Label>) continue;
      const Schema& schema = expansion_.book.relations[expansion_.sites[label].relation];
      if (schema.role != Role::derived || std::ranges::count(view.symbols, schema.symbol, &View::Shown::symbol) == 0)
        continue;
      const ground::RuleId cause = model_.cause[literal.atom()];
      steps.push_back({renaming_.spell(expansion_.sites[label]), program_.rules[cause].span, reasons(cause)});
    }
    return steps;
  }

 private:
  /// Looks through the auxiliary atoms to the user's own.
  [[nodiscard]] std::vector<std::string> reasons(ground::RuleId cause) const {
    std::vector<std::string> found;
    std::vector<Literal> waiting(program_.bodies[cause].begin(), program_.bodies[cause].end());
    std::unordered_set<ground::AtomId> seen;
    for (std::size_t next = 0; next < waiting.size(); ++next) {
      const Literal literal = waiting[next];
      if (!seen.insert(literal.atom()).second) continue;
      const ground::Label label = program_.atoms[literal.atom()].label;
      if (label == none<ground::Label>) add_grounds(literal, waiting);
      if (label != none<ground::Label>)
        found.push_back((literal.positive() ? "" : "~") + renaming_.spell(expansion_.sites[label]));
    }
    return found;
  }

  void add_grounds(Literal literal, std::vector<Literal>& waiting) const {
    const ground::AtomId atom = literal.atom();
    if (program_.atoms[atom].kind == ground::AtomKind::threshold) {
      for (const ground::Addend& addend : program_.addends[program_.threshold_of(atom)]) {
        const Literal part = literal.positive() ? addend.literal : ~addend.literal;
        if (model_.holds(part) && (!literal.positive() || time_[part.atom()] < time_[atom])) waiting.push_back(part);
      }
    } else if (literal.positive() && model_.cause[atom] != none<ground::RuleId>) {
      std::ranges::copy(program_.bodies[model_.cause[atom]], std::back_inserter(waiting));
    } else if (!literal.positive()) {
      for (const ground::RuleId rule : rules_[atom])
        waiting.push_back(
            ~*std::ranges::find_if(program_.bodies[rule], [&](Literal part) { return !model_.holds(part); }));
    }
  }

  const Expansion& expansion_;
  const ground::Program& program_;
  Renaming renaming_;
  FlatLists<ground::AtomId, ground::RuleId> rules_;
  ground::WellFoundedModel model_;
  IdVector<ground::AtomId, std::size_t> time_;
};

}  // namespace

std::vector<Causation> trace(const View& view, const Assignment& assignment, Budget& budget) {
  return Tracer(*view.expansion, assignment, budget).run(view, budget);
}

}  // namespace propter::foc
