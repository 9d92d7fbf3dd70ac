#include "stats/regression.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/ids.hpp"
#include "base/parallel.hpp"

namespace propter::stats {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Rows of one fold and one arm, few enough to stay in the cache.
struct Chunk {
  std::uint32_t fold;
  bool treated;
  std::span<const std::uint32_t> rows;
  MatrixXd features;
};

namespace {

/// The normal equations of a weighted least-squares step. Only the matrix's lower half is filled.
struct Equations {
  explicit Equations(Index size) : matrix(MatrixXd::Zero(size, size)), right(VectorXd::Zero(size)) {}

  void add(const MatrixXd& weighted_features) {
    matrix.selfadjointView<Eigen::Lower>().rankUpdate(weighted_features.transpose());
  }

  /// A ridge far below the data's own precision settles what collinear covariates leave open.
  [[nodiscard]] VectorXd solve() const {
    MatrixXd settled = matrix;
    settled.diagonal().tail(matrix.rows() - 1).array() += 1e-12 * matrix.diagonal().maxCoeff();
    return settled.ldlt().solve(right);
  }

  MatrixXd matrix;
  VectorXd right;
};

/// Centres and scales a column, so that the ridge treats all alike and the normal equations lose few digits.
struct Standardiser {
  explicit Standardiser(const Column& column) {
    const Eigen::Map<const Eigen::ArrayXd> values(column.values.data(), static_cast<Index>(column.values.size()));
    mean = values.mean();
    const double deviation = std::sqrt((values - mean).square().mean());
    scale = values.minCoeff() == values.maxCoeff() ? 0 : 1 / deviation;
  }
  double mean;
  double scale;
};

}  // namespace

struct CrossFitter::Design {
  [[nodiscard]] bool trains(const Chunk& chunk, std::size_t fold) const { return folds == 1 || chunk.fold != fold; }

  /// The log-likelihood of the treatments, and the equations of a Newton step towards its maximum.
  std::pair<double, Equations> linearise(std::size_t fold, const VectorXd& coefficients) const {
    Equations equations(features);
    double likelihood = 0;
    for (const Chunk& chunk : chunks) {
      if (!trains(chunk, fold)) continue;
      budget.poll();
      const double sign = chunk.treated ? 1 : -1;
      const Eigen::ArrayXd of_own_arm = Eigen::logistic(sign * (chunk.features * coefficients).array());
      likelihood += of_own_arm.log().sum();
      equations.right.noalias() += chunk.features.transpose() * (sign * (1 - of_own_arm)).matrix();
      equations.add((of_own_arm * (1 - of_own_arm)).sqrt().matrix().asDiagonal() * chunk.features);
    }
    return {likelihood, std::move(equations)};
  }

  /// Newton's method, halving any step that overshoots. Where the covariates separate the arms there is no
  /// maximum, and it stops once the gain is negligible.
  VectorXd fit_logistic(std::size_t fold, VectorXd coefficients) const {
    double best = -HUGE_VAL;
    VectorXd step = VectorXd::Zero(features);
    for (int round = 0; round < 100; ++round) {
      const auto [likelihood, equations] = linearise(fold, coefficients + step);
      if (!(likelihood >= best)) {
        step /= 2;
        continue;
      }
      best = likelihood;
      coefficients += step;
      step = equations.solve();
      if (step.dot(equations.right) < 1e-7) return coefficients + step;
    }
    return coefficients;
  }

