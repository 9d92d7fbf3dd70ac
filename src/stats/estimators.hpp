// Plug-in, IPW and AIPW, once every row has its propensity and its two predictions.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "propter/estimate.hpp"

namespace propter::stats {

/// Each row's predicted outcome untreated, and treated.
using ArmPredictions = std::array<std::vector<double>, 2>;

struct ScoredRows {
  std::span<const double> treatment;
  std::span<const double> outcome;
  std::vector<double> propensity;
  ArmPredictions predicted;
};

/// Propensities are first brought within [clip, 1 - clip].
[[nodiscard]] Effects apply_estimators(ScoredRows rows, double clip);

}  // namespace propter::stats
