// The engine's models against the oracle's, on seeded random theories.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "foc_oracle/worlds.hpp"
#include "ground/random_program.hpp"
#include "propter/structures.hpp"

namespace {

using propter::Verdict;

propter::Program parse_foc(const std::string& text) {
  return propter::Program::parse(text, {.language = propter::Language::foc});
}

/// Runs `compare` on theories until it has accepted enough of them.
template <class Compare>
void for_random_theories(toy::Flavour flavour, unsigned usual, Compare compare) {
  unsigned seed = 0;
  for (unsigned left = propter::ground::testing::seed_count(usual); left > 0 && !testing::Test::HasFailure(); ++seed) {
    const toy::Theory theory = toy::random_theory(seed, flavour);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + toy::text(theory));
    left -= compare(theory) ? 1 : 0;
  }
}

/// From each spelling of a model to the first one of its shape.
std::map<std::string, std::string> shapes_of(const toy::Theory& theory, const std::vector<toy::Model>& models) {
  std::map<std::string, std::string> shapes;
  for (const toy::Model& model : models) {
    const std::vector<std::string> all = toy::spellings(theory, model);
    for (const std::string& spelling : all) shapes[spelling] = std::ranges::min(all);
  }
  return shapes;
}

void expect_models(const propter::ExpandResult& result, const std::map<std::string, std::string>& shapes) {
  std::set<std::string> expected;
  std::multiset<std::string> found;
  for (const auto& [spelling, shape] : shapes) expected.insert(shape);
  for (const propter::Structure& model : result.models)
    found.insert(shapes.contains(model.json()) ? shapes.at(model.json()) : model.json());
  EXPECT_EQ(found, std::multiset(expected.begin(), expected.end()));
}

void expect_best_models(const toy::Theory& theory, const propter::Program& program,
                        const std::vector<toy::Model>& models, std::optional<std::size_t> most_new) {
  std::map<int, std::vector<toy::Model>> by_value;
  for (const toy::Model& model : models)
    if (const auto value = toy::Meaning(theory, model.sizes).value(theory.objective, model.atoms))
      by_value[*value].push_back(model);
  const std::string term = toy::text(theory, theory.objective);
  SCOPED_TRACE(term);
  const propter::ExpandResult least = expand(program, {.limit = 0, .max_new = most_new, .minimize = term});
  const propter::ExpandResult greatest = expand(program, {.max_new = most_new, .maximize = term});
  expect_models(least, shapes_of(theory, by_value.empty() ? std::vector<toy::Model>{} : by_value.begin()->second));
  EXPECT_EQ(greatest.optimum,
            by_value.empty() ? std::nullopt : std::optional(std::to_string(by_value.rbegin()->first)));
}

/// `check` accepts a model, and with one atom flipped it agrees with the oracle again.
void expect_checks(toy::Theory theory, const std::vector<toy::Model>& models) {
  toy::Model tried = models[models.size() / 2];
  for (int round = 0; round < 2; ++round) {
    for (int index = 0; index < static_cast<int>(theory.symbols.size()); ++index) {
      toy::Symbol& symbol = theory.symbols[index];
      for (const toy::Tuple& tuple : toy::tuples(symbol.arguments, theory.listed)) {
        const int first = toy::cell(index, tuple);
        if (round == 1 && symbol.endogenous && tried == models[models.size() / 2]) tried.atoms.flip(first);
        toy::Tuple row = tuple;
        for (row.push_back(0); symbol.result != toy::Bool && !tried.atoms[toy::cell(index, row)];) ++row.back();
        symbol.given[tuple] = symbol.result == toy::Bool ? tried.atoms[first] : row.back();
      }
      symbol.otherwise = 0;
    }
    if (round == 1 && tried == models[models.size() / 2]) return;
    const auto expected = toy::all_models(theory);
    const propter::CheckResult result = check(parse_foc(toy::text(theory)));
    EXPECT_EQ(result.is_model, round == 0 || (expected && !expected->empty())) << toy::text(theory);
    EXPECT_EQ(result.reason.empty(), result.is_model);
  }
}

bool compare_on_fixed_domain(const toy::Theory& theory) {
  const auto models = toy::all_models(theory);
  if (!models) return false;
  const propter::Program program = parse_foc(toy::text(theory));
  const auto shapes = shapes_of(theory, *models);
  expect_models(expand(program, {.limit = 0}), shapes);
  // One model takes other paths: symmetry is broken, and then nothing is folded or everything can be blamed.
  for (const bool detailed : {false, true}) {
    const propter::ExpandResult one = expand(program, {.explain = detailed, .trace = detailed});
    EXPECT_EQ(one.verdict, models->empty() ? Verdict::unsat : Verdict::sat);
    EXPECT_TRUE(one.models.empty() || shapes.contains(one.models[0].json()));
    EXPECT_TRUE(!one.exhausted || models->size() <= 1);
  }
  expect_best_models(theory, program, *models, std::nullopt);
  if (!models->empty()) expect_checks(theory, *models);
  return true;
}

bool compare_on_open_domain(const toy::Theory& theory) {
  if (!toy::text(theory).contains("New")) return false;
  const auto few = toy::all_models(theory, 1);
  const auto more = toy::all_models(theory, 2);
  if (!few || !more) return false;
  const propter::Program program = parse_foc(toy::text(theory));
  for (const std::size_t most : {1, 2}) {
    const std::vector<toy::Model>& models = most == 1 ? *few : *more;
    const auto shapes = shapes_of(theory, models);
    expect_models(expand(program, {.limit = 0, .max_new = most}), shapes);
    const propter::ExpandResult one = expand(program, {.max_new = most, .explain = true});
    EXPECT_EQ(one.verdict == Verdict::sat, !models.empty());
    EXPECT_TRUE(one.models.empty() || shapes.contains(one.models[0].json()));
    EXPECT_TRUE(one.verdict != Verdict::unsat || (more->empty() && toy::all_models(theory, 3).value_or(*more).empty()));
  }
  expect_best_models(theory, program, *more, 2);
  return true;
}

TEST(FocOracle, CausalTheoriesOnAFixedDomain) {
  for_random_theories(toy::Flavour::causal, 400, compare_on_fixed_domain);
}
TEST(FocOracle, DefinitionsAndAggregatesOnAFixedDomain) {
  for_random_theories(toy::Flavour::definitions, 400, compare_on_fixed_domain);
}
TEST(FocOracle, CausalTheoriesOnAnOpenDomain) {
  for_random_theories(toy::Flavour::causal, 150, compare_on_open_domain);
}
TEST(FocOracle, DefinitionsAndAggregatesOnAnOpenDomain) {
  for_random_theories(toy::Flavour::definitions, 100, compare_on_open_domain);
}

}  // namespace
