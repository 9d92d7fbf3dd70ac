#include "compile/enumeration.hpp"

#include <algorithm>

namespace propter::compile {
namespace {

using Interpretation = IdVector<ground::AtomId, char>;

/// The least model in which negative literals are read in `assumed`.
Interpretation least_model(const ground::Program& program, Interpretation model, const Interpretation& assumed) {
  const auto holds = [&](ground::Literal literal) {
    return literal.positive() ? model[literal.atom()] != 0 : assumed[literal.atom()] == 0;
  };
  for (bool grew = true; grew;) {
    const Interpretation before = model;
    for (const ground::RuleId rule : program.rules.ids())
      if (std::ranges::all_of(program.bodies[rule], holds)) model[program.rules[rule].head] = 1;
    for (const ground::ThresholdId threshold : program.thresholds.ids()) {
      std::int64_t sum = 0;
      for (const ground::Addend& addend : program.addends[threshold]) sum += holds(addend.literal) ? addend.weight : 0;
      if (sum >= program.thresholds[threshold].at_least) model[program.thresholds[threshold].atom] = 1;
    }
    grew = model != before;
  }
  return model;
}

bool add_world(const ground::Program& program, const Goal& goal, const Interpretation& outcomes, double weight,
               Enumerated& result) {
  Interpretation certain = outcomes;
  Interpretation possible;
  for (Interpretation previous; previous != certain;) {
    previous = certain;
    possible = least_model(program, outcomes, certain);
    certain = least_model(program, outcomes, possible);
  }
  const auto undefined = [&](ground::Literal literal) { return certain[literal.atom()] != possible[literal.atom()]; };
  const auto holds = [&](ground::Literal literal) {
    return !undefined(literal) && (certain[literal.atom()] != 0) == literal.positive();
  };
  if (std::ranges::any_of(goal.conditions, undefined) || std::ranges::any_of(goal.queries, undefined)) return false;
  for (const ground::ConstraintId constraint : program.constraints.ids()) {
    if (std::ranges::none_of(program.constraints[constraint], undefined)) continue;
    if (std::ranges::none_of(program.constraints[constraint], holds)) return false;
    result.may_be_refused = true;
  }
  if (!std::ranges::all_of(goal.conditions, holds)) return true;
  for (const ground::ConstraintId constraint : program.constraints.ids())
    if (std::ranges::none_of(program.constraints[constraint], holds)) return true;
  result.sums[0] += weight;
  result.likeliest = std::max(result.likeliest, weight);
  for (std::size_t query = 0; query < goal.queries.size(); ++query)
    if (holds(goal.queries[query])) result.sums[1 + query] += weight;
  return true;
}

}  // namespace

std::optional<Enumerated> enumerate_worlds(const ground::Program& program, const Goal& goal) {
  Enumerated result{std::vector<double>(1 + goal.queries.size(), 0)};
  std::size_t worlds = 1;
  for (const ground::ChoiceId choice : program.choices.ids()) worlds *= program.outcome_count(choice);
  for (std::size_t world = 0; world < worlds; ++world) {
    Interpretation outcomes(program.atoms.size(), 0);
    double weight = 1;
    std::size_t digits = world;
    for (const ground::ChoiceId choice : program.choices.ids()) {
      const auto outcome = static_cast<std::uint32_t>(digits % program.outcome_count(choice));
      digits /= program.outcome_count(choice);
      outcomes[program.outcome(choice, outcome)] = 1;
      weight *= program.weights[choice][outcome];
    }
    if (weight > 0 && !add_world(program, goal, outcomes, weight, result)) return std::nullopt;
  }
  return result;
}

}  // namespace propter::compile
