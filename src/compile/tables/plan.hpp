// The order in which to join the leaves, with an estimate of what each join costs.
#pragma once

#include <cstdint>
#include <vector>

#include "compile/tables/leaves.hpp"

namespace propter::compile {

struct Plan {
  /// Operands below the number of leaves are leaves; the others count the steps' results.
  struct Step {
    std::uint32_t left;
    std::uint32_t right;
    double log_pairs;  ///< base 2; as if every combination of values occurred, which is often far from so
  };
  std::vector<Step> steps;
  std::vector<VariableId> widest;
  Work planning_work = 0;

  /// The pairs from step `first` on, if tables are as sparse as `exponent` says.
  [[nodiscard]] Work work(std::size_t first = 0, double exponent = 1) const;
};

/// A table's scope and estimated size, without its rows. Fields only say whether they are `absent`.
struct Sketch {
  Sketch() = default;
  explicit Sketch(const Table& table);
  /// Becomes the join of two others.
  void join(const Sketch& left, const Sketch& right, const Columns& columns);

  std::vector<Slot> slots;
  double log_rows = 0;
  double log_pairs = 0;  ///< of the join that makes it
};

/// Builds a plan join by join.
class PlanSketch {
 public:
  explicit PlanSketch(const Leaves& leaves);

  [[nodiscard]] std::span<const Slot> slots(std::uint32_t table) const { return tables_[table].slots; }
  [[nodiscard]] double log_rows(std::uint32_t table) const { return tables_[table].log_rows; }
  [[nodiscard]] double log_pairs(std::uint32_t left, std::uint32_t right);
  std::uint32_t join(std::uint32_t left, std::uint32_t right);

  Plan plan;

 private:
  const Columns& columns_;
  std::vector<Sketch> tables_;
  Sketch trial_;
  double widest_ = -1;
};

/// Eliminates the variables by weighted min-fill, guessing the values that are needed early. Seed 0 is plain
/// min-fill; the others vary it.
[[nodiscard]] Plan plan_tree(const Leaves& leaves, std::uint32_t seed, Budget& budget);

/// Improves a tree plan by local changes, for about `effort`.
[[nodiscard]] Plan refine_tree(const Leaves& leaves, const Plan& plan, std::uint32_t seed, Work effort, Budget& budget);

/// The first seeds are different heuristics; the later ones vary them.
inline constexpr std::uint32_t plain_sweeps = 6;
/// Past this many variables at once, a plan is `OutOfReach`: even sketching it would take quadratic time.
inline constexpr std::size_t most_slots = 2048;

/// Sweeps from causes to effects, guessing nothing outside cycles. Each step joins the next leaf on its right.
[[nodiscard]] Plan plan_sweep(const Leaves& leaves, std::uint32_t seed, Budget& budget);

/// The bits that a variable adds to a table that holds it.
[[nodiscard]] double variable_width(const Column& column);

}  // namespace propter::compile
