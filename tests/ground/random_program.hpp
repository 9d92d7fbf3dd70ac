// Small random ground programs, and their meaning worked out the slow way.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "ground/program.hpp"
#include "ground/well_founded.hpp"

namespace propter::ground::testing {

inline unsigned seed_count(unsigned usual) {
  const char* asked = std::getenv("PROPTER_SEEDS");
  return asked != nullptr ? static_cast<unsigned>(std::stoul(asked)) : usual;
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  unsigned below(std::size_t end) { return static_cast<unsigned>(engine_() % end); }
  bool percent(unsigned chance) { return below(100) < chance; }
  Literal literal(const Program& program, unsigned percent_negative) {
    const AtomId atom{below(program.atoms.size())};
    return {atom, !percent(percent_negative)};
  }

 private:
  std::mt19937 engine_;
};

/// Has cycles of every kind, with thresholds inside them.
inline Program random_program(Dice& dice) {
  Program program;
  for (unsigned left = 1 + dice.below(6); left > 0; --left) program.add_atom(none<Label>, AtomKind::open);
  for (unsigned left = dice.below(3); left > 0; --left) {
    const bool has_rest = dice.percent(30);
    program.add_choice({.kind = ChoiceKind::free, .has_rest = has_rest}, std::vector<double>(1 + dice.below(6)));
  }
  std::vector<AtomId> derived(1 + dice.below(10));
  for (AtomId& atom : derived) atom = program.add_atom();

  const unsigned negative = 15 * dice.below(4), heaviest = 1 + 3 * dice.below(2);
  for (unsigned left = dice.below(5); left > 0; --left) {
    std::vector<Addend> addends(dice.below(8));
    for (Addend& addend : addends) addend = {dice.literal(program, negative), 1 + dice.below(heaviest)};
    program.add_threshold(addends, dice.below(2 + addends.size() * (1 + heaviest) / 2));
  }
  for (unsigned left = dice.below(3 * derived.size() + 2); left > 0; --left) {
    std::vector<Literal> body(dice.percent(3) ? 0 : 1 + dice.below(3));
    for (Literal& literal : body)
      literal = dice.percent(40) ? Literal{derived[dice.below(derived.size())], !dice.percent(negative)}
                                 : dice.literal(program, negative);
    program.add_rule(derived[dice.below(derived.size())], body);
  }
  for (unsigned left = dice.below(5); left > 0; --left) {
    std::vector<Literal> clause(1 + dice.below(4));
    for (Literal& literal : clause) literal = dice.literal(program, 50);
    program.add_constraint(clause);
  }
  return program;
}

using Valuation = IdVector<AtomId, bool>;

/// Each has values for the open atoms and the outcomes, and false elsewhere.
inline std::vector<Valuation> all_worlds(const Program& program) {
  std::vector<Valuation> worlds{Valuation(program.atoms.size(), false)};
  const auto branch = [&](AtomId first, unsigned count, bool may_be_none) {
    std::vector<Valuation> extended = may_be_none ? worlds : std::vector<Valuation>{};
    for (const Valuation& world : worlds)
      for (unsigned index = 0; index < count; ++index) extended.emplace_back(world)[AtomId{raw(first) + index}] = true;
    worlds = extended;
  };
  for (const AtomId atom : program.atoms.ids())
    if (program.atoms[atom].kind == AtomKind::open) branch(atom, 1, true);
  for (const ChoiceId choice : program.choices.ids())
    branch(program.outcome(choice, 0), program.outcome_count(choice), false);
  return worlds;
}

/// The least model when negative literals are read in `assumed`.
inline Valuation least_model(const Program& program, Valuation model, const Valuation& assumed) {
  const auto holds = [&](Literal literal) -> bool {
    return literal.positive() ? model[literal.atom()] : !assumed[literal.atom()];
  };
  for (bool grew = true; std::exchange(grew, false);) {
    const auto derive = [&](AtomId atom) {
      grew |= !model[atom];
      model[atom] = true;
    };
    for (const RuleId rule : program.rules.ids())
      if (std::ranges::all_of(program.bodies[rule], holds)) derive(program.rules[rule].head);
    for (const ThresholdId threshold : program.thresholds.ids()) {
      std::int64_t sum = 0;
      for (const Addend& addend : program.addends[threshold]) sum += holds(addend.literal) ? addend.weight : 0;
      if (sum >= program.thresholds[threshold].at_least) derive(program.thresholds[threshold].atom);
    }
  }
  return model;
}

/// Van Gelder's alternating fixpoint.
inline IdVector<AtomId, Truth> alternating_fixpoint(const Program& program, const Valuation& world) {
  Valuation certain = world, possible;
  for (Valuation before; before != certain;) {
    before = certain;
    possible = least_model(program, world, certain);
    certain = least_model(program, world, possible);
  }
  IdVector<AtomId, Truth> truth;
  for (const AtomId atom : program.atoms.ids())
    truth.add(certain[atom] ? Truth::yes : possible[atom] ? Truth::undefined : Truth::no);
  return truth;
}

}  // namespace propter::ground::testing
