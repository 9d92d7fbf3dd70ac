// What a report says about each kind of result.
#pragma once

#include "propter/report.hpp"
#include "report/graph.hpp"
#include "report/html.hpp"

namespace propter::report {

[[nodiscard]] Html describe(const std::vector<Answer>& answers);
[[nodiscard]] Html describe(const Sensitivity& sensitivity);
[[nodiscard]] Html describe(const Attribution& attribution);
[[nodiscard]] Html describe(const Graph& graph);

[[nodiscard]] Html describe(const Calibration& calibration);
[[nodiscard]] Html describe(const Effects& effects);

}  // namespace propter::report
