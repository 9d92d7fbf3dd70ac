// From a design and its columns to effects: checks, folds, and whatever has to be fitted.
#pragma once

#include <optional>
#include <vector>

#include "stats/estimators.hpp"
#include "stats/frame.hpp"

namespace propter::stats {

/// In fewer rows, two columns may match by chance.
inline constexpr std::size_t rows_to_tell_a_copy = 30;

/// The columns to read. Throws if the design is incomplete, or gives one column two parts that must stay apart.
[[nodiscard]] std::vector<WantedColumn> wanted_columns(const Design& design, const data::Header& header);

/// `predicted`, if given, takes the place of the design's own predictions.
[[nodiscard]] Effects estimate_effects(const Frame& frame, const Design& design,
                                       std::optional<ArmPredictions> predicted, Budget& budget);

/// For a design in which the outcome can reach its own prediction.
[[nodiscard]] Error leak_error(const std::string& message);

}  // namespace propter::stats
