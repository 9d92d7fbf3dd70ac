#include "propter/estimate.hpp"

#include <algorithm>

#include "stats/design.hpp"
#include "tasks/arm_predictor.hpp"

namespace propter {
namespace {

using Arms = std::optional<tasks::ArmPredictor>;

/// `read(wanted, arms, budget)` returns the frame, and shows each row to the predictor if there is one.
template <class Read>
Effects estimate_from(const data::Header& header, const Design& design, const std::optional<Predictor>& predictor,
                      const Limits& limits, Read read) {
  const std::vector<stats::WantedColumn> wanted = stats::wanted_columns(design, header);
  const auto finish = [&](Arms& arms, Budget& budget) {
    budget.enter("reading");
    const stats::Frame frame = read(wanted, arms, budget);
    return stats::estimate_effects(frame, design, arms ? std::optional(arms->finish()) : std::nullopt, budget);
  };
  if (!predictor)
    return tasks::run_without_program(limits, [&](Budget& budget) {
      Arms without;
      return finish(without, budget);
    });
  if (!design.predictions.empty())
    throw Error(Failure::usage, "UsageError", "predictions come from columns or from a program, not from both");
  return tasks::run(predictor->program, limits, [&](tasks::Call& call) {
    Arms arms(std::in_place, call, *predictor, design, header);
    return finish(arms, call.budget);
  });
}

}  // namespace

Effects estimate(const std::string& csv_path, const Design& design, const std::optional<Predictor>& predictor,
                 const Limits& limits) {
  data::Reader reader(csv_path, {{design.treatment, design.outcome}});
  return estimate_from(reader.header(), design, predictor, limits, [&](const auto& wanted, Arms& arms, Budget& budget) {
    return stats::read_frame(reader, wanted, budget, [&](const data::Table& block) {
      if (arms) arms->predict(block);
    });
  });
}

Effects estimate(std::span<const DataColumn> columns, const Design& design, const std::optional<Predictor>& predictor,
                 const Limits& limits) {
  const data::Header header = stats::header_of(columns);
  return estimate_from(header, design, predictor, limits, [&](const auto& wanted, Arms& arms, Budget&) {
    stats::Frame frame = stats::copy_frame(columns, wanted);
    std::vector<std::span<const double>> numbers;
    for (const DataColumn& column : columns) numbers.push_back(column.values);
    constexpr std::size_t block_rows = 4096;
    for (std::size_t first = 0; arms && first < frame.rows(); first += block_rows)
      arms->predict({header, numbers, first, std::min(first + block_rows, frame.rows())});
    return frame;
  });
}

}  // namespace propter
