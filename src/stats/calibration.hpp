// Calibration scores and temperature scaling (Guo et al., "On calibration of modern neural networks", 2017).
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "propter/calibration.hpp"

namespace propter::stats {

/// A network's outputs on labelled rows.
struct Predictions {
  std::vector<std::string> outcomes;
  std::vector<double> probabilities;  ///< [rows, outcomes]
  std::vector<double> logarithms;     ///< of those; from logits they stay finite where a probability underflows
  std::vector<std::uint32_t> labels;
};

[[nodiscard]] Calibration calibrate(const Predictions& predictions, std::size_t bins, Budget& budget);

}  // namespace propter::stats
