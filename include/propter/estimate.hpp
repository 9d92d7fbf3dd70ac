// Population means and the average treatment effect: plug-in, IPW and AIPW.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "propter/program.hpp"

namespace propter {

/// Which column plays which part.
struct Design {
  std::string treatment;
  std::string outcome;
  /// The chance of treatment, as a number or a column. Without it, it is cross-fitted from the covariates.
  std::variant<std::monostate, double, std::string> propensity;
  /// Two columns: the predicted outcome untreated and treated. Without them or a `Predictor`, each arm's outcome is
  /// cross-fitted from the covariates.
  std::vector<std::string> predictions;
  std::vector<std::string> covariates;

  std::size_t folds = 5;    ///< 1 fits on all rows
  std::string fold_column;  ///< if given, rows with equal values in it form the folds
  std::uint64_t seed = 0;   ///< of the random folds
  double clip = 0.01;       ///< propensities that vary are kept within [clip, 1 - clip]
};

/// Predicts each row's outcome as the probability of the one query, with `force` forced false and true. The rows
/// set choices and evidence as they do for a batch.
struct Predictor {
  Program program;
  Question question;
  std::string force;
};

struct Estimate {
  double estimate = 0;
  double standard_error = 0;
  double low = 0;  ///< of the 95% interval
  double high = 0;
};

struct Effect {
  Estimate ate;
  Estimate mean_treated;
  Estimate mean_control;
};

/// How far the two arms cover the same kinds of row.
struct Overlap {
  double least_propensity = 0;  ///< before clipping
  double greatest_propensity = 0;
  std::size_t clipped_rows = 0;
  /// The number of equally weighted rows that each arm's weighted rows are worth.
  double effective_treated = 0;
  double effective_control = 0;
  bool poor = false;
  /// Counts of rows by propensity, in equal steps from 0 to 1.
  std::vector<std::size_t> treated_histogram;
  std::vector<std::size_t> control_histogram;
};

struct Effects {
  std::size_t rows = 0;
  std::size_t treated_rows = 0;
  Effect aipw;
  Effect ipw;
  /// Needs predictions or covariates. Its standard errors leave out the error in the predictions.
  std::optional<Effect> plug_in;
  Overlap overlap;
  std::vector<std::string> warnings;
};

struct DataColumn {
  std::string name;
  std::span<const double> values;
};

/// Both refuse a design in which a row's outcome could reach its own prediction.
[[nodiscard]] Effects estimate(const std::string& csv_path, const Design& design,
                               const std::optional<Predictor>& predictor = {}, const Limits& limits = {});
[[nodiscard]] Effects estimate(std::span<const DataColumn> columns, const Design& design,
                               const std::optional<Predictor>& predictor = {}, const Limits& limits = {});

}  // namespace propter
