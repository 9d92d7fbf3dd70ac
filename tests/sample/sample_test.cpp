#include "sample/sample.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "compile/compile.hpp"
#include "ground/random_program.hpp"

namespace propter::sample {
namespace {

using ground::Literal;
using namespace ground::testing;

struct Problem {
  Literal coin(double chance) { return program.outcome(program.add_choice({}, std::vector{chance, 1 - chance}), 0); }
  Literal any_of(const std::vector<std::vector<Literal>>& bodies) {
    const ground::AtomId head = program.add_atom();
    for (const auto& body : bodies) program.add_rule(head, body);
    return head;
  }
  [[nodiscard]] Estimates sampled(std::uint64_t samples, std::uint64_t seed, Method method = Method::automatic,
                                  unsigned threads = 1) const {
    Budget budget({.threads = threads});
    const auto compile_conditions = [&]() -> std::optional<circuit::Circuit> {
      if (!may_compile) return std::nullopt;
      return compile::build_circuit(program, {conditions, {}}, budget);
    };
    return estimate(program, {conditions, queries, samples, seed, method, compile_conditions}, budget);
  }

  ground::Program program;
  std::vector<Literal> conditions;
  std::vector<Literal> queries;
  bool may_compile = false;
};

/// Gives chances to all that a random program leaves open. With `rare`, many are tiny or nearly 1.
Problem random_problem(unsigned seed, bool rare) {
  Dice dice(seed);
  Problem problem{random_program(dice)};
  ground::Program& program = problem.program;
  const auto weight = [&] {
    return rare && dice.percent(50) ? std::pow(10.0, -3.0 - dice.below(7)) : 1 + dice.below(9);
  };
  for (const ground::AtomId atom : program.atoms.ids()) {
    if (program.atoms[atom].kind != ground::AtomKind::open) continue;
    program.atoms[atom].kind = ground::AtomKind::derived;
    program.add_rule(atom, {problem.coin(0.5)});
  }
  for (const ground::ChoiceId choice : program.choices.ids()) {
    program.choices[choice].kind = ground::ChoiceKind::weighted;
    double total = 0;
    for (double& chance : program.weights[choice]) total += chance = weight();
    for (double& chance : program.weights[choice]) chance /= total;
  }
  for (unsigned left = dice.below(3); left > 0; --left) problem.conditions.push_back(dice.literal(program, 30));
  for (int left = 3; left > 0; --left) problem.queries.push_back(dice.literal(program, 30));
  return problem;
}

struct Exact {
  double evidence = 0;
  std::vector<double> joint;
  bool undefined = false;
};

Exact enumerated(const Problem& problem) {
  const ground::Program& program = problem.program;
  Exact exact{.joint = std::vector<double>(problem.queries.size())};
  for (const Valuation& world : all_worlds(program)) {
    double chance = 1;
    for (const ground::ChoiceId choice : program.choices.ids())
      for (std::uint32_t i = 0; i < program.outcome_count(choice); ++i)
        if (world[program.outcome(choice, i)]) chance *= program.weights[choice][i];
    const auto truth = alternating_fixpoint(program, world);
    const auto holds = [&](Literal literal) {
      exact.undefined |= truth[literal.atom()] == ground::Truth::undefined;
      return (truth[literal.atom()] == ground::Truth::yes) == literal.positive();
    };
    for (const Literal condition : problem.conditions) chance *= holds(condition);
    for (const auto clause : program.constraints.ids())
      chance *= std::ranges::count_if(program.constraints[clause], holds) > 0;
    exact.evidence += chance;
    for (std::size_t i = 0; i < exact.joint.size(); ++i) exact.joint[i] += chance * holds(problem.queries[i]);
  }
  return exact;
}

bool covers(Proportion found, double exact) { return found.low - 1e-12 <= exact && exact <= found.high + 1e-12; }

/// Three times the interval's reach is six standard errors.
bool is_near(Proportion found, double exact) {
  return std::abs(found.value - exact) <= 3 * std::max(found.high - found.value, found.value - found.low) + 1e-12;
}

struct Score {
  unsigned answered = 0;
  unsigned refused = 0;
  std::vector<unsigned> wrong;  ///< seeds
};

Score against_enumeration(Method method, bool rare) {
  Score score;
  for (unsigned seed = 0; seed < seed_count(400); ++seed) {
    Problem problem = random_problem(seed, rare);
    problem.may_compile = true;
    const Exact exact = enumerated(problem);
    if (exact.undefined || exact.evidence == 0) continue;
    try {
      const Estimates found = problem.sampled(2000, seed, method);
      ++score.answered;
      bool right = std::abs(found.evidence.value() / exact.evidence - 1) < 0.15;
      for (std::size_t i = 0; i < exact.joint.size(); ++i)
        right = right && is_near(found.queries.at(i), exact.joint[i] / exact.evidence);
      if (!right) score.wrong.push_back(seed);
    } catch (const Diagnostic& refusal) {
      EXPECT_EQ(refusal.kind, "TooFewSamples");
      ++score.refused;
    }
  }
  std::printf("%u answered, %zu of them wrongly; %u refused\n", score.answered, score.wrong.size(), score.refused);
  return score;
}

TEST(Sample, AgreesWithEnumerationOnRandomPrograms) {
  for (const Method method : {Method::rejection, Method::weighting}) {
    const Score score = against_enumeration(method, false);
    EXPECT_EQ(score.wrong, std::vector<unsigned>());
    EXPECT_LT(score.refused * 100, score.answered);
  }
}

TEST(Sample, RareEvidenceIsMetExactlyThroughItsCircuit) {
  const Score score = against_enumeration(Method::automatic, true);
  EXPECT_EQ(score.wrong, std::vector<unsigned>());
  EXPECT_EQ(score.refused, 0);
}

// Weighting can overlook an explanation that takes several rare events at once. That is why it comes last.
TEST(Sample, WeightingSeldomOverlooksARareExplanation) {
  const Score score = against_enumeration(Method::weighting, true);
  EXPECT_LT((score.wrong.size() + score.refused) * 100, score.answered);
}

struct Case {
  const char* name;
  Problem problem;
  double exact;
};

std::vector<Case> known_cases() {
  std::vector<Case> cases;
  const auto add = [&](const char* name, double exact, auto build) {
    build(cases.emplace_back(Case{name, {}, exact}).problem);
  };
  add("no evidence", 0.44, [](Problem& p) { p.queries = {p.any_of({{p.coin(0.3)}, {p.coin(0.2)}})}; });
  add("common evidence", 0.3 / 0.44, [](Problem& p) {
    p.queries = {p.coin(0.3)};
    p.conditions = {p.any_of({p.queries, {p.coin(0.2)}})};
  });
  add("a rare fact", 0.3, [](Problem& p) {
    p.conditions = {p.coin(1e-9)};
    p.queries = {p.any_of({{p.conditions[0], p.coin(0.3)}})};
  });
  add("a rare head", 0.9 / (0.9 + 0.7), [](Problem& p) {
    const Literal cause = p.coin(0.3);
    p.conditions = {p.any_of({{cause, p.coin(3e-9)}, {~cause, p.coin(1e-9)}})};
    p.queries = {cause};
  });
  add("a shared rare cause", 0.75 / 1.75, [](Problem& p) {
    const Literal cause = p.coin(1e-9);
    p.conditions = {p.any_of({{cause, p.coin(0.5)}, {cause, p.coin(0.5)}, {p.coin(1e-3), p.coin(1e-3), p.coin(1e-3)}})};
    p.queries = {cause};
  });
  add("one cause or five coincidences", 1 / 3.0, [](Problem& p) {
    p.queries = {p.coin(5e-11)};
    for (int alarm = 0; alarm < 5; ++alarm) p.conditions.push_back(p.any_of({p.queries, {p.coin(0.01)}}));
  });
  add("rare causes on a cycle", 0.75 / (1 + 0.75), [](Problem& p) {
    const ground::AtomId here = p.program.add_atom();
    p.queries = {p.coin(1e-9)};
    const Literal there = p.any_of({p.queries, {here, p.coin(0.9)}});
    p.program.add_rule(here, {p.coin(1e-9)});
    p.program.add_rule(here, {there, p.coin(0.75)});
    p.conditions = {here};
  });
  add("a rare count", 20 / 21.0, [](Problem& p) {
    std::vector<ground::Addend> heads(20);
    for (ground::Addend& head : heads) head = {p.coin(0.5)};
    p.conditions = {p.program.add_threshold(heads, 19)};
    p.queries = {heads[0].literal};
  });
  cases.push_back(cases[4]);
  cases.back().name = "a shared rare cause, through its circuit";
  cases.back().problem.may_compile = true;
  return cases;
}

TEST(Sample, IntervalsCoverTheAnswerNineteenTimesInTwenty) {
  for (const auto& [name, problem, exact] : known_cases()) {
    int covered = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) covered += covers(problem.sampled(600, seed).queries[0], exact);
    std::printf("%s: %.1f%%\n", name, covered / 10.0);
    EXPECT_GE(covered, 930) << name;
    EXPECT_LE(covered, 970) << name;
  }
}

TEST(Sample, WorldsFollowRareEvidence) {
  for (const auto& [name, problem, exact] : known_cases()) {
    Budget budget;
    double holding = 0;
    draw_worlds(problem.program, {problem.conditions, problem.queries, 10000}, budget,
                [&](auto queries) { holding += queries[0]; });
    EXPECT_NEAR(holding / 10000, exact, 0.02) << name;
  }
}

TEST(Sample, TheSeedAloneDecidesTheResult) {
  for (const auto& [name, problem, exact] : known_cases()) {
    const double value = problem.sampled(30000, 5).queries[0].value;
    EXPECT_EQ(problem.sampled(30000, 5, Method::automatic, 3).queries[0].value, value) << name;
    EXPECT_NE(problem.sampled(30000, 6).queries[0].value, value) << name;
  }
}

TEST(Sample, WeightsDoNotUnderflow) {
  Problem problem;
  const Literal kind = problem.coin(0.5);
  for (int feature = 0; feature < 2001; ++feature) {
    const bool favours = feature % 2 == 0;
    problem.conditions.push_back(
        problem.any_of({{kind, problem.coin(favours ? 0.2 : 0.1)}, {~kind, problem.coin(favours ? 0.1 : 0.2)}}));
  }
  problem.queries = {kind};
  const Estimates found = problem.sampled(1000, 1);
  EXPECT_TRUE(is_near(found.queries[0], 2.0 / 3));
  EXPECT_NEAR(found.evidence.log(), 1000 * std::log(0.02) + std::log(0.15), 0.1);
}

TEST(Sample, RollsADieOfManyFaces) {
  Problem problem;
  std::vector<double> chances(200);
  for (std::size_t i = 0; i < chances.size(); ++i) chances[i] = i / 19900.0;
  const ground::ChoiceId die = problem.program.add_choice({}, chances);
  for (std::uint32_t i = 0; i < 150; ++i) problem.queries.emplace_back(problem.program.outcome(die, i));
  const Estimates found = problem.sampled(200000, 1);
  EXPECT_EQ(found.effective, 200000);
  EXPECT_EQ(found.queries[0].value, 0);
  for (std::size_t i = 1; i < 150; ++i) EXPECT_TRUE(is_near(found.queries[i], chances[i])) << i;
}

std::string refusal_of(const Problem& problem) {
  try {
    return problem.sampled(100, 1).evidence.is_zero() ? "impossible" : "answered";
  } catch (const Diagnostic& refusal) {
    return refusal.kind;
  }
}

TEST(Sample, GivesNoNumberWhereThereIsNone) {
  Problem problem;
  const Literal a = problem.coin(0.5);
  const Literal b = problem.coin(0.5);
  problem.conditions = {problem.any_of({{a, b}}), ~a};
  EXPECT_EQ(refusal_of(problem), "impossible");
  problem.conditions = {problem.any_of({{a, b}, {~a, ~b}}), problem.any_of({{a, ~b}, {~a, b}})};
  EXPECT_EQ(refusal_of(problem), "TooFewSamples");
  const ground::AtomId liar = problem.program.add_atom();
  problem.program.add_rule(liar, {a, {liar, false}});
  problem.conditions = {};
  problem.queries = {liar};
  EXPECT_EQ(refusal_of(problem), "NegativeCycle");
  problem.queries = {problem.any_of({{liar, ~a}, {b}})};
  EXPECT_EQ(refusal_of(problem), "answered");
}

}  // namespace
}  // namespace propter::sample
