// How well calibrated is a network?
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "propter/error.hpp"
#include "propter/limits.hpp"

namespace propter {

struct CalibrationOptions {
  std::size_t bins = 15;
  bool logits = false;  ///< the outputs still need a softmax, or a sigmoid if there is one per row
  /// The outcomes' names. In a file they are the columns to read; without them, those that hold probabilities.
  std::vector<std::string> outcomes;
};

/// The rows whose top probability is above `low` and at most `high`. An empty bin has NaN for both means.
struct ReliabilityBin {
  double low = 0;
  double high = 0;
  std::size_t count = 0;
  double confidence = 0;
  double accuracy = 0;
};

struct OutcomeCalibration {
  std::string name;
  std::size_t count = 0;  ///< of rows with this label
  double ece = 0;         ///< of this outcome's probability, over all rows
};

struct CalibrationScores {
  double accuracy = 0;
  double ece = 0;
  double brier = 0;
  double log_loss = 0;  ///< infinite if some row gives its label no chance
  std::vector<ReliabilityBin> bins;
  std::vector<OutcomeCalibration> outcomes;
};

struct Calibration {
  std::size_t rows = 0;
  CalibrationScores scores;
  /// The T within [0.01, 100] for which softmax(log p / T) has the least log loss on these rows.
  double temperature = 1;
  CalibrationScores scaled;  ///< at that temperature
  std::vector<std::string> warnings;
};

/// `outputs` is [rows, outcomes], and a label is an outcome's index. With one output per row, that is the
/// probability of the label 1.
[[nodiscard]] Calibration calibration(std::span<const double> outputs, std::span<const std::int64_t> labels,
                                      const CalibrationOptions& options = {}, const Limits& limits = {});

/// From a CSV file with a column per outcome, and one that holds the true outcome's name or index.
[[nodiscard]] Calibration calibration(const std::string& path, const std::string& label_column,
                                      const CalibrationOptions& options = {}, const Limits& limits = {});

}  // namespace propter
