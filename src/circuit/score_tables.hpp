// A sum of tables over a few decisions each, maximised by eliminating the decisions one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"

namespace propter::circuit {

/// A value for each decision.
using Plan = std::vector<std::uint32_t>;

struct ScoreTable {
  std::vector<std::uint32_t> scope;  ///< ascending; the first changes fastest
  std::vector<double> scores;
};

/// The decisions, as far as tables need to know them.
class DecisionSpace {
 public:
  explicit DecisionSpace(std::vector<std::uint32_t> value_counts)
      : value_counts_(std::move(value_counts)), scratch_(value_counts_.size()) {}

  [[nodiscard]] std::size_t size() const { return value_counts_.size(); }
  [[nodiscard]] std::uint32_t values(std::uint32_t decision) const { return value_counts_[decision]; }
  /// A double, since it may be astronomical.
  [[nodiscard]] double rows(std::span<const std::uint32_t> scope) const;
  /// Writes one row's values into the plan.
  void decode(std::span<const std::uint32_t> scope, std::size_t row, Plan& plan) const;
  [[nodiscard]] double score(const ScoreTable& table, const Plan& plan) const;

  /// Sets the decision to the value that is best for these tables, the last of equals, and returns their sum.
  double choose(std::uint32_t decision, std::span<const ScoreTable> tables, Plan& plan) const;
  /// The sum of the tables at the decision's best value, over the rest of their scopes.
  [[nodiscard]] ScoreTable maximise_out(std::uint32_t decision, std::span<const ScoreTable> tables);

 private:
  std::vector<std::uint32_t> value_counts_;
  Plan scratch_;
};

/// Eliminates each decision that is not `kept` and that needs no large table.
class Elimination {
 public:
  Elimination(DecisionSpace& space, std::vector<ScoreTable> tables, const std::vector<bool>& kept, Budget& budget);

  /// Gives the eliminated decisions their best values, given those of the others.
  void complete(Plan& plan) const;

  std::vector<std::uint32_t> remaining_decisions;
  std::vector<ScoreTable> remaining_tables;

 private:
  struct Bucket {
    std::uint32_t decision;
    std::vector<ScoreTable> tables;
  };
  DecisionSpace& space_;
  std::vector<Bucket> buckets_;
};

}  // namespace propter::circuit
