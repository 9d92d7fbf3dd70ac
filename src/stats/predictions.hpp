// Checks labelled network outputs, from an array or a table, and turns them into probabilities.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "data/table.hpp"
#include "stats/calibration.hpp"

namespace propter::stats {

[[nodiscard]] Predictions predictions_from(std::span<const double> outputs, std::span<const std::int64_t> labels,
                                           const CalibrationOptions& options);
[[nodiscard]] Predictions predictions_from(const data::Table& table, const std::string& label_column,
                                           const CalibrationOptions& options, Budget& budget);

}  // namespace propter::stats
