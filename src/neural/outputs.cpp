#include "neural/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"

namespace propter::neural {
namespace {

std::optional<std::string> check_probabilities(std::span<const double> row, bool is_fact) {
  for (const double value : row)
    if (value < 0 || value > 1 + row_tolerance) return formatted("include {:.6g}, which is not a probability", value);
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  if (is_fact || std::abs(total - 1) <= row_tolerance * (1 + 1e-9)) return std::nullopt;
  return formatted("sum to {:.6g}, not to 1", total);
}

void apply_softmax(std::span<double> row, double temperature) {
  const double largest = *std::ranges::max_element(row);
  for (double& value : row) value = std::exp((value - largest) / temperature);
}

}  // namespace

std::optional<std::string> to_probabilities(std::span<double> row, bool is_fact, const Binding& binding) {
  if (std::ranges::any_of(row, [](double value) { return std::isnan(value); })) return "include NaN";
  if (!(binding.temperature > 0) || std::isinf(binding.temperature))
    return formatted("cannot take the temperature {}, which must be positive", binding.temperature);
  if (!binding.logits) {
    if (auto problem = check_probabilities(row, is_fact)) return problem;
  } else if (!is_fact && std::isinf(*std::ranges::max_element(row))) {
    return "are infinite";
  }

  const bool calibrated = binding.logits || binding.temperature != 1;
  if (is_fact) {
    if (!binding.logits) row[0] = std::min(row[0], 1.0);
    if (!calibrated) return std::nullopt;
    const double logit = binding.logits ? row[0] : std::log(row[0]) - std::log1p(-row[0]);
    row[0] = 1 / (1 + std::exp(-logit / binding.temperature));
    return std::nullopt;
  }
  if (calibrated) {
    if (!binding.logits)
      for (double& value : row) value = std::log(value);
    apply_softmax(row, binding.temperature);
  }
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& value : row) value /= total;
  return std::nullopt;
}

std::string logits_help(std::string_view network, const Binding& binding) {
  return binding.logits || !(binding.temperature > 0)
             ? ""
             : formatted("if the outputs are logits, pass --logits {} (in Python, logits=True)", network);
}

}  // namespace propter::neural
