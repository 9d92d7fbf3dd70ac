#include "compile/tables/plan.hpp"

#include <algorithm>
#include <cmath>

namespace propter::compile {
namespace {

constexpr double most_log_pairs = 900;

/// Beyond their truth values: the ways in which that many atoms on a cycle commonly follow from each other.
double log_lane_states(std::uint32_t lanes) { return lanes == 0 ? 0 : 0.62 * lanes * std::log2(lanes + 1.0); }

}  // namespace

double variable_width(const Column& column) { return column.total.cycle_uses > 0 ? 2.5 : column.log_values; }

Work Plan::work(std::size_t first, double exponent) const {
  constexpr Work per_join = 100;
  Work total = 0;
  for (const Step& step : std::span(steps).subspan(first)) total += per_join + std::exp2(exponent * step.log_pairs);
  return total;
}

PlanSketch::PlanSketch(const Leaves& leaves) : leaves_(leaves) {
  log_rows_.reserve(2 * leaves.tables.size());
  for (const Table& table : leaves.tables) log_rows_.push_back(std::log2(std::max<double>(table.rows(), 1)));
}

std::span<const Slot> PlanSketch::slots(std::uint32_t table) const {
  if (table < leaves_.tables.size()) return leaves_.tables[LeafId{table}].layout.slots;
  return results_[table - leaves_.tables.size()];
}

double PlanSketch::log_pairs(std::uint32_t left, std::uint32_t right) const {
  double matched = 0;
  merge_slots(slots(left), slots(right), [&](const Slot& one, const Slot& other) {
    if (one.value != absent && other.value != absent) matched += leaves_.columns[one.variable].log_values;
  });
  return std::max({log_rows_[left] + log_rows_[right] - matched, log_rows_[left], log_rows_[right]});
}

std::uint32_t PlanSketch::join(std::uint32_t left, std::uint32_t right) {
  const double pairs = log_pairs(left, right);
  std::vector<Slot> result;
  result.reserve(slots(left).size() + slots(right).size());
  double states = 0;
  std::uint32_t all_lanes = 0;
  std::uint32_t kept_lanes = 0;
  merge_slots(slots(left), slots(right), [&](const Slot& one, const Slot& other) {
    const Column& column = leaves_.columns[one.variable];
    const JoinedSlot joined(one, other, column);
    all_lanes += joined.on_cycle ? 1 : 0;
    if (!joined.stays) return;
    const auto field = [](bool present) { return present ? 0 : absent; };
    result.push_back({one.variable, joined.mentions, field(joined.keeps_value), field(joined.keeps_derived),
                      field(joined.keeps_lane)});
    kept_lanes += joined.keeps_lane ? 1 : 0;
    const bool both = joined.keeps_value && joined.keeps_derived;
    states += both                   ? std::log2(2.0 * column.values - 1)
              : joined.keeps_derived ? std::max(column.log_values, 1.0)
                                     : column.log_values;
  });
  if (result.size() > most_slots) throw OutOfReach();
  const double penalty = all_lanes > most_lanes ? 4.0 * all_lanes : 0;
  plan.steps.push_back({left, right, std::min(pairs + penalty, most_log_pairs)});
  plan.planning_work += 10 + static_cast<double>(result.size());
  log_rows_.push_back(std::min(pairs, states + log_lane_states(kept_lanes)));
  if (log_rows_.back() > widest_) {
    widest_ = log_rows_.back();
    plan.widest.clear();
    for (const Slot& slot : result) plan.widest.push_back(slot.variable);
  }
  for (const std::uint32_t used : {left, right})
    if (used >= leaves_.tables.size()) results_[used - leaves_.tables.size()] = std::vector<Slot>();
  results_.push_back(std::move(result));
  return static_cast<std::uint32_t>(log_rows_.size() - 1);
}

}  // namespace propter::compile
