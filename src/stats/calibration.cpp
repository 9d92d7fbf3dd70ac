#include "stats/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"

namespace propter::stats {
namespace {

constexpr double least_temperature = 0.01;
constexpr double greatest_temperature = 100;
constexpr std::size_t most_bins = 10000;

/// Stated probabilities against what happened, in bins of equal width.
class Reliability {
 public:
  explicit Reliability(std::size_t bins) : sums_(bins) {}

  void add(double probability, bool happened) {
    const auto bins = static_cast<double>(sums_.size());
    // The allowance keeps a probability that is written as a bin's upper edge in that bin.
    Sum& sum = sums_[static_cast<std::size_t>(std::clamp(probability * bins - 1e-9, 0.0, bins - 1))];
    ++sum.count;
    sum.stated += probability;
    sum.happened += happened ? 1 : 0;
  }

  [[nodiscard]] double error(std::size_t rows) const {
    double gap = 0;
    for (const Sum& sum : sums_) gap += std::abs(sum.happened - sum.stated);
    return gap / rows;
  }

  [[nodiscard]] std::vector<ReliabilityBin> bins() const {
    std::vector<ReliabilityBin> result;
    result.reserve(sums_.size());
    for (const Sum& sum : sums_) {
      const auto index = static_cast<double>(result.size());
      result.push_back({index / sums_.size(), (index + 1) / sums_.size(), sum.count, sum.stated / sum.count,
                        sum.happened / sum.count});
    }
    return result;
  }

 private:
  struct Sum {
    std::size_t count = 0;
    double stated = 0;
    double happened = 0;
  };
  std::vector<Sum> sums_;
};

/// Sets `scaled` to softmax(sharpness * logarithms), and returns the logarithm of its entry for `label`.
double rescale(const Predictions& predictions, std::size_t row, double sharpness, std::span<double> scaled) {
  const auto logarithms = std::span(predictions.logarithms).subspan(row * scaled.size(), scaled.size());
  const double top = *std::ranges::max_element(logarithms);
  double total = 0;
  for (std::size_t j = 0; j < scaled.size(); ++j) total += scaled[j] = std::exp(sharpness * (logarithms[j] - top));
  for (double& probability : scaled) probability /= total;
  return sharpness * (logarithms[predictions.labels[row]] - top) - std::log(total);
}

CalibrationScores score(const Predictions& predictions, double temperature, std::size_t bins, Budget& budget) {
  const std::size_t rows = predictions.labels.size();
  const std::size_t width = predictions.outcomes.size();
  CalibrationScores scores;
  for (const std::string& name : predictions.outcomes) scores.outcomes.push_back({name});
  Reliability of_top(bins);
  std::vector<Reliability> of_outcome(width, Reliability(bins));
  std::vector<double> p(width);
  for (std::size_t row = 0; row < rows; ++row) {
    budget.poll();
    const std::size_t label = predictions.labels[row];
    if (temperature == 1) {
      std::copy_n(&predictions.probabilities[row * width], width, p.begin());
      scores.log_loss -= predictions.logarithms[row * width + label];
    } else {
      scores.log_loss -= rescale(predictions, row, 1 / temperature, p);
    }
    const std::size_t top = std::ranges::max_element(p) - p.begin();
    of_top.add(p[top], top == label);
    scores.accuracy += top == label ? 1 : 0;
    ++scores.outcomes[label].count;
    for (std::size_t j = 0; j < width; ++j) {
      of_outcome[j].add(p[j], j == label);
      scores.brier += std::pow(p[j] - (j == label ? 1 : 0), 2);
    }
  }
  scores.accuracy /= rows;
  scores.brier /= rows;
  scores.log_loss /= rows;
  scores.ece = of_top.error(rows);
  scores.bins = of_top.bins();
  for (std::size_t j = 0; j < width; ++j) scores.outcomes[j].ece = of_outcome[j].error(rows);
  return scores;
}

bool rules_out_its_label(const Predictions& predictions, std::size_t row) {
  return std::isinf(predictions.logarithms[row * predictions.outcomes.size() + predictions.labels[row]]);
}

/// The first two derivatives of the total log loss with respect to 1 / T.
std::pair<double, double> loss_derivatives(const Predictions& predictions, double sharpness, Budget& budget) {
  const std::size_t width = predictions.outcomes.size();
  std::vector<double> p(width);
  double slope = 0;
  double curvature = 0;
  for (std::size_t row = 0; row < predictions.labels.size(); ++row) {
    budget.poll();
    if (rules_out_its_label(predictions, row)) continue;
    rescale(predictions, row, sharpness, p);
    const double* logarithms = &predictions.logarithms[row * width];
    double mean = 0;
    double square = 0;
    for (std::size_t j = 0; j < width; ++j) {
      if (p[j] == 0) continue;
      const double lead = logarithms[j] - logarithms[predictions.labels[row]];
      mean += p[j] * lead;
      square += p[j] * lead * lead;
    }
    slope += mean;
    curvature += square - mean * mean;
  }
  return {slope, curvature};
}

/// The loss is convex in 1 / T: Newton's method, with bisection wherever it would leave the bracket.
double fit_temperature(const Predictions& predictions, Budget& budget) {
  double low = 1 / greatest_temperature;
  double high = 1 / least_temperature;
  const double slope_at_low = loss_derivatives(predictions, low, budget).first;
  if (slope_at_low >= 0) return slope_at_low == 0 ? 1 : greatest_temperature;
  if (loss_derivatives(predictions, high, budget).first <= 0) return least_temperature;
  double sharpness = 1;
  for (int round = 0; round < 100; ++round) {
    const auto [slope, curvature] = loss_derivatives(predictions, sharpness, budget);
    (slope < 0 ? low : high) = sharpness;
    const double newton = sharpness - slope / curvature;
    if (std::abs(newton - sharpness) < 1e-9 * sharpness) return 1 / newton;
    sharpness = newton > low && newton < high ? newton : std::sqrt(low * high);
  }
  return 1 / sharpness;
}

}  // namespace

Calibration calibrate(const Predictions& predictions, std::size_t bins, Budget& budget) {
  if (bins == 0 || bins > most_bins)
    throw Error(Failure::usage, "UsageError", formatted("the number of bins must be from 1 to {}", most_bins));
  budget.enter("calibrating");
  Calibration result;
  result.rows = predictions.labels.size();
  result.scores = score(predictions, 1, bins, budget);
  result.temperature = fit_temperature(predictions, budget);
  result.scaled = score(predictions, result.temperature, bins, budget);

  std::size_t ruled_out = 0;
  for (std::size_t row = 0; row < result.rows; ++row) ruled_out += rules_out_its_label(predictions, row) ? 1 : 0;
  if (ruled_out > 0)
    result.warnings.push_back(
        formatted("the label has probability 0 in {} of the rows, so the log loss is infinite at any temperature; the "
                  "temperature is fitted on the other rows",
                  ruled_out));
  if (result.temperature == least_temperature)
    result.warnings.emplace_back("these rows hold too few mistakes to fit a temperature: lower is always better");
  if (result.temperature == greatest_temperature)
    result.warnings.emplace_back("the outputs do no better than chance at any temperature; check the labels' order");
  return result;
}

}  // namespace propter::stats
