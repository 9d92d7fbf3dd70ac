// Every inference against trying all the worlds of a small program.
#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <set>

#include "ground/random_program.hpp"
#include "search/search.hpp"

namespace propter::search {
namespace {

using namespace ground;
using namespace ground::testing;

bool holds_in(const Valuation& model, Literal literal) { return model[literal.atom()] == literal.positive(); }

Valuation valuation_of(const Model& model) { return {model.values.begin(), model.values.end()}; }

std::set<Valuation> models_by_brute_force(const Program& program) {
  std::set<Valuation> models;
  for (const Valuation& world : all_worlds(program)) {
    const auto truth = alternating_fixpoint(program, world);
    Valuation model;
    for (const Truth value : truth) model.push_back(value == Truth::yes);
    bool counts = std::ranges::count(truth, Truth::undefined) == 0;
    for (const ConstraintId constraint : program.constraints.ids())
      counts &= std::ranges::any_of(program.constraints[constraint], [&](Literal l) { return holds_in(model, l); });
    if (counts) models.insert(model);
  }
  return models;
}

/// Gives a wide choice the marginals of a table, or some that are nearly that, and conditions on its outcomes.
Program with_marginals(Program program, Dice& dice) {
  for (const ChoiceId choice : program.choices.ids()) {
    const unsigned outcomes = program.outcome_count(choice);
    const std::array conditions{dice.literal(program, 50), dice.literal(program, 50), always};
    for (const auto line_of : {+[](unsigned cell) { return cell / 2; }, +[](unsigned cell) { return cell % 2; }}) {
      const std::array lines{program.add_atom(), program.add_atom(), program.add_atom()};
      for (unsigned cell = 0; cell < outcomes; ++cell)
        if (dice.percent(90))
          program.add_rule(lines[dice.percent(90) ? line_of(cell) : dice.below(3)],
                           {program.outcome(choice, cell), conditions[dice.below(3)]});
    }
  }
  return program;
}

struct RandomCase {
  explicit RandomCase(unsigned seed)
      : dice(seed), program(with_marginals(random_program(dice), dice)), models(models_by_brute_force(program)) {
    if (seed % 4 == 0) settings = {.handover_conflicts = 0, .first_turn_conflicts = 1};
    const unsigned share = dice.percent(50) ? 100 : 30;
    for (const AtomId atom : program.atoms.ids())
      if (dice.percent(share)) atoms.push_back(atom);
  }

  void check_enumeration() {
    const auto shown_part = [&](const Valuation& model) {
      std::vector<bool> part;
      part.reserve(atoms.size());
      for (const AtomId atom : atoms) part.push_back(model[atom]);
      return part;
    };
    std::set<std::vector<bool>> expected, found;
    for (const Valuation& model : models) expected.insert(shown_part(model));
    const std::size_t wanted = dice.percent(20) ? 1 + dice.below(4) : expected.size() + 1;
    const auto visit = [&](const Model& model) {
      EXPECT_TRUE(models.contains(valuation_of(model)));
      EXPECT_TRUE(found.insert(shown_part(valuation_of(model))).second);
      return found.size() < wanted;
    };
    if (enumerate(program, atoms, visit, budget, settings))
      EXPECT_EQ(found, expected);
    else
      EXPECT_EQ(found.size(), wanted);
    EXPECT_EQ(find_model(program, budget, settings).has_value(), !models.empty());
  }

  void check_consequences() {
    std::vector<Literal> expected;
    for (const AtomId atom : atoms)
      for (const Literal literal : {Literal(atom), ~Literal(atom)})
        if (std::ranges::all_of(models, [&](const Valuation& model) { return holds_in(model, literal); }))
          expected.push_back(literal);
    EXPECT_EQ(consequences(program, atoms, budget, settings), models.empty() ? std::nullopt : std::optional(expected));
  }

  void check_minimum() {
    std::vector<Addend> objective(dice.below(14));
    const unsigned range = dice.percent(50) ? 3 : 1000;
    for (Addend& addend : objective) addend = {dice.literal(program, 50), std::int64_t{dice.below(range)} - range / 3};
    const auto cost_of = [&](const Valuation& model) {
      std::int64_t cost = 0;
      for (const Addend& addend : objective) cost += holds_in(model, addend.literal) ? addend.weight : 0;
      return cost;
    };
    const std::optional<Optimum> optimum = minimise(program, objective, budget, settings);
    ASSERT_EQ(optimum.has_value(), !models.empty());
    if (!optimum) return;
    EXPECT_TRUE(models.contains(valuation_of(optimum->model)));
    EXPECT_EQ(optimum->cost, cost_of(valuation_of(optimum->model)));
    EXPECT_EQ(optimum->cost, cost_of(std::ranges::min(models, {}, cost_of)));
  }

  void check_conflict() {
    std::vector<Literal> assumptions(dice.below(7));
    for (Literal& literal : assumptions) literal = dice.literal(program, 70);
    const auto possible = [&](const std::vector<std::size_t>& positions) {
      return std::ranges::any_of(models, [&](const Valuation& model) {
        return std::ranges::all_of(positions, [&](std::size_t at) { return holds_in(model, assumptions[at]); });
      });
    };
    std::vector<std::size_t> all(assumptions.size());
    std::iota(all.begin(), all.end(), 0);
    const auto conflict = minimal_conflict(program, assumptions, budget, settings);
    ASSERT_EQ(conflict.has_value(), !possible(all));
    if (!conflict) return;
    EXPECT_TRUE(std::ranges::is_sorted(*conflict));
    EXPECT_FALSE(possible(*conflict));
    for (const std::size_t spared : *conflict) {
      std::vector<std::size_t> rest = *conflict;
      std::erase(rest, spared);
      EXPECT_TRUE(possible(rest));
    }
  }

  Dice dice;
  Program program;
  std::set<Valuation> models;
  std::vector<AtomId> atoms;
  Settings settings;
  Budget budget;
};

TEST(Search, AgreesWithBruteForce) {
  for (unsigned seed = 0; seed < seed_count(1500) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomCase random(seed);
    random.check_enumeration();
    random.check_consequences();
    random.check_minimum();
    random.check_conflict();
  }
}

}  // namespace
}  // namespace propter::search
