#include "foc/instantiate/instances.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::foc {
namespace {

constexpr double excess_allowed = 1e-6;

Value weight_of(Grounder& grounder, const Chooser& chooser, std::size_t index) {
  const std::vector<ground::Addend> found = grounder.evaluator.items(chooser.weights[index]);
  const Reals& reals = grounder.expansion.universe.reals;
  if (found.size() == 1 && found[0].literal == always && reals.compare(found[0].weight, 0) >= 0) return found[0].weight;
  std::vector<Slot> slots = chooser.outer;
  slots.append_range(chooser.picked);
  const std::string problem = found.empty()                ? "has no value"
                              : found[0].literal == always ? "is negative"
                                                           : "is not fixed by the structure";
  throw Diagnostic("InvalidValue", formatted("this weight {}{}", problem, grounder.describe(slots)),
                   chooser.effect->weights[index].span);
}

Value total_weight(Reals& reals, const Instance& instance) {
  Value total = 0;
  for (const Instance::Candidate& candidate : instance.candidates) total = reals.add(total, candidate.weight);
  return total;
}

void check_chances(Grounder& grounder, const Chooser& chooser, Instance& instance) {
  Reals& reals = grounder.expansion.universe.reals;
  const bool neural = chooser.network != none<SymbolId>;
  const Value total = neural ? (chooser.effect->parts.size() == 1 ? 0 : 1) : total_weight(reals, instance);
  if (reals.to_double(total) > 1 + excess_allowed)
    throw Diagnostic("InvalidValue",
                     formatted("the probabilities here sum to {}{}, which is more than 1", reals.spell(total),
                               grounder.describe(chooser.outer)),
                     chooser.effect->span);
  if (!grounder.reading.probabilistic && reals.compare(total, 1) < 0) instance.candidates.emplace_back();
}

void add_draw(Grounder& grounder, Instance& instance, ground::Choice choice, std::span<const double> weights) {
  Expansion& expansion = grounder.expansion;
  Draw draw{instance.chooser};
  for (const Instance::Candidate& candidate : instance.candidates) draw.picks.push_back(candidate.pick);
  choice.label = expansion.draws.add(std::move(draw));
  choice.span = grounder.book.choosers[instance.chooser].effect->span;
  const ground::ChoiceId id = expansion.program.add_choice(choice, weights);
  for (std::uint32_t i = 0; i < instance.candidates.size(); ++i)
    instance.candidates[i].chosen = expansion.program.outcome(id, i);
}

void draw_by_weight(Grounder& grounder, Instance& instance, bool has_rest) {
  Reals& reals = grounder.expansion.universe.reals;
  const Value total = total_weight(reals, instance);
  const bool scaled = !has_rest || reals.compare(total, 1) > 0;
  std::vector<double> chances;
  chances.reserve(instance.candidates.size() + 1);
  for (const Instance::Candidate& candidate : instance.candidates)
    chances.push_back(reals.to_double(scaled ? reals.divide(candidate.weight, total).value_or(0) : candidate.weight));
  if (has_rest) chances.push_back(scaled ? 0 : reals.to_double(reals.add(1, reals.negate(total))));
  add_draw(grounder, instance, {.has_rest = has_rest}, chances);
}

void enter_race(Grounder& grounder, Instance& instance) {
  Race race{instance.chooser};
  for (Instance::Candidate& candidate : instance.candidates) {
    candidate.raced = grounder.gates.all_of(instance.conditions(candidate));
    candidate.chosen = grounder.expansion.program.add_atom();
    race.entrants.push_back({candidate.pick, candidate.weight, candidate.raced, candidate.chosen.atom()});
  }
  grounder.expansion.races.push_back(std::move(race));
}

}  // namespace

void gather_candidates(Grounder& grounder, Instance& instance, bool cyclic) {
  const Chooser& chooser = grounder.book.choosers[instance.chooser];
  const bool is_or = chooser.effect->kind == EffectKind::either;
  Relation& picks = grounder.expansion.relations[chooser.pick];
  const IdVector<Slot, Value>& values = grounder.evaluator.values;
  std::vector<Value>& tuple = instance.tuple;
  instance.candidates.clear();
  instance.literals.clear();
  grounder.evaluator.for_each_solution(chooser.qualification, [&](std::span<const Literal> conditions) {
    Instance::Candidate candidate{.begin = static_cast<std::uint32_t>(instance.literals.size())};
    instance.literals.append_range(conditions);
    candidate.end = static_cast<std::uint32_t>(instance.literals.size());
    if (!chooser.weights.empty())
      candidate.weight = weight_of(grounder, chooser, is_or ? values[chooser.picked[0]] : 0);
    // A branch of chance 0 stays an outcome, so that a gradient or another row of weights can reach it.
    if (candidate.weight == 0 && !(is_or && grounder.reading.probabilistic)) return true;
    tuple.clear();
    for (const auto* slots : {&chooser.outer, &chooser.picked})
      for (const Slot slot : *slots) tuple.push_back(values[slot]);
    candidate.pick = cyclic ? picks.find(tuple) : picks.append(tuple, never);
    if (candidate.pick != no_row) instance.candidates.push_back(candidate);
    return true;
  });
  if (is_or && !chooser.effect->weights.empty()) check_chances(grounder, chooser, instance);
}

void draw_by_chance(Grounder& grounder, Instance& instance) {
  const Chooser& chooser = grounder.book.choosers[instance.chooser];
  const bool is_or = chooser.effect->kind == EffectKind::either;
  const std::size_t count = instance.candidates.size();
  const bool certain =
      std::ranges::all_of(instance.candidates, [](const Instance::Candidate& one) { return one.begin == one.end; });
  const auto draw_evenly = [&](ground::Choice choice) {
    const std::size_t outcomes = count + (choice.has_rest ? 1 : 0);
    add_draw(grounder, instance, choice, std::vector<double>(outcomes, 1 / static_cast<double>(outcomes)));
  };
  if (chooser.network != none<SymbolId>) {
    if (!certain)
      throw Diagnostic("UnknownWeight", "a network cannot pick among created elements", chooser.effect->span);
    draw_evenly({.kind = ground::ChoiceKind::neural, .has_rest = is_or && count == 1, .varies = true});
  } else if (!is_or && count == 1 && (certain || chooser.weights.empty())) {
    instance.candidates[0].chosen = always;
  } else if (chooser.weights.empty()) {
    draw_evenly({.kind = ground::ChoiceKind::free});
  } else if (certain) {
    draw_by_weight(grounder, instance, is_or);
  } else {
    enter_race(grounder, instance);
  }
}

}  // namespace propter::foc