  Budget& budget;
  Index features;
  std::size_t folds;
  FlatLists<std::uint32_t, std::uint32_t> rows_by_group;
  std::vector<Chunk> chunks;
};

std::size_t count_features(std::span<const Column* const> covariates) {
  std::size_t features = 1;
  for (const Column* column : covariates) features += column->categories == 0 ? 1 : column->categories - 1;
  return features;
}

CrossFitter::CrossFitter(std::span<const Column* const> covariates, std::span<const double> treatment,
                         std::span<const std::uint32_t> fold, Budget& budget)
    : design_(new Design{budget, static_cast<Index>(count_features(covariates)), *std::ranges::max_element(fold) + 1}) {
  Design& design = *design_;
  budget.reserve(fold.size() * design.features * sizeof(double));
  design.rows_by_group = FlatLists<std::uint32_t, std::uint32_t>::grouped(2 * design.folds, [&](auto emit) {
    for (std::uint32_t row = 0; row < fold.size(); ++row) emit(2 * fold[row] + (treatment[row] == 1 ? 1 : 0), row);
  });
  constexpr std::size_t chunk_rows = 1024;
  for (const std::uint32_t group : design.rows_by_group.ids()) {
    const std::span<const std::uint32_t> rows = design.rows_by_group[group];
    for (std::size_t first = 0; first < rows.size(); first += chunk_rows)
      design.chunks.push_back(
          {group / 2, group % 2 == 1, rows.subspan(first, std::min(chunk_rows, rows.size() - first))});
  }
  std::vector<Standardiser> standard;
  for (const Column* column : covariates) standard.emplace_back(*column);

  parallel_for(design.chunks.size(), budget, [&](std::size_t index, unsigned) {
    Chunk& chunk = design.chunks[index];
    chunk.features.setZero(static_cast<Index>(chunk.rows.size()), design.features);
    chunk.features.col(0).setOnes();
    Index feature = 1;
    for (std::size_t c = 0; c < covariates.size(); ++c) {
      const Column& column = *covariates[c];
      for (Index i = 0; i < chunk.features.rows(); ++i) {
        const double value = column.values[chunk.rows[i]];
        if (column.categories == 0) {
          chunk.features(i, feature) = (value - standard[c].mean) * standard[c].scale;
        } else if (value > 0) {
          chunk.features(i, feature + static_cast<Index>(value) - 1) = 1;
        }
      }
      feature += static_cast<Index>(count_features(covariates.subspan(c, 1))) - 1;
    }
  });
}

CrossFitter::~CrossFitter() = default;

std::array<std::vector<double>, 2> CrossFitter::outcomes(std::span<const double> outcome) const {
  const Design& design = *design_;
  std::array predicted{std::vector<double>(outcome.size()), std::vector<double>(outcome.size())};
  parallel_for(2, design.budget, [&](std::size_t arm, unsigned) {
    std::vector<Equations> of_fold(design.folds, Equations(design.features));
    for (const Chunk& chunk : design.chunks) {
      if (chunk.treated != (arm == 1)) continue;
      design.budget.poll();
      VectorXd observed(chunk.features.rows());
      for (Index i = 0; i < observed.size(); ++i) observed[i] = outcome[chunk.rows[i]];
      of_fold[chunk.fold].add(chunk.features);
      of_fold[chunk.fold].right.noalias() += chunk.features.transpose() * observed;
    }
    std::vector<VectorXd> coefficients;
    for (std::size_t fold = 0; fold < design.folds; ++fold) {
      design.budget.poll();
      Equations training(design.features);
      for (std::size_t other = 0; other < design.folds; ++other) {
        if (other == fold && design.folds > 1) continue;
        training.matrix += of_fold[other].matrix;
        training.right += of_fold[other].right;
      }
      coefficients.push_back(training.solve());
    }
    for (const Chunk& chunk : design.chunks) {
      const VectorXd fitted = chunk.features * coefficients[chunk.fold];
      for (Index i = 0; i < fitted.size(); ++i) predicted[arm][chunk.rows[i]] = fitted[i];
    }
  });
  return predicted;
}

std::vector<double> CrossFitter::propensities() const {
  const Design& design = *design_;
  std::vector<double> propensity(design.rows_by_group.items().size());
  parallel_for(design.folds, design.budget, [&](std::size_t fold, unsigned) {
    const VectorXd coefficients = design.fit_logistic(fold, VectorXd::Zero(design.features));
    for (const Chunk& chunk : design.chunks) {
      if (chunk.fold != fold) continue;
      const Eigen::ArrayXd fitted = Eigen::logistic((chunk.features * coefficients).array());
      for (Index i = 0; i < fitted.size(); ++i) propensity[chunk.rows[i]] = fitted[i];
    }
  });
  return propensity;
}

}  // namespace propter::stats
