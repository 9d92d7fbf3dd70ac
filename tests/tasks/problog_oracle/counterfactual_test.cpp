// prob, the printed programs and why, against the enumeration of worlds.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "oracle.hpp"
#include "propter/ground.hpp"
#include "propter/prob.hpp"
#include "propter/why.hpp"

namespace propter::problog_oracle {
namespace {

struct Enumerated {
  double evidence = 0;
  std::map<std::string, double> joint;
  bool must_be_refused = false;  // an atom of the question is undefined in a world that has weight
  bool may_be_refused = false;   // or in one that has none
};

Enumerated enumerate(const Sample& sample, const Asked& asked, const std::vector<Literal>& forced) {
  Enumerated result;
  const auto undefined = [&](const std::vector<Literal>& literals, const Model& model) {
    return std::ranges::any_of(literals,
                               [&](const Literal& l) { return (model.undefined & sample.bits.at(l.atom)) != 0; });
  };
  for (const World& world : sample.worlds()) {
    const Model actual = sample.model(world), intervened = sample.model(world, forced);
    if (undefined(asked.evidence, actual) || undefined(asked.after, intervened) || undefined(asked.queries, intervened))
      (world.weight > 0 ? result.must_be_refused : result.may_be_refused) = true;
    if (!sample.all_hold(asked.evidence, actual) || !sample.all_hold(asked.after, intervened)) continue;
    result.evidence += world.weight;
    for (const Literal& query : asked.queries)
      result.joint[query.text()] += sample.holds(query, intervened) ? world.weight : 0;
  }
  return result;
}

/// With `=*`, the atoms that are forced for this value.
std::vector<Literal> forced_for(const Asked& asked, const std::string& value) {
  std::vector<Literal> forced = asked.forced;
  if (!asked.swept.empty())
    for (const std::string constant : {"a", "b"})
      forced.push_back({asked.swept + "(" + constant + ")", constant == value});
  return forced;
}

void expect_answer(const Answer& answer, const Enumerated& expected) {
  ASSERT_FALSE(expected.must_be_refused);
  ASSERT_NEAR(answer.evidence_probability, expected.evidence, 1e-12);
  ASSERT_EQ(answer.impossible(), expected.evidence == 0);
  if (answer.impossible()) return;
  ASSERT_EQ(answer.probabilities.size(), expected.joint.size());
  for (const auto& [atom, probability] : answer.probabilities)
    EXPECT_NEAR(probability, expected.joint.at(atom) / expected.evidence, 1e-9) << atom;
}

void expect_justified(const Error& error, const Sample& sample, const Asked& asked) {
  const Enumerated a = enumerate(sample, asked, forced_for(asked, "a")),
                   b = enumerate(sample, asked, forced_for(asked, "b"));
  if (error.kind == "NegativeCycle")
    EXPECT_TRUE(a.must_be_refused || a.may_be_refused || b.must_be_refused || b.may_be_refused) << error.render();
  else if (error.kind == "InconsistentEvidenceError")
    EXPECT_TRUE(a.evidence == 0 || b.evidence == 0) << error.render();
  else  // `=*` on a predicate that can have no value
    EXPECT_TRUE(!asked.swept.empty() && error.place && error.place->line_text.ends_with("=*")) << error.render();
}

TEST(ProblogOracle, BothConstructionsAgreeWithIt) {
  unsigned answered = 0;
  for (unsigned seed = 0; seed < seed_count(1000) && !HasFailure(); ++seed) {
    Generator generator(seed);
    const Sample sample = generator.program();
    Asked asked = generator.question(sample, true);
    SCOPED_TRACE("seed " + std::to_string(seed) + describe(sample.text(), asked.question));
    for (const Construction construction : {Construction::single_world, Construction::twin}) try {
        asked.question.construction = construction;
        for (const Answer& answer : prob(Program::parse(sample.text()), asked.question)) {
          ASSERT_EQ(answer.forced.size(), asked.swept.empty() ? 0U : 1U);
          expect_answer(answer, enumerate(sample, asked,
                                          forced_for(asked, answer.forced.empty() ? "" : answer.forced[0].second)));
        }
        ++answered;
      } catch (const Error& error) {
        expect_justified(error, sample, asked);
      }
  }
  EXPECT_GT(answered, seed_count(1000));
}

TEST(ProblogOracle, PrintedProgramsReadBackToItsAnswers) {
  for (unsigned seed = 0; seed < seed_count(300) && !HasFailure(); ++seed) {
    Generator generator(seed);
    const Sample sample = generator.program();
    Asked asked = generator.question(sample, false);
    const Enumerated expected = enumerate(sample, asked, asked.forced);
    if (expected.must_be_refused || expected.may_be_refused || expected.evidence == 0) continue;
    asked.question.construction = seed % 2 == 0 ? Construction::single_world : Construction::twin;
    const GroundOptions options{.keep_all = seed % 3 == 0, .break_cycles = seed % 5 == 0};
    SCOPED_TRACE(describe(sample.text(), asked.question));
    try {
      const std::string printed = ground_program(Program::parse(sample.text()), asked.question, options);
      SCOPED_TRACE(printed);
      expect_answer(prob(Program::parse(printed)).front(), expected);
    } catch (const Error& error) {
      EXPECT_TRUE(options.break_cycles && error.kind == "NegativeCycle") << error.render();
    }
  }
}

/// By the definitions. Empty if some world leaves an atom undefined, or the outcome cannot have happened.
std::optional<std::map<std::string, Cause>> enumerate_causes(const Sample& sample, const Asked& asked) {
  const Literal& outcome = asked.queries.front();
  const std::vector<World> worlds = sample.worlds();
  std::map<std::string, Cause> causes;
  for (const std::string& atom : sample.atoms)
    for (const bool positive : {true, false}) {
      const Literal cause{atom, positive};
      double seen = 0, with_cause = 0, prevented = 0, neither = 0, brought_about = 0, absent = 0;
      for (const World& world : worlds) {
        const Model actual = sample.model(world), other = sample.model(world, {{atom, !sample.holds({atom}, actual)}});
        if ((actual.undefined | other.undefined) != 0) return std::nullopt;
        const bool holds = sample.holds(cause, actual), happens = sample.holds(outcome, actual);
        const bool turns = sample.holds(outcome, other) != happens;
        const double if_seen = happens && sample.all_hold(asked.evidence, actual) ? world.weight : 0;
        seen += if_seen;
        with_cause += holds ? if_seen : 0;
        prevented += holds && turns ? if_seen : 0;
        absent += holds ? 0 : world.weight;
        neither += !holds && !happens ? world.weight : 0;
        brought_about += !holds && !happens && turns ? world.weight : 0;
      }
      if (seen == 0) return std::nullopt;
      if (prevented == 0 || absent == 0 || atom == outcome.atom) continue;
      causes[cause.text()] = {cause.text(), with_cause / seen, prevented / seen,
                              neither > 0 ? std::optional(brought_about / neither) : std::nullopt};
    }
  return causes;
}

TEST(ProblogOracle, WhyAgreesWithIt) {
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < seed_count(200) && !HasFailure(); ++seed) {
    Generator generator(seed);
    const Sample sample = seed % 2 == 0 ? generator.program() : generator.program_of_coins();
    Asked asked = generator.question(sample, false);
    asked.queries = {{sample.atoms[sample.atoms.size() - 1 - generator.below(4)], generator.percent(70)}};
    asked.question = {.queries = {asked.queries[0].text()}, .evidence = asked.question.evidence};
    const auto expected = enumerate_causes(sample, asked);
    if (!expected) continue;
    SCOPED_TRACE(describe(sample.text(), asked.question));
    const std::vector<Cause> causes = why(Program::parse(sample.text()), asked.question).causes;
    EXPECT_EQ(causes.size(), expected->size());
    for (const Cause& cause : causes) {
      SCOPED_TRACE(cause.name);
      ASSERT_TRUE(expected->contains(cause.name));
      const Cause& right = expected->at(cause.name);
      EXPECT_NEAR(cause.probability, right.probability, 1e-9);
      EXPECT_NEAR(cause.necessity, right.necessity, 1e-9);
      EXPECT_NEAR(cause.sufficiency.value_or(-1), right.sufficiency.value_or(-1), 1e-9);
      EXPECT_LE(cause.necessity, causes.front().necessity + 1e-8);
      ++compared;
    }
  }
  EXPECT_GT(compared, seed_count(200) / 2);
}

}  // namespace
}  // namespace propter::problog_oracle
