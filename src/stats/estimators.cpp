#include "stats/estimators.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/normal.hpp"

namespace propter::stats {
namespace {

constexpr std::size_t histogram_steps = 20;
/// An arm whose weighted rows are worth less than this share of its rows rests on a few of them.
constexpr double least_effective_share = 0.25;

Estimate mean_of(std::size_t rows, auto score) {
  double mean = 0;
  for (std::size_t row = 0; row < rows; ++row) mean += score(row);
  mean /= rows;
  double squares = 0;
  for (std::size_t row = 0; row < rows; ++row) squares += std::pow(score(row) - mean, 2);
  const double error = std::sqrt(squares / (rows - 1) / rows);
  return {mean, error, mean - normal_95 * error, mean + normal_95 * error};
}

/// `score(row, arm)` averages to the mean outcome if everyone were in that arm.
Effect effect_of(std::size_t rows, auto score) {
  return {mean_of(rows, [&](std::size_t row) { return score(row, 1) - score(row, 0); }),
          mean_of(rows, [&](std::size_t row) { return score(row, 1); }),
          mean_of(rows, [&](std::size_t row) { return score(row, 0); })};
}

/// 1 / P(arm) for a row in that arm, and otherwise 0.
double inverse_weight(const ScoredRows& rows, std::size_t row, int arm) {
  if (rows.treatment[row] != arm) return 0;
  return 1 / (arm == 1 ? rows.propensity[row] : 1 - rows.propensity[row]);
}

double effective_rows(const ScoredRows& rows, int arm) {
  double sum = 0;
  double squares = 0;
  for (std::size_t row = 0; row < rows.outcome.size(); ++row) {
    const double weight = inverse_weight(rows, row, arm);
    sum += weight;
    squares += weight * weight;
  }
  return sum * sum / squares;
}

Overlap clip_propensities(ScoredRows& rows, double clip) {
  const auto [least, greatest] = std::ranges::minmax(rows.propensity);
  Overlap overlap{least, greatest};
  overlap.treated_histogram.resize(histogram_steps);
  overlap.control_histogram.resize(histogram_steps);
  for (std::size_t row = 0; row < rows.propensity.size(); ++row) {
    double& propensity = rows.propensity[row];
    auto& histogram = rows.treatment[row] == 1 ? overlap.treated_histogram : overlap.control_histogram;
    ++histogram[std::min(static_cast<std::size_t>(propensity * histogram_steps), histogram_steps - 1)];
    overlap.clipped_rows += propensity < clip || propensity > 1 - clip ? 1 : 0;
    propensity = std::clamp(propensity, clip, 1 - clip);
  }
  overlap.effective_treated = effective_rows(rows, 1);
  overlap.effective_control = effective_rows(rows, 0);
  return overlap;
}

void judge_overlap(Effects& effects, double clip) {
  Overlap& overlap = effects.overlap;
  if (overlap.clipped_rows > 0)
    effects.warnings.push_back(
        formatted("poor overlap: in {} of {} rows the propensity was clipped to [{:g}, {:g}]; for rows like those the "
                  "data say little about one of the arms",
                  overlap.clipped_rows, effects.rows, clip, 1 - clip));
  const auto judge_arm = [&](const char* name, double effective, std::size_t count) {
    if (effective < least_effective_share * count)
      effects.warnings.push_back(
          formatted("poor overlap: once weighted, the {} {} rows are worth only {:.0f}", count, name, effective));
  };
  judge_arm("treated", overlap.effective_treated, effects.treated_rows);
  judge_arm("control", overlap.effective_control, effects.rows - effects.treated_rows);
  overlap.poor = !effects.warnings.empty();
}

}  // namespace

Effects apply_estimators(ScoredRows rows, double clip) {
  Effects effects;
  effects.rows = rows.outcome.size();
  effects.treated_rows = std::ranges::count(rows.treatment, 1.0);
  effects.overlap = clip_propensities(rows, clip);
  judge_overlap(effects, clip);
  effects.plug_in = effect_of(effects.rows, [&](std::size_t row, int arm) { return rows.predicted[arm][row]; });
  effects.ipw = effect_of(effects.rows,
                          [&](std::size_t row, int arm) { return inverse_weight(rows, row, arm) * rows.outcome[row]; });
  effects.aipw = effect_of(effects.rows, [&](std::size_t row, int arm) {
    const double predicted = rows.predicted[arm][row];
    return predicted + inverse_weight(rows, row, arm) * (rows.outcome[row] - predicted);
  });
  return effects;
}

}  // namespace propter::stats
