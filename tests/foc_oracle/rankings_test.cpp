// Probabilities and counterfactuals against an oracle that lists every ranking of every race.
#include <gtest/gtest.h>

#include <random>

#include "foc_oracle/worlds.hpp"
#include "ground/random_program.hpp"
#include "propter/prob.hpp"

namespace {

struct ToyQuestion {
  propter::Question text;
  std::vector<int> queries;
  std::map<int, bool> evidence;
  std::map<int, bool> forced;
  std::map<int, bool> after;
};

ToyQuestion random_question(const toy::Theory& theory, unsigned seed) {
  std::mt19937 dice(seed);
  ToyQuestion question;
  question.text.construction = dice() % 4 == 0 ? propter::Construction::twin : propter::Construction::single_world;
  const unsigned often = 4 + dice() % 8;
  for (int index = 0; index < static_cast<int>(theory.symbols.size()); ++index) {
    const toy::Symbol& symbol = theory.symbols[index];
    for (const toy::Tuple& tuple :
         symbol.result == toy::Bool ? toy::tuples(symbol.arguments, theory.listed) : std::vector<toy::Tuple>{}) {
      toy::Expr atom{"apply", toy::Bool, index};
      for (std::size_t i = 0; i < tuple.size(); ++i) atom.args.push_back({"const", symbol.arguments[i], tuple[i]});
      const auto sometimes = [&](unsigned one_in, std::map<int, bool>& chosen, std::vector<std::string>& texts) {
        if (dice() % one_in != 0) return;
        const bool truth = chosen[toy::cell(index, tuple)] = dice() % 2 == 0;
        texts.push_back(toy::text(theory, atom) + (truth ? "=true" : "=false"));
      };
      question.queries.push_back(toy::cell(index, tuple));
      question.text.queries.push_back(toy::text(theory, atom));
      sometimes(often, question.forced, question.text.interventions);
      if (!symbol.endogenous) continue;
      sometimes(often, question.evidence, question.text.evidence);
      sometimes(10 * often, question.after, question.text.after);
    }
  }
  return question;
}

bool fits(const toy::Atoms& atoms, const std::map<int, bool>& conditions) {
  return std::ranges::all_of(conditions,
                             [&](const auto& condition) { return atoms[condition.first] == condition.second; });
}

/// Returns whether the theory had an answer to compare.
bool compare_probabilities(unsigned seed) {
  const toy::Theory theory = toy::random_theory(seed, toy::Flavour::probabilistic);
  const ToyQuestion question = random_question(theory, seed);
  double total = 0;
  std::vector<double> joint(question.queries.size(), 0);
  bool two_valued = true;
  const bool small = toy::for_each_ranking(
      theory, [&](toy::Meaning& meaning, const toy::Atoms& start, const toy::Selection& selection, double chance) {
        const auto actual = meaning.caused(start, selection);
        const auto changed = meaning.caused(start, selection, question.forced);
        two_valued &= actual && changed;
        if (!actual || !changed || !is_possible(theory, meaning, *actual, selection) ||
            !fits(*actual, question.evidence) || !fits(*changed, question.after))
          return;
        total += chance;
        for (std::size_t i = 0; i < joint.size(); ++i) joint[i] += (*changed)[question.queries[i]] ? chance : 0;
      });
  if (!small || !two_valued || question.queries.empty()) return false;
  SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + toy::text(theory) +
               testing::PrintToString(question.text.evidence) + testing::PrintToString(question.text.interventions) +
               testing::PrintToString(question.text.after));
  try {
    const propter::Answer answer =
        prob(propter::Program::parse(toy::text(theory), {.language = propter::Language::foc}), question.text).at(0);
    EXPECT_NEAR(answer.evidence_probability, total, 1e-9);
    std::map<std::string, double> found(answer.probabilities.begin(), answer.probabilities.end());
    for (std::size_t i = 0; i < joint.size(); ++i) {
      std::string name = question.text.queries[i];
      std::erase(name, ' ');
      EXPECT_NEAR(found.at(name), joint[i] / total, 1e-9) << name;
    }
    return std::ranges::any_of(joint, [&](double part) { return part > 0 && part < total * 0.999; });
  } catch (const propter::Error& error) {
    // The rankings give a race that depends on itself a meaning, but the language does not.
    EXPECT_TRUE(error.kind == "CyclicSelect" || (total == 0 && error.kind == "InconsistentEvidenceError"))
        << error.render();
    return false;
  }
}

TEST(FocOracle, CounterfactualsAgreeWithRankings) {
  unsigned seed = 0;
  for (unsigned left = propter::ground::testing::seed_count(300); left > 0 && !HasFailure(); ++seed)
    left -= compare_probabilities(seed) ? 1 : 0;
}

}  // namespace
