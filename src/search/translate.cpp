#include "search/translate.hpp"

#include <algorithm>
#include <optional>
#include <random>

#include "base/components.hpp"
#include "ground/dependencies.hpp"
#include "ground/well_founded.hpp"
#include "search/ladders.hpp"
#include "search/marginals.hpp"

namespace propter::search {
namespace {

using ground::AtomId;
using ground::AtomKind;
using ground::Literal;
using ground::RuleId;

/// Names a literal for each atom from the bottom up, and then states their definitions from the top down. That way
/// the constraints have fixed what they can before a definition is stated, and a bound on a count, for example,
/// becomes a plain at-most-k.
class Translator {
 public:
  Translator(const ground::Program& program, const FlatLists<AtomId, RuleId>& rules_of, Solver& solver, Budget& budget)
      : program_(program), rules_of_(rules_of), solver_(solver), budget_(budget) {
    result_.of_atom.assign(program.atoms.size(), none<Lit>);
    result_.of_body.assign(program.rules.size(), false_lit);
  }

  Translation run() && {
    name_atoms();
    solver_.add_variables(variables_ - solver_.variables());
    state_constraints();
    state_choices();
    for (auto gate = static_cast<std::uint32_t>(gates_.size()); gate-- > 0;) state_gate(gates_[gate]);
    for (auto atom = thresholds_.rbegin(); atom != thresholds_.rend(); ++atom) state_threshold(*atom);
    state_marginals(gates_, choices_, solver_);
    return std::move(result_);
  }

 private:
  Lit fresh() { return lit_of(Var{variables_++}); }

  /// Calls `visit` on each literal that the atom is made from.
  template <class Visit>
  void each_part(AtomId atom, Visit visit) const {
    for (const RuleId rule : rules_of_[atom]) std::ranges::for_each(program_.bodies[rule], visit);
    if (program_.atoms[atom].kind == AtomKind::threshold)
      for (const ground::Addend& addend : program_.addends[program_.threshold_of(atom)]) visit(addend.literal);
  }

  void name_atoms() {
    name_inputs();
    const auto components = find_components(ground::dependencies(program_));
    for (const ComponentId component : components.members.ids()) {
      budget_.poll();
      const auto members = components.members[component];
      if (result_.of_atom[members[0]] != none<Lit>) continue;
      bool cyclic = members.size() > 1;
      if (!cyclic) each_part(members[0], [&](Literal part) { cyclic |= part.atom() == members[0]; });
      if (cyclic)
        name_cycle(members, components.of);
      else
        result_.of_atom[members[0]] = define(members[0], none<Lit>);
    }
  }

  /// They get the lowest numbers, so the solver decides them first, in this order. Choices that must pick something
  /// are shuffled: in the order of the text they use up what the last ones need, and 500 queens take thousands of
  /// conflicts instead of a few. Those that may rest follow, when it is better known which are needed.
  void name_inputs() {
    std::vector<ground::ChoiceId> choices;
    for (const ground::ChoiceId choice : program_.choices.ids())
      if (!program_.choices[choice].has_rest) choices.push_back(choice);
    std::minstd_rand random;
    for (std::size_t left = choices.size(); left > 1; --left) std::swap(choices[left - 1], choices[random() % left]);
    for (const ground::ChoiceId choice : program_.choices.ids())
      if (program_.choices[choice].has_rest) choices.push_back(choice);
    for (const ground::ChoiceId choice : choices) name_outcomes(choice, random());
    for (const AtomId atom : program_.atoms.ids())
      if (program_.atoms[atom].kind == AtomKind::open) result_.of_atom[atom] = fresh();
  }

  /// The rest comes first, and then the others from `first` round.
  void name_outcomes(ground::ChoiceId choice, std::size_t first) {
    std::uint32_t count = program_.outcome_count(choice);
    const auto name_of = [&](std::size_t index) -> Lit& { return result_.of_atom[program_.outcome(choice, index)]; };
    if (count == 1) {
      name_of(0) = true_lit;
    } else if (count == 2) {
      name_of(0) = fresh();
      name_of(1) = ~name_of(0);
    } else {
      if (program_.choices[choice].has_rest) choices_.push(name_of(--count) = fresh());
      for (std::size_t step = 0; step < count; ++step) choices_.push(name_of((first + step) % count) = fresh());
      choices_.close();
    }
  }

