// In every world, the transformed program gives each literal the value that two separate evaluations give it.
#include "causal/intervene.hpp"

#include <gtest/gtest.h>

#include <map>

#include "base/diagnostic.hpp"
#include "ground/random_program.hpp"

namespace propter::causal {
namespace {

using namespace ground;
using namespace ground::testing;

Truth truth_of(const IdVector<AtomId, Truth>& model, Literal literal) {
  const Truth truth = model[literal.atom()];
  return literal.positive() || truth == Truth::undefined ? truth : truth == Truth::yes ? Truth::no : Truth::yes;
}

/// Its values need not mention the same atoms.
Variable random_variable(Dice& dice, const std::vector<AtomId>& atoms) {
  Variable variable;
  variable.values.resize(1 + dice.below(3));
  variable.swept = variable.values.size() > 1 || dice.percent(20);
  for (Value& value : variable.values)
    for (const AtomId atom : atoms)
      if (dice.percent(80)) value.literals.emplace_back(atom, dice.percent(50));
  return variable;
}

Question random_question(Dice& dice, const Program& program) {
  std::vector<AtomId> derived;
  for (const AtomId atom : program.atoms.ids())
    if (program.atoms[atom].kind == AtomKind::derived && atom != never.atom()) derived.push_back(atom);
  Question question;
  for (auto* literals : {&question.queries, &question.evidence, &question.after})
    for (unsigned left = dice.below(3); left > 0; --left) literals->push_back({dice.literal(program, 30)});
  for (unsigned left = dice.below(3); left > 0; --left)
    question.forcible.push_back(random_variable(dice, {derived[dice.below(derived.size())]}));
  if (dice.percent(40)) question.observable.push_back(random_variable(dice, {derived[dice.below(derived.size())]}));
  while (derived.size() >= 2 && dice.percent(60)) {
    question.interventions.push_back(random_variable(dice, {derived.end() - 2, derived.end()}));
    derived.resize(derived.size() - 2);
  }
  return question;
}

Program with_forced(const Program& program, const std::map<AtomId, bool>& forced) {
  Program result = program;
  result.rules = {};
  result.bodies = {};
  for (const RuleId rule : program.rules.ids())
    if (!forced.contains(program.rules[rule].head)) result.add_rule(program.rules[rule].head, program.bodies[rule]);
  for (const auto& [atom, value] : forced)
    if (value) result.add_rule(atom, {});
  return result;
}

void check_one_world(Dice& dice, const Program& program, const Question& question, const Counterfactual& worlds) {
  Valuation world(program.atoms.size());
  for (const AtomId atom : program.atoms.ids())
    world[atom] = program.atoms[atom].kind == AtomKind::open && dice.percent(50);
  for (const ChoiceId choice : program.choices.ids())
    world[program.outcome(choice, dice.below(program.outcome_count(choice)))] = true;
  Valuation with_settings = world;
  with_settings.resize(worlds.program.atoms.size());
  const auto set = [&](const Variable& variable, ChoiceId setting) {
    if (setting == none<ChoiceId>) return variable.values.front().literals;
    const unsigned outcome = dice.below(worlds.program.outcome_count(setting));
    with_settings[worlds.program.outcome(setting, outcome)] = true;
    return outcome < variable.values.size() ? variable.values[outcome].literals : std::vector<Literal>();
  };
  std::map<AtomId, bool> forced;
  for (std::size_t i = 0; i < question.interventions.size(); ++i)
    for (const Literal literal : set(question.interventions[i], worlds.interventions[i]))
      forced[literal.atom()] = literal.positive();
  for (std::size_t i = 0; i < question.forcible.size(); ++i)
    for (const Literal literal : set(question.forcible[i], worlds.forcible[i]))
      forced[literal.atom()] = literal.positive();
  const std::vector<Literal> observed =
      question.observable.empty() ? std::vector<Literal>() : set(question.observable[0], worlds.observable[0]);

  const auto actual = alternating_fixpoint(program, world);
  const auto intervened = alternating_fixpoint(with_forced(program, forced), world);
  const auto both = alternating_fixpoint(worlds.program, with_settings);
  for (std::size_t i = 0; i < question.queries.size(); ++i)
    EXPECT_EQ(truth_of(both, worlds.queries[i].literal), truth_of(intervened, question.queries[i].literal));
  auto condition = worlds.conditions.begin();
  for (const NamedLiteral& seen : question.evidence)
    EXPECT_EQ(truth_of(both, condition++->literal), truth_of(actual, seen.literal));
  for (const NamedLiteral& after : question.after)
    EXPECT_EQ(truth_of(both, condition++->literal), truth_of(intervened, after.literal));
  if (!question.observable.empty()) {
    EXPECT_EQ(truth_of(both, condition->literal), observed.empty() ? Truth::yes : truth_of(actual, observed.front()));
  }
  for (const Literal literal : worlds.program.constraints.items())
    EXPECT_EQ(truth_of(both, literal), truth_of(actual, literal));
}

TEST(Intervene, AgreesWithTwoEvaluationsOfRandomPrograms) {
  for (unsigned seed = 0; seed < seed_count(1000) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Program program = random_program(dice);
    const Question question = random_question(dice, program);
    for (const Method method : {Method::single_world, Method::twin}) {
      Budget budget;
      const Counterfactual worlds = intervene(program, question, method, budget);
      ASSERT_EQ(worlds.origins.size(), worlds.program.atoms.size());
      for (int world = 0; world < 10; ++world) check_one_world(dice, program, question, worlds);
    }
  }
}

/// coin -> cause -> middle -> effect
struct Chain : ::testing::Test {
  Chain() {
    program.add_rule(cause, {program.outcome(program.add_choice({}, std::vector{0.5, 0.5}), 0)});
    program.add_rule(middle, {cause});
    program.add_rule(effect, {middle});
  }
  std::size_t copies(Method method = Method::single_world) {
    return intervene(program, question, method, budget).program.atoms.size() - program.atoms.size();
  }
  Program program;
  AtomId cause = program.add_atom(), middle = program.add_atom(), effect = program.add_atom();
  Question question{.queries = {{effect}}, .interventions = {{.values = {{.literals = {middle}}}}}};
  Budget budget;
};

TEST_F(Chain, CopiesOnlyWhatNeedsTwoValues) {
  question.evidence = {{cause}};
  EXPECT_EQ(copies(), 0U);
  EXPECT_EQ(copies(Method::twin), 3U);
  question.evidence = {{middle}};
  EXPECT_EQ(copies(), 1U);
  question.evidence = {{effect}};
  EXPECT_EQ(copies(), 2U);
}

TEST_F(Chain, PrunesTheCausesOfAForcedAtom) {
  const Program after = intervene(program, question, Method::single_world, budget).program;
  ASSERT_EQ(after.rules.size(), 2U);
  for (const Rule& rule : after.rules) EXPECT_NE(rule.head, cause);
}

TEST_F(Chain, RefusesToForceAnAtomBothWays) {
  question.interventions.push_back(question.interventions.front());
  EXPECT_EQ(copies(), 0U);
  question.interventions.back().values[0].literals = {~Literal(middle)};
  EXPECT_THROW(copies(), Diagnostic);
}

}  // namespace
}  // namespace propter::causal
