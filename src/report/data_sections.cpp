#include <algorithm>

#include "report/pictures.hpp"
#include "report/sections.hpp"

namespace propter::report {
namespace {

Html describe_estimates(std::string_view title, const Effects& effects, Estimate Effect::* quantity) {
  std::vector<std::pair<const char*, Estimate>> estimates{{"AIPW", effects.aipw.*quantity},
                                                          {"IPW", effects.ipw.*quantity}};
  if (effects.plug_in) estimates.emplace_back("plug-in", *effects.plug_in.*quantity);
  Range range{0, 0};
  for (const auto& [name, found] : estimates)
    range = {std::min(range.low, found.low), std::max(range.high, found.high)};
  Html rows;
  for (const auto& [name, found] : estimates)
    rows += row(name, figure(found.estimate), figure(found.standard_error),
                formatted("{} to {}", figure(found.low), figure(found.high)),
                interval_bar(found.estimate, {found.low, found.high}, range));
  return section(title, table({"method", "estimate", "standard error", "95% interval", ""}, rows));
}

}  // namespace

Html describe(const Calibration& calibration) {
  Html scores;
  for (const auto& [name, score] : {std::pair("accuracy", &CalibrationScores::accuracy),
                                    {"ECE", &CalibrationScores::ece},
                                    {"Brier", &CalibrationScores::brier},
                                    {"log loss", &CalibrationScores::log_loss}})
    scores += row(name, figure(calibration.scores.*score), figure(calibration.scaled.*score));
  const std::string scaled = "at temperature " + figure(calibration.temperature);
  Html diagrams = reliability_diagram("as given", calibration.scores.bins);
  diagrams += reliability_diagram(scaled, calibration.scaled.bins);
  diagrams +=
      remark("A calibrated network's dots lie on the diagonal. Grey columns show each bin's share of the rows.");

  const auto& outcomes = calibration.scores.outcomes;
  const Range range{0, std::ranges::max(outcomes, {}, &OutcomeCalibration::ece).ece};
  Html rows;
  for (const OutcomeCalibration& outcome : outcomes)
    rows += row(outcome.name, outcome.count, figure(outcome.ece), bar(outcome.ece, range));

  Html all = warnings(calibration.warnings);
  all += section(formatted("Scores on {} rows", calibration.rows), table({"", "as given", scaled}, scores));
  all += section("Reliability", diagrams);
  return all += section("Each outcome", table({"outcome", "rows", "ECE", ""}, rows));
}

Html describe(const Effects& effects) {
  Html all = remark(formatted(
      "{} rows, of which {} are treated. The vertical line in each picture is 0.{}", effects.rows, effects.treated_rows,
      effects.plug_in ? " The plug-in's intervals leave out the error in the predictions." : ""));
  all += warnings(effects.warnings);
  all += describe_estimates("Average treatment effect", effects, &Effect::ate);
  all += describe_estimates("Mean if all are treated", effects, &Effect::mean_treated);
  all += describe_estimates("Mean if none is treated", effects, &Effect::mean_control);
  if (effects.overlap.least_propensity < effects.overlap.greatest_propensity)
    all += section("Overlap", overlap_histogram(effects.overlap));
  return all;
}

}  // namespace propter::report
