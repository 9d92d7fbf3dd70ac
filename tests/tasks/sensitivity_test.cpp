#include "propter/sensitivity.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tasks/problog_oracle/oracle.hpp"

namespace propter {
namespace {

namespace oracle = problog_oracle;

/// NaN if the conditions are impossible.
double counterfactual_by_enumeration(const oracle::Sample& sample, const oracle::Asked& asked,
                                     const oracle::Literal& query) {
  double evidence = 0;
  double joint = 0;
  for (const oracle::World& world : sample.worlds()) {
    const oracle::Model after = sample.model(world, asked.forced);
    if (!sample.all_hold(asked.evidence, sample.model(world)) || !sample.all_hold(asked.after, after)) continue;
    evidence += world.weight;
    joint += sample.holds(query, after) ? world.weight : 0;
  }
  return joint / evidence;
}

/// Moves a share of a choice's mass to one outcome, from all outcomes in proportion.
oracle::Sample shifted(oracle::Sample sample, std::size_t choice, std::size_t outcome, double share) {
  for (double& weight : sample.choices[choice].weights) weight *= 1 - share;
  sample.choices[choice].weights[outcome] += share;
  return sample;
}

/// Calls `check(sample, asked, query, generator)` for random questions that have an answer.
void for_random_questions(unsigned count, auto check) {
  for (unsigned seed = 0; seed < oracle::seed_count(count); ++seed) {
    oracle::Generator generator(seed);
    const oracle::Sample sample = generator.program_of_coins();
    oracle::Asked asked = generator.question(sample, false);
    asked.question.queries = {asked.queries[0].text()};
    if (std::isnan(counterfactual_by_enumeration(sample, asked, asked.queries[0]))) continue;
    SCOPED_TRACE(oracle::describe(sample.text(), asked.question));
    check(sample, asked, asked.queries[0], generator);
  }
}

TEST(Sensitivity, MatchesFiniteDifferences) {
  std::size_t removed = 0;
  std::size_t steep = 0;
  for_random_questions(150, [&](const oracle::Sample& sample, const oracle::Asked& asked, const auto& query, auto&) {
    const Sensitivity found = sensitivity(Program::parse(sample.text()), asked.question);
    const auto slope = [&](std::size_t choice, std::size_t outcome) {
      constexpr double step = 1e-6;
      const auto at = [&](double share) {
        return counterfactual_by_enumeration(shifted(sample, choice, outcome, share), asked, query);
      };
      return (4 * at(step) - at(2 * step) - 3 * at(0)) / (2 * step);
    };
    for (std::size_t choice = 0; choice < sample.choices.size(); ++choice) {
      const std::vector<std::string>& heads = sample.choices[choice].heads;
      for (std::size_t head = 0; head < heads.size(); ++head) {
        const auto listed = std::ranges::find(found.choices, heads[head], &ChoiceInfo::name);
        const double expected = slope(choice, head) - (heads.size() == 1 ? slope(choice, 1) : 0);
        if (listed == found.choices.end()) {
          // The other heads of a disjunction may be all that the question reaches.
          EXPECT_TRUE(heads.size() > 1 || std::abs(expected) < 1e-6) << heads[head];
          continue;
        }
        const double gradient = found.queries[0].gradients[listed - found.choices.begin()];
        EXPECT_NEAR(gradient, expected, 1e-5 * found.amplification) << heads[head];
        EXPECT_LE(std::abs(gradient), found.amplification * (1 + 1e-12));
        steep += std::abs(gradient) > 0.01 ? 1 : 0;
        if (listed->influence != Influence::removed) continue;
        ++removed;
        EXPECT_EQ(gradient, 0) << heads[head];
      }
    }
  });
  EXPECT_GT(removed, 0);
  EXPECT_GT(steep, 20);
}

TEST(Sensitivity, TheIntervalHoldsUnderPerturbations) {
  for_random_questions(150, [](const oracle::Sample& sample, const oracle::Asked& asked, const auto& query,
                               auto& generator) {
    const Program program = Program::parse(sample.text());
    const std::vector<ChoiceInfo> listed = sensitivity(program, asked.question).choices;
    std::vector<std::pair<std::string, double>> errors;
    std::vector<std::size_t> doubtful;
    for (std::size_t choice = 0; choice < sample.choices.size(); ++choice) {
      const auto& heads = sample.choices[choice].heads;
      if (heads.empty() || std::ranges::count(listed, heads[0], &ChoiceInfo::name) == 0 || generator.percent(40))
        continue;
      errors.emplace_back(heads[0], 0.002 * (1 + generator.below(50)));
      doubtful.push_back(choice);
    }
    if (errors.empty()) return;
    const Interval interval = sensitivity(program, asked.question, errors).queries[0].interval.value_or(Interval{1, 0});
    for (int trial = 0; trial < 12; ++trial) {
      oracle::Sample moved = sample;
      for (std::size_t i = 0; i < doubtful.size(); ++i) {
        std::vector<double>& weights = moved.choices[doubtful[i]].weights;
        double& from = weights[generator.below(weights.size())];
        const double mass = std::min(from, errors[i].second);
        from -= mass;
        weights[generator.below(weights.size())] += mass;
      }
      const double answer = counterfactual_by_enumeration(moved, asked, query);
      EXPECT_FALSE(answer < interval.low - 1e-9 || answer > interval.high + 1e-9)
          << answer << " is outside " << interval.low << " to " << interval.high;
    }
  });
}

TEST(Sensitivity, TheIntervalIsExactForOneChoice) {
  const Program program = Program::parse("0.4::responds. 0.2::hardy. well :- responds. well :- hardy.");
  const auto interval = sensitivity(program, {{"hardy"}, {"well"}}, {{"responds", 0.1}}).queries[0].interval;
  EXPECT_NEAR(interval.value_or(Interval{}).low, 0.2 / (0.2 + 0.8 * 0.5), 1e-12);
  EXPECT_NEAR(interval.value_or(Interval{}).high, 0.2 / (0.2 + 0.8 * 0.3), 1e-12);
}

TEST(Sensitivity, SaysWhatTheInterventionCut) {
  const Program program = Program::parse("0.3::a. 0.6::b. 0.0::c. 1.0::d. x :- a, b. y :- x, c, d.");
  const Sensitivity found = sensitivity(program, {.queries = {"y"}, .evidence = {"b"}, .interventions = {"x"}});
  std::map<std::string, std::pair<Influence, double>> listed;
  for (std::size_t i = 0; i < found.choices.size(); ++i)
    listed[found.choices[i].name] = {found.choices[i].influence, std::round(found.queries[0].gradients[i] * 1e9) / 1e9};
  const decltype(listed) expected{{"a", {Influence::removed, 0}},
                                  {"b", {Influence::evidence_only, 0}},
                                  {"c", {Influence::kept, 1}},
                                  {"d", {Influence::kept, 0}}};
  EXPECT_EQ(listed, expected);
  EXPECT_DOUBLE_EQ(found.amplification, 1 / 0.6);
}

}  // namespace
}  // namespace propter