  void name_cycle(std::span<const AtomId> members, const IdVector<AtomId, ComponentId>& component_of) {
    const auto inside = [&](Literal part) { return component_of[part.atom()] == component_of[members[0]]; };
    bool through_negation = false;
    for (const AtomId atom : members)
      each_part(atom, [&](Literal part) { through_negation |= !part.positive() && inside(part); });
    // Often no choice has a say in such a cycle, and then no model needs to be checked for being two-valued.
    if (through_negation && !in_every_world_)
      in_every_world_ =
          ground::well_founded_model(program_, [](AtomId) { return ground::Truth::undefined; }, budget_).truth;
    const auto known = [&](AtomId atom) {
      return through_negation ? (*in_every_world_)[atom] : ground::Truth::undefined;
    };
    const auto is_open = [&](AtomId atom) { return known(atom) == ground::Truth::undefined; };

    for (const AtomId atom : members)
      result_.of_atom[atom] = is_open(atom) ? fresh() : known(atom) == ground::Truth::yes ? true_lit : false_lit;
    for (const AtomId atom : members) {
      budget_.poll();
      if (!is_open(atom)) continue;
      define(atom, result_.of_atom[atom]);
      each_part(atom, [&](Literal part) {
        if (!inside(part) || !is_open(part.atom())) return;
        (part.positive() ? result_.cycle_has_positive_literal : result_.cycle_has_negation) = true;
      });
    }
  }

  /// Returns a literal that is equivalent to the atom's definition: `name`, unless that is none.
  Lit define(AtomId atom, Lit name) {
    if (program_.atoms[atom].kind == AtomKind::threshold) {
      thresholds_.push_back(atom);
      return name == none<Lit> ? fresh() : name;
    }
    const auto rules = rules_of_[atom];
    failed_bodies_.clear();
    for (const RuleId rule : rules) {
      lits_.clear();
      for (const Literal literal : program_.bodies[rule]) lits_.push_back(result_(literal));
      result_.of_body[rule] = conjunction(lits_, rules.size() == 1 ? name : none<Lit>);
      failed_bodies_.push_back(~result_.of_body[rule]);
    }
    if (rules.size() == 1) return result_.of_body[rules[0]];
    return ~conjunction(failed_bodies_, name == none<Lit> ? name : ~name, false);
  }

  /// A new variable stands for the conjunction or for its negation, whichever is the atom, so that the solver's
  /// habit of trying false first makes few atoms true.
  Lit conjunction(std::vector<Lit>& parts, Lit name, bool positive = true) {
    std::erase(parts, true_lit);
    if (std::ranges::contains(parts, false_lit)) parts.assign(1, false_lit);
    if (name == none<Lit>) {
      if (parts.size() <= 1) return parts.empty() ? true_lit : parts[0];
      name = positive ? fresh() : ~fresh();
    }
    gates_.push(name);
    gates_.add(parts);
    return name;
  }

  void state_constraints() {
    for (const ground::ConstraintId constraint : program_.constraints.ids()) {
      lits_.clear();
      for (const Literal literal : program_.constraints[constraint]) lits_.push_back(result_(literal));
      solver_.add_clause(lits_);
    }
  }

  void state_choices() {
    for (const std::uint32_t choice : choices_.ids()) {
      solver_.add_clause(choices_[choice]);
      solver_.add_at_most_one(choices_[choice]);
      for (const Lit outcome : choices_[choice]) solver_.prefer(outcome);
    }
  }

  void state_gate(std::span<const Lit> gate) {
    lits_.assign(1, gate[0]);
    for (const Lit part : gate.subspan(1)) {
      solver_.add_clause({~gate[0], part});
      lits_.push_back(~part);
    }
    solver_.add_clause(lits_);
  }

  void state_threshold(AtomId atom) {
    const ground::ThresholdId threshold = program_.threshold_of(atom);
    const std::int64_t bound = program_.thresholds[threshold].at_least;
    const Lit name = result_(atom);
    if (bound <= 0) return solver_.add_clause({name});
    if (ladders_.state(name, program_.addends[threshold], bound)) return;
    std::vector<WeightedLit> terms;
    terms.reserve(program_.addends[threshold].size() + 1);
    for (const auto& [literal, weight] : program_.addends[threshold]) terms.push_back({result_(literal), weight});
    if (!solver_.is_false(name)) solver_.add_sum_if(name, terms, bound);
    auto [opposite, opposite_bound] = opposite_sum(std::move(terms), bound);
    solver_.add_sum_if(~name, std::move(opposite), opposite_bound);
  }

  const ground::Program& program_;
  const FlatLists<AtomId, RuleId>& rules_of_;
  Solver& solver_;
  Budget& budget_;

  Translation result_;
  Ladders ladders_{program_, rules_of_, result_, solver_};
  std::uint32_t variables_ = 1;
  Gates gates_;
  FlatLists<std::uint32_t, Lit> choices_;  // those with more than two outcomes
  std::vector<AtomId> thresholds_;
  std::optional<IdVector<AtomId, ground::Truth>> in_every_world_;
  std::vector<Lit> lits_, failed_bodies_;
};

}  // namespace

Translation translate(const ground::Program& program, const FlatLists<AtomId, RuleId>& rules_of, Solver& solver,
                      Budget& budget) {
  return Translator(program, rules_of, solver, budget).run();
}

std::pair<std::vector<WeightedLit>, std::int64_t> opposite_sum(std::vector<WeightedLit> terms, std::int64_t bound) {
  std::int64_t total = 0;
  for (WeightedLit& term : terms) {
    term.lit = ~term.lit;
    total += term.weight;
  }
  return {std::move(terms), total - bound + 1};
}

}  // namespace propter::search
