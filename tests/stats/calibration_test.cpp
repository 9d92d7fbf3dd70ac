#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "stats/predictions.hpp"

namespace propter::stats {
namespace {

Calibration calibration_of(const std::vector<double>& outputs, const std::vector<std::int64_t>& labels,
                           const CalibrationOptions& options = {}) {
  Budget budget;
  return calibrate(predictions_from(outputs, labels, options), options.bins, budget);
}

TEST(Calibration, FollowsTheFormulasOnFourRows) {
  const CalibrationScores scores = calibration_of({0.9, 0.1, 0.8, 0.2, 0.4, 0.6, 0.3, 0.7}, {0, 1, 1, 1}, {5}).scores;
  EXPECT_DOUBLE_EQ(scores.accuracy, 0.75);
  // 0.6 is alone in (0.4, 0.6], 0.7 and 0.8 share (0.6, 0.8], and 0.9 is alone in (0.8, 1].
  EXPECT_NEAR(scores.ece, (0.4 + 0.5 + 0.1) / 4, 1e-12);
  EXPECT_EQ(scores.bins[3].count, 2);
  EXPECT_NEAR(scores.bins[3].confidence, 0.75, 1e-12);
  EXPECT_NEAR(scores.outcomes[0].ece, (0.7 + 0.8 + 0.1) / 4, 1e-12);
  EXPECT_NEAR(scores.brier, 2 * (0.01 + 0.64 + 0.16 + 0.09) / 4, 1e-12);
  EXPECT_NEAR(scores.log_loss, -std::log(0.9 * 0.2 * 0.6 * 0.7) / 4, 1e-12);
  EXPECT_NEAR(calibration_of({0.1, 0.2, 0.6, 0.7}, {0, 1, 1, 1}, {5}).scores.brier, scores.brier, 1e-12);
}

TEST(Calibration, RecoversTheTemperature) {
  for (const double temperature : {0.3, 1.0, 2.5}) {
    std::mt19937_64 random(3);
    std::vector<double> logits;
    std::vector<std::int64_t> labels;
    for (int row = 0; row < 20000; ++row) {
      std::vector<double> odds;
      for (int j = 0; j < 4; ++j) {
        const double logit = std::normal_distribution<double>(0, 2)(random);
        odds.push_back(std::exp(logit));
        logits.push_back(logit * temperature + 900);
      }
      labels.push_back(std::discrete_distribution<int>(odds.begin(), odds.end())(random));
    }
    const Calibration result = calibration_of(logits, labels, {.logits = true});
    EXPECT_NEAR(result.temperature / temperature, 1, 0.03);
    EXPECT_LT(result.scaled.ece, 0.015);
    EXPECT_LE(result.scaled.log_loss, result.scores.log_loss);
    EXPECT_EQ(result.scaled.accuracy, result.scores.accuracy);
  }
}

TEST(Calibration, SaysWhenNoTemperatureFits) {
  EXPECT_EQ(calibration_of({0.9, 0.2}, {1, 0}).warnings.size(), 1);
  const Calibration ruled_out = calibration_of({1, 0.8, 0.8, 0.8, 0.8}, {0, 1, 1, 1, 0});
  EXPECT_TRUE(std::isinf(ruled_out.scores.log_loss));
  EXPECT_NEAR(ruled_out.temperature, std::log(4) / std::log(3), 1e-9);
  EXPECT_EQ(ruled_out.warnings.size(), 1);
}

TEST(Calibration, RefusesWhatIsNoDistribution) {
  EXPECT_THROW(calibration_of({2, -1}, {0}), Error);
  EXPECT_THROW(calibration_of({0.5, 0.4}, {0}), Error);
  EXPECT_THROW(calibration_of({NAN, 0.5}, {0}), Error);
  EXPECT_THROW(calibration_of({0.5, 0.5}, {2}), Error);
}

}  // namespace
}  // namespace propter::stats
