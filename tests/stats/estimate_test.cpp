#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <map>
#include <random>

#include "stats/design.hpp"

namespace propter::stats {
namespace {

using Data = std::map<std::string, std::vector<double>>;

Effects effects_of(const Data& data, const Design& design) {
  std::vector<DataColumn> columns;
  for (const auto& [name, values] : data) columns.push_back({name, values});
  Budget budget;
  return estimate_effects(copy_frame(columns, wanted_columns(design, header_of(columns))), design, {}, budget);
}

std::string refusal(const Data& data, const Design& design) {
  try {
    std::ignore = effects_of(data, design);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

/// x raises both the chance of treatment and the outcome. The effect is 2.
Data confounded(std::size_t rows, double confounding) {
  std::mt19937_64 random(7);
  std::normal_distribution<double> normal;
  Data data;
  for (std::size_t row = 0; row < rows; ++row) {
    const double x = normal(random);
    const bool treated = std::bernoulli_distribution(1 / (1 + std::exp(-confounding * x)))(random);
    data["x"].push_back(1e6 + 1e3 * x);
    data["twice_x"].push_back(2 * x);
    data["constant"].push_back(0.1);
    data["a"].push_back(treated);
    data["y"].push_back(2 * treated + 3 * x + normal(random));
  }
  return data;
}

TEST(Estimate, FollowsTheFormulasOnFourRows) {
  const Data data{{"a", {1, 1, 0, 0}},
                  {"y", {5, 3, 2, 0}},
                  {"p", {0.5, 0.25, 0.5, 0.75}},
                  {"m0", {1, 1, 1, 1}},
                  {"m1", {4, 4, 2, 2}}};
  const Effects effects = effects_of(data, {"a", "y", "p", {"m0", "m1"}});
  EXPECT_DOUBLE_EQ(effects.plug_in.value_or(Effect{}).ate.estimate, 2);
  EXPECT_DOUBLE_EQ(effects.ipw.mean_treated.estimate, (10 + 12) / 4.0);
  EXPECT_DOUBLE_EQ(effects.ipw.mean_control.estimate, 1);
  // The scores are 6, 0, 2, 2 treated and 1, 1, 3, -3 untreated, so their differences are 5, -1, -1, 5.
  EXPECT_DOUBLE_EQ(effects.aipw.mean_treated.estimate, 2.5);
  EXPECT_DOUBLE_EQ(effects.aipw.ate.estimate, 2);
  EXPECT_DOUBLE_EQ(effects.aipw.ate.standard_error, std::sqrt(36.0 / 3 / 4));
  EXPECT_NEAR(effects.aipw.ate.high, 2 + 1.96 * std::sqrt(3), 1e-3);
}

TEST(Estimate, AipwRemovesTheBiasOfAnOverconfidentSensor) {
  constexpr int trials = 1000;
  constexpr double chance[2][2] = {{0.1, 0.15}, {0.3, 0.9}};  // of the outcome, by state and arm
  constexpr double truth = 0.7 * 0.05 + 0.3 * 0.6;
  std::mt19937_64 random(1);
  const auto coin = [&](double p) { return std::bernoulli_distribution(p)(random); };
  int covered = 0;
  double aipw_bias = 0;
  double plug_in_bias = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> a, y, m0, m1;
    for (int row = 0; row < 2000; ++row) {
      const bool state = coin(0.3);
      const double belief = state != coin(0.25) ? 0.99 : 0.01;
      const bool treated = coin(0.5);
      a.push_back(treated);
      y.push_back(coin(chance[state][treated]));
      m0.push_back(std::lerp(chance[0][0], chance[1][0], belief));
      m1.push_back(std::lerp(chance[0][1], chance[1][1], belief));
    }
    const Effects effects = effects_of({{"a", a}, {"y", y}, {"m0", m0}, {"m1", m1}}, {"a", "y", 0.5, {"m0", "m1"}});
    covered += effects.aipw.ate.low <= truth && truth <= effects.aipw.ate.high;
    aipw_bias += (effects.aipw.ate.estimate - truth) / trials;
    plug_in_bias += (effects.plug_in.value_or(Effect{}).ate.estimate - truth) / trials;
  }
  std::printf("coverage %.1f%%, bias of AIPW %.5f and of the plug-in %.5f\n", 100.0 * covered / trials, aipw_bias,
              plug_in_bias);
  EXPECT_GE(covered, 930);
  EXPECT_LE(covered, 970);
  EXPECT_LT(std::abs(aipw_bias), std::abs(plug_in_bias) / 10);
}

TEST(Estimate, CrossFittingUndoesConfoundingWhateverTheUnits) {
  const Data data = confounded(20000, 1);
  const Effects effects = effects_of(data, {.treatment = "a", .outcome = "y", .covariates = {"x"}});
  EXPECT_NEAR(effects.aipw.ate.estimate, 2, 0.06);
  EXPECT_NEAR(effects.ipw.ate.estimate, 2, 0.25);
  EXPECT_FALSE(effects.overlap.poor);
  const Effects collinear =
      effects_of(data, {.treatment = "a", .outcome = "y", .covariates = {"twice_x", "constant", "x"}});
  EXPECT_NEAR(collinear.aipw.ate.estimate, effects.aipw.ate.estimate, 1e-8);
}

TEST(Estimate, ARowNeverSeesItsOwnFold) {
  // Each fold is predicted by the other's arm means: 10 and 20 for the first, 1 and 2 for the second.
  const Data data{{"a", {0, 1, 0, 1, 0, 1}}, {"y", {1, 2, 10, 20, 10, 20}}, {"f", {7, 7, 3, 3, 3, 3}}};
  const Effects effects = effects_of(data, {.treatment = "a", .outcome = "y", .propensity = 0.25, .fold_column = "f"});
  EXPECT_NEAR(effects.aipw.mean_treated.estimate, (2 * 20 + 4 * 2 + 4 * (-18 + 18 + 18)) / 6.0, 1e-9);
  EXPECT_FALSE(effects.plug_in);
}

TEST(Estimate, ReportsPoorOverlap) {
  for (const double confounding : {5.0, 1e9}) {
    const Effects effects =
        effects_of(confounded(2000, confounding), {.treatment = "a", .outcome = "y", .covariates = {"x"}});
    EXPECT_TRUE(effects.overlap.poor);
    EXPECT_GT(effects.overlap.clipped_rows, 500);
    EXPECT_TRUE(std::isfinite(effects.aipw.ate.standard_error));
  }
}

TEST(Estimate, RefusesLeaksAndBadRows) {
  Data data = confounded(100, 1);
  for (const double y : data["y"]) data["cents"].push_back(100 * y + 5);
  data["p"].assign(100, 0.5);
  data["p"][41] = 0;
  data["gap"].assign(100, 1);
  data["gap"][7] = NAN;
  const std::pair<Design, const char*> cases[] = {
      {{"a", "y", 0.5, {"x", "y"}}, "the outcome y is also a prediction"},
      {{"a", "y", 0.5, {}, {"x", "Y"}}, "the outcome Y is also a covariate"},
      {{"a", "y", {}, {}, {"cents"}}, "column cents is a copy of the outcome y"},
      {{"a", "y", "p"}, "row 41, column p: the propensity is 0"},
      {{"a", "gap", 0.5}, "row 7, column gap: the value is missing"},
      {{"p", "y", 0.5}, "row 0, column p: 0.5 is not a binary value"},
      {{"a", "y", 1.0}, "the propensity must be above 0 and below 1"},
      {{"a", "y"}, "the chance of treatment is unknown"},
  };
  for (const auto& [design, start] : cases) EXPECT_EQ(refusal(data, design).substr(0, std::strlen(start)), start);
}

}  // namespace
}  // namespace propter::stats
