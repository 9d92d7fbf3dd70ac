// The pictures of a report, as inline SVG.
#pragma once

#include <span>

#include "propter/calibration.hpp"
#include "propter/estimate.hpp"
#include "report/graph.hpp"
#include "report/html.hpp"

namespace propter::report {

/// The range of values that a picture spans.
struct Range {
  double low = 0;
  double high = 1;
};

/// For a cell of a table: a bar from 0 to the value.
[[nodiscard]] Html bar(double value, Range range = {});
/// For a cell of a table: a dot on its interval, and a line at 0.
[[nodiscard]] Html interval_bar(double value, Range interval, Range range = {});

[[nodiscard]] Html reliability_diagram(std::string_view title, std::span<const ReliabilityBin> bins);
[[nodiscard]] Html overlap_histogram(const Overlap& overlap);

[[nodiscard]] Html graph_picture(const Graph& graph);
[[nodiscard]] Html graph_legend();

}  // namespace propter::report
