#include "propter/calibration.hpp"

#include "data/reader.hpp"
#include "stats/predictions.hpp"
#include "tasks/call.hpp"

namespace propter {

Calibration calibration(std::span<const double> outputs, std::span<const std::int64_t> labels,
                        const CalibrationOptions& options, const Limits& limits) {
  return tasks::run_without_program(limits, [&](Budget& budget) {
    return stats::calibrate(stats::predictions_from(outputs, labels, options), options.bins, budget);
  });
}

Calibration calibration(const std::string& path, const std::string& label_column, const CalibrationOptions& options,
                        const Limits& limits) {
  return tasks::run_without_program(limits, [&](Budget& budget) {
    budget.enter("reading");
    const stats::Predictions predictions =
        stats::predictions_from(data::read_table(path, budget, {{label_column}}), label_column, options, budget);
    return stats::calibrate(predictions, options.bins, budget);
  });
}

}  // namespace propter
