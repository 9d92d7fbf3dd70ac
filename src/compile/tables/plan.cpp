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

Sketch::Sketch(const Table& table)
    : slots(table.layout.slots), log_rows(std::log2(static_cast<double>(std::max<std::size_t>(table.rows(), 1)))) {}

void Sketch::join(const Sketch& left, const Sketch& right, const Columns& columns) {
  slots.clear();
  double matched = 0;
  double states = 0;
  std::uint32_t all_lanes = 0;
  std::uint32_t kept_lanes = 0;
  merge_slots(left.slots, right.slots, [&](const Slot& one, const Slot& other) {
    const Column& column = columns[one.variable];
    const JoinedSlot joined(one, other, column);
    if (one.value != absent && other.value != absent) matched += column.log_values;
    all_lanes += joined.on_cycle ? 1 : 0;
    if (!joined.stays) return;
    const auto field = [](bool present) { return present ? 0 : absent; };
    slots.push_back({one.variable, joined.mentions, field(joined.keeps_value), field(joined.keeps_derived),
                     field(joined.keeps_lane)});
    kept_lanes += joined.keeps_lane ? 1 : 0;
    // A guess with its partial derivation has 2n - 1 states, which is half as many again for a Boolean.
    states += !joined.keeps_derived ? column.log_values
              : joined.keeps_value  ? column.log_values + 0.6
                                    : std::max(column.log_values, 1.0);
  });
  const double joining = std::max(left.log_rows + right.log_rows - matched, 0.0);
  const double penalty = all_lanes > most_lanes ? 4.0 * all_lanes : 0;
  log_pairs = std::min(std::max({joining, left.log_rows, right.log_rows}) + penalty, most_log_pairs);
  log_rows = std::min({joining, states + log_lane_states(kept_lanes), most_log_pairs});
}

PlanSketch::PlanSketch(const Leaves& leaves) : columns_(leaves.columns) {
  tables_.reserve(2 * leaves.tables.size());
  for (const Table& table : leaves.tables) tables_.emplace_back(table);
}

double PlanSketch::log_pairs(std::uint32_t left, std::uint32_t right) {
  trial_.join(tables_[left], tables_[right], columns_);
  return trial_.log_pairs;
}

std::uint32_t PlanSketch::join(std::uint32_t left, std::uint32_t right) {
  plan.steps.push_back({left, right, log_pairs(left, right)});
  if (trial_.slots.size() > most_slots) throw OutOfReach();
  plan.planning_work += 10 + static_cast<double>(trial_.slots.size());
  if (trial_.log_rows > widest_) {
    widest_ = trial_.log_rows;
    plan.widest.clear();
    for (const Slot& slot : trial_.slots) plan.widest.push_back(slot.variable);
  }
  tables_.push_back(std::exchange(trial_, std::move(tables_[left])));
  tables_[right] = {};
  return static_cast<std::uint32_t>(tables_.size() - 1);
}

}  // namespace propter::compile
