#include "ground/well_founded.hpp"

#include <gtest/gtest.h>

#include "ground/random_program.hpp"

namespace propter::ground::testing {
namespace {

World world_of(const Valuation& inputs) {
  return [&](AtomId atom) { return inputs[atom] ? Truth::yes : Truth::no; };
}

bool causes_come_first(const Program& program, const WellFoundedModel& model) {
  std::vector<bool> known(2 * program.atoms.size());
  for (const Literal literal : model.order) {
    if (literal.positive() && program.atoms[literal.atom()].kind == AtomKind::derived) {
      const RuleId cause = model.cause[literal.atom()];
      if (program.rules[cause].head != literal.atom()) return false;
      if (!std::ranges::all_of(program.bodies[cause], [&](Literal part) -> bool { return known[part.code()]; }))
        return false;
    }
    known[literal.code()] = true;
  }
  return true;
}

TEST(WellFounded, AgreesWithTheAlternatingFixpoint) {
  Budget budget;
  for (unsigned seed = 0; seed < seed_count(1500); ++seed) {
    Dice dice(seed);
    const Program program = random_program(dice);
    const WellFoundedModel in_every_world =
        well_founded_model(program, [](AtomId) { return Truth::undefined; }, budget);
    const std::vector<Valuation> worlds = all_worlds(program);
    WellFounded evaluator(program);
    for (int tries = 0; tries < 8; ++tries) {
      const Valuation& world = worlds[dice.below(worlds.size())];
      const WellFoundedModel& model = evaluator.evaluate(world_of(world), budget);
      ASSERT_EQ(model.truth, alternating_fixpoint(program, world)) << "seed " << seed;
      ASSERT_TRUE(causes_come_first(program, model)) << "seed " << seed;
      for (const Literal literal : in_every_world.order) ASSERT_TRUE(model.holds(literal)) << "seed " << seed;
    }
  }
}

TEST(WellFounded, SettlesALongChainOfLoops) {
  // Each loop is unfounded only once the one before it is known to be.
  Program program;
  Literal earlier_loop = never;
  for (int link = 0; link < 200'000; ++link) {
    const AtomId loop = program.add_atom(), escaped = program.add_atom();
    program.add_rule(escaped, {~earlier_loop});
    program.add_rule(loop, {loop});
    program.add_rule(loop, {~Literal(escaped)});
    earlier_loop = loop;
  }
  Budget budget;
  const WellFoundedModel model = well_founded_model(program, {}, budget);
  EXPECT_TRUE(model.two_valued());
  EXPECT_TRUE(model.holds(~earlier_loop));
}

}  // namespace
}  // namespace propter::ground::testing
