// Cross-fitted regressions: each row is predicted by a model that was fitted on the other folds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "stats/frame.hpp"

namespace propter::stats {

inline constexpr std::size_t max_features = 1000;

class CrossFitter {
 public:
  /// `fold` numbers each row's fold from 0. With a single fold, the models are fitted on all rows. The rows outside
  /// any one fold must hold both arms.
  CrossFitter(std::span<const Column* const> covariates, std::span<const double> treatment,
              std::span<const std::uint32_t> fold, Budget& budget);
  ~CrossFitter();

  /// By least squares in each arm: the outcome untreated, and treated.
  [[nodiscard]] std::array<std::vector<double>, 2> outcomes(std::span<const double> outcome) const;
  /// By logistic regression.
  [[nodiscard]] std::vector<double> propensities() const;

 private:
  struct Design;
  std::unique_ptr<Design> design_;
};

/// The intercept, each number, and each category but the first of its column.
[[nodiscard]] std::size_t count_features(std::span<const Column* const> covariates);

}  // namespace propter::stats
