// mpe, map, dt, explain and lfi, against the enumeration of worlds.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/format.hpp"
#include "oracle.hpp"
#include "propter/dt.hpp"
#include "propter/explain.hpp"
#include "propter/lfi.hpp"

namespace propter::problog_oracle {
namespace {

/// A world in which the conditions hold, with its model after the interventions.
struct Counted {
  World world;
  Model model;
};

struct Trial {
  Generator generator;
  bool wide = generator.percent(12);
  Sample sample = generator.program_of_coins(wide);
  Asked asked = generator.question(sample, false);

  [[nodiscard]] std::vector<Counted> counted() const {
    std::vector<Counted> result;
    for (const World& world : sample.worlds())
      if (const Model model = sample.model(world, asked.forced); world.weight > 0 &&
                                                                 sample.all_hold(asked.evidence, sample.model(world)) &&
                                                                 sample.all_hold(asked.after, model))
        result.push_back({world, model});
    return result;
  }
  [[nodiscard]] Assignment values(const Model& model) const {
    Assignment assignment;
    for (const Literal& query : asked.queries) assignment.emplace_back(query.text(), sample.holds(query, model));
    std::ranges::sort(assignment);
    return assignment;
  }
  /// Whether the world's outcomes are as the heads say.
  [[nodiscard]] bool fits(const World& world, const Assignment& heads) const {
    for (std::size_t coin = 0; coin < sample.choices.size(); ++coin)
      for (unsigned outcome = 0; outcome < sample.choices[coin].heads.size(); ++outcome)
        if (std::ranges::count(heads, std::pair(sample.choices[coin].heads[outcome], world.outcomes[coin] != outcome)))
          return false;
    return true;
  }
};

double total_weight(const std::vector<Counted>& worlds) {
  double sum = 0;
  for (const Counted& counted : worlds) sum += counted.world.weight;
  return sum;
}

void for_trials(const std::function<void(Trial&)>& check) {
  for (unsigned seed = 0; seed < seed_count(300) && !::testing::Test::HasFailure(); ++seed) {
    Trial trial{Generator(seed)};
    SCOPED_TRACE("seed " + std::to_string(seed) + describe(trial.sample.text(), trial.asked.question));
    check(trial);
  }
}

TEST(ProblogOracle, MpeFindsTheHeaviestWorld) {
  for_trials([](Trial& trial) {
    // Evidence that always holds makes the question reach every outcome, whatever is forced.
    std::string text = trial.sample.text() + "evidence(all).\n";
    for (const Sample::Choice& coin : trial.sample.choices)
      for (const std::string& head : coin.heads) text += formatted("all :- {0}. all :- \\+{0}.\n", head);
    const std::vector<Counted> worlds = trial.counted();
    if (worlds.empty()) return [&] { EXPECT_THROW((void)mpe(Program::parse(text), trial.asked.question), Error); }();
    const Likeliest found = mpe(Program::parse(text), trial.asked.question);
    double heaviest = 0, heaviest_alike = 0;
    for (const auto& [world, model] : worlds) {
      heaviest = std::max(heaviest, world.weight);
      if (trial.values(model) == found.assignment) heaviest_alike = std::max(heaviest_alike, world.weight);
    }
    EXPECT_NEAR(found.probability, heaviest, 1e-12);
    EXPECT_NEAR(heaviest_alike, heaviest, 1e-12);
  });
}

TEST(ProblogOracle, MapFindsTheLikeliestValues) {
  for_trials([](Trial& trial) {
    // So many queries on one coin are too many for a table, and make it search.
    std::string text = trial.sample.text();
    for (int copy = trial.generator.percent(50) ? 13 : 0; copy > 0; --copy) {
      const std::string atom = "z" + std::to_string(copy), other = trial.generator.one_of(trial.sample.atoms);
      text += formatted("{0} :- hub. {0} :- {1}.\n", atom, other);
      for (const std::string& body : {other, trial.sample.atoms.front()})
        trial.sample.rules.push_back({trial.sample.bit(atom), trial.sample.bit(body)});
      trial.asked.queries.push_back({atom});
      trial.asked.question.queries.push_back(atom);
    }
    text += "hub :- " + trial.sample.atoms.front() + ".\n";
    SCOPED_TRACE(text);
    const Program program = Program::parse(text);
    const std::vector<Counted> worlds = trial.counted();
    if (worlds.empty()) return [&] { EXPECT_THROW((void)map(program, trial.asked.question), Error); }();
    std::map<Assignment, double> joint;
    double best = 0;
    for (const auto& [world, model] : worlds) best = std::max(best, joint[trial.values(model)] += world.weight);
    const Likeliest found = map(program, trial.asked.question);
    EXPECT_NEAR(found.probability, best / total_weight(worlds), 1e-9);
    EXPECT_NEAR(joint[found.assignment], best, 1e-10);
  });
}

TEST(ProblogOracle, ProofsCoverEachWorldOfTheQueryOnce) {
  for_trials([](Trial& trial) {
    const std::vector<Counted> worlds = trial.counted();
    if (worlds.empty() || trial.wide) return;
    for (const Explanation& explanation : explain(Program::parse(trial.sample.text()), trial.asked.question).queries) {
      const Literal& query = *std::ranges::find(trial.asked.queries, explanation.query, &Literal::text);
      for (const auto& [world, model] : worlds)
        ASSERT_EQ(std::ranges::count_if(explanation.proofs,
                                        [&, &w = world](const Proof& p) { return trial.fits(w, p.choices); }),
                  trial.sample.holds(query, model) ? 1 : 0);
      double sum = 0;
      for (const Proof& proof : explanation.proofs) {
        double weight = 0;
        for (const World& world : trial.sample.worlds()) weight += trial.fits(world, proof.choices) ? world.weight : 0;
        EXPECT_NEAR(proof.probability, weight / total_weight(worlds), 1e-9);
        sum += proof.probability;
      }
      EXPECT_NEAR(sum, explanation.probability, 1e-9);
    }
  });
}

std::string annotated(const std::string& annotation, const std::vector<std::string>& heads) {
  std::string text;
  for (const std::string& head : heads) text += formatted("{}{}::{}", text.empty() ? "" : "; ", annotation, head);
  return text + ".\n";
}

TEST(ProblogOracle, DtFindsTheBestStrategy) {
  for_trials([](Trial& trial) {
    // The first coins become decisions, whose outcomes all weigh 1.
    Sample chance = trial.sample;
    const std::size_t decisions = trial.wide ? 9 : 1 + trial.generator.below(chance.choices.size());
    std::string text;
    for (std::size_t i = 0; i < decisions; ++i) {
      Sample::Choice& coin = trial.sample.choices[i];
      coin.weights.assign(std::max<std::size_t>(coin.heads.size(), 2), 1.0);
      text += annotated("?", std::exchange(chance.choices[i].heads, {}));
    }
    std::vector<double> gains;
    for (const Literal& query : trial.asked.queries)
      text += "utility(" + query.text() + ", " + std::to_string(gains.emplace_back(trial.generator.below(21) - 8.5)) +
              ").\n";

    std::map<std::vector<unsigned>, std::pair<double, double>> sums;
    for (const auto& [world, model] : trial.counted()) {
      auto& [utility, evidence] = sums[{world.outcomes.begin(), world.outcomes.begin() + static_cast<long>(decisions)}];
      evidence += world.weight;
      for (std::size_t i = 0; i < gains.size(); ++i)
        utility += trial.sample.holds(trial.asked.queries[i], model) ? gains[i] * world.weight : 0;
    }
    SCOPED_TRACE(text);
    const Program program = Program::parse(text + chance.text());
    if (sums.empty()) return [&] { EXPECT_THROW((void)dt(program, trial.asked.question), Error); }();
    const Strategy found = dt(program, trial.asked.question);
    bool is_a_plan = false;
    for (const auto& [plan, sum] : sums) {
      EXPECT_LE(sum.first / sum.second, found.score + 1e-9);
      World world{plan};
      world.outcomes.resize(chance.choices.size());
      if (!trial.fits(world, found.decisions)) continue;
      is_a_plan = true;
      EXPECT_NEAR(sum.first / sum.second, found.score, 1e-9);
    }
    EXPECT_TRUE(is_a_plan);
  });
}

using Example = std::vector<Literal>;

/// The log-likelihood, and the program after one step of plain expectation maximisation.
std::pair<double, Sample> plain_step(const Sample& sample, const std::vector<Example>& examples) {
  std::vector<Counted> worlds;
  for (const World& world : sample.worlds()) worlds.push_back({world, sample.model(world)});
  Sample next = sample;
  for (Sample::Choice& coin : next.choices) std::ranges::fill(coin.weights, 0);
  double log_likelihood = 0;
  for (const Example& example : examples) {
    std::vector<Counted> fitting = worlds;
    std::erase_if(fitting, [&](const Counted& counted) { return !sample.all_hold(example, counted.model); });
    const double likelihood = total_weight(fitting);
    log_likelihood += std::log(likelihood);
    for (const auto& [world, model] : fitting)
      for (std::size_t coin = 0; coin < next.choices.size(); ++coin)
        next.choices[coin].weights[world.outcomes[coin]] +=
            world.weight / likelihood / static_cast<double>(examples.size());
  }
  return {log_likelihood, next};
}

TEST(ProblogOracle, LfiEndsAtAMaximumOfItsLikelihood) {
  for (unsigned seed = 0; seed < seed_count(60) && !HasFailure(); ++seed) {
    Generator generator(seed);
    Sample sample = generator.program_of_coins();
    const std::vector<World> worlds = sample.worlds();
    std::vector<Example> examples(1 + generator.below(30));
    std::string observations, text;
    for (Example& example : examples) {
      const Model model = sample.model(generator.one_of(worlds));
      for (const std::string& atom : sample.atoms)
        if (generator.percent(40) || atom == "v2")
          observations +=
              "evidence(" + example.emplace_back(Literal{atom, sample.holds({atom}, model)}).text() + ").\n";
      observations += "---\n";
    }
    for (const Sample::Choice& coin : sample.choices) text += annotated("t(_)", coin.heads);
    SCOPED_TRACE(formatted("{}{}{}", text, sample.clauses, observations));
    const Learnt learnt =
        lfi(Program::parse(text + sample.clauses), {.texts = {observations}}, {.seed = seed, .normalize = false});

    for (Sample::Choice& coin : sample.choices) {
      coin.weights.back() = 1;
      for (std::size_t i = 0; i < coin.heads.size(); ++i) {
        const auto parameter = std::ranges::find(learnt.parameters, "t(_)::" + coin.heads[i], &LearntParameter::name);
        ASSERT_NE(parameter, learnt.parameters.end());
        coin.weights[i] = parameter->value;
        coin.weights.back() = std::max(coin.weights.back() - parameter->value, 0.0);
      }
    }
    const auto [log_likelihood, next] = plain_step(sample, examples);
    EXPECT_TRUE(learnt.skipped.empty());
    EXPECT_NEAR(learnt.log_likelihood, log_likelihood, 1e-8);
    EXPECT_NEAR(plain_step(next, examples).first, log_likelihood, 1e-6);
  }
}

}  // namespace
}  // namespace propter::problog_oracle
