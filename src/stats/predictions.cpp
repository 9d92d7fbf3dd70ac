#include "stats/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "base/format.hpp"

namespace propter::stats {
namespace {

/// Float32 outputs, and those saved with few digits, miss a sum of 1.
constexpr double sum_tolerance = 1e-3;

std::vector<std::string> binary_outcomes() { return {"false", "true"}; }

/// Appends a row's probabilities, or says why the outputs are none.
std::optional<std::string> append_row(Predictions& into, std::span<const double> outputs, bool logits) {
  const std::size_t first = into.probabilities.size();
  const bool binary = outputs.size() == 1;
  for (std::size_t j = 0; j < outputs.size(); ++j) {
    if (logits ? std::isfinite(outputs[j]) : outputs[j] >= 0 && outputs[j] <= 1 + (binary ? 0 : sum_tolerance))
      continue;
    return formatted("the output {} for {} is not a {}", outputs[j], into.outcomes[binary ? 1 : j],
                     logits ? "finite number" : "probability");
  }
  if (binary) into.probabilities.push_back(logits ? 0 : 1 - outputs[0]);
  into.probabilities.append_range(outputs);
  const auto row = std::span(into.probabilities).subspan(first);
  if (logits) {
    const double top = *std::ranges::max_element(row);
    double total = 0;
    for (const double logit : row) total += std::exp(logit - top);
    for (double& value : row) value = std::exp(into.logarithms.emplace_back(value - top - std::log(total)));
    return std::nullopt;
  }
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  if (std::abs(total - 1) > sum_tolerance + 1e-12) return formatted("the outputs add up to {:.6g}, not to 1", total);
  for (double& probability : row) into.logarithms.push_back(std::log(probability /= total));
  return std::nullopt;
}

/// `cube` for the columns cube, shape(img,cube) and p_cube.
std::string short_name(std::string_view column) {
  if (column.ends_with(')')) column.remove_suffix(1);
  const std::size_t cut = column.find_last_of("(,_");
  return data::folded(cut == std::string_view::npos ? column : column.substr(cut + 1));
}

/// The distinct labels, and the first row of each.
struct Labels {
  Labels(const data::Table& table, std::size_t column) {
    std::unordered_map<std::string_view, std::uint32_t> seen;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const auto [entry, fresh] = seen.try_emplace(table.text(row, column), seen.size());
      if (fresh) first_rows.push_back(row);
      of_row.push_back(entry->second);
    }
  }
  std::vector<std::size_t> first_rows;
  std::vector<std::uint32_t> of_row;
};

/// Those that hold numbers, less identifiers. A bad cell further down is then an error, and drops no column.
std::vector<std::size_t> guess_outcome_columns(const data::Table& table, std::size_t label, bool logits) {
  std::vector<std::size_t> columns;
  const std::size_t sampled = std::min<std::size_t>(table.rows(), 100);
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string name = data::folded(table.header().names[column]);
    if (column == label || name.empty() || name == "input" || name == "id" || name == "index" || name == "row")
      continue;
    bool numeric = false;
    bool whole = true;
    bool beyond_one = false;
    for (std::size_t row = 0; row < sampled; ++row) {
      const auto value = data::parse_number(table.text(row, column), table.header().decimal_mark);
      if (!value) continue;
      numeric = true;
      whole = whole && *value == std::floor(*value);
      beyond_one = beyond_one || *value > 1;
    }
    if (numeric && (logits || !whole || !beyond_one)) columns.push_back(column);
  }
  return columns;
}

/// Labels are the outcomes' names, or else all of them are indices.
std::vector<std::uint32_t> outcome_of_each(const Labels& labels, const data::Table& table, std::size_t column,
                                           const std::vector<std::string>& outcomes) {
  std::unordered_map<std::string, std::uint32_t> by_name;
  for (std::uint32_t j = 0; j < outcomes.size(); ++j) {
    const auto [entry, fresh] = by_name.try_emplace(short_name(outcomes[j]), j);
    if (!fresh) entry->second = outcomes.size();
  }
  for (std::uint32_t j = 0; j < outcomes.size(); ++j) by_name[data::folded(outcomes[j])] = j;
  const auto named = [&](std::size_t row) -> std::size_t {
    const std::string_view text = table.text(row, column);
    if (const auto exact = std::ranges::find(outcomes, text); exact != outcomes.end()) return exact - outcomes.begin();
    const auto number = data::parse_number(text, table.header().decimal_mark);
    const auto entry = by_name.find(number ? formatted("{}", *number) : data::folded(text));
    return entry == by_name.end() ? outcomes.size() : entry->second;
  };
  const bool names =
      std::ranges::any_of(labels.first_rows, [&](std::size_t row) { return named(row) < outcomes.size(); });

  std::vector<std::uint32_t> result;
  for (const std::size_t row : labels.first_rows) {
    const std::string_view text = table.text(row, column);
    const double index = names ? named(row) : data::parse_number(text, table.header().decimal_mark).value_or(-1);
    if (index < 0 || index >= outcomes.size() || index != std::floor(index))
      throw table.error(row, column, text.empty() ? "the label is missing" : formatted("{} is not an outcome", text),
                        formatted("a label is the name of an outcome's column, such as {}, or its index from 0 to {}",
                                  outcomes.front(), outcomes.size() - 1));
    result.push_back(static_cast<std::uint32_t>(index));
  }
  return result;
}

}  // namespace

Predictions predictions_from(std::span<const double> outputs, std::span<const std::int64_t> labels,
                             const CalibrationOptions& options) {
  const auto error = [](const std::string& message) { return Error(Failure::input, "DataError", message); };
  if (labels.empty() || outputs.empty() || outputs.size() % labels.size() != 0)
    throw error(formatted("{} outputs do not make a row for each of {} labels", outputs.size(), labels.size()));
  const std::size_t width = outputs.size() / labels.size();
  Predictions result{width == 1 ? binary_outcomes() : options.outcomes};
  if (result.outcomes.empty())
    for (std::size_t j = 0; j < width; ++j) result.outcomes.push_back(std::to_string(j));
  if (width > 1 && result.outcomes.size() != width)
    throw error(formatted("{} outcomes are named, but a row has {} outputs", result.outcomes.size(), width));
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] < 0 || static_cast<std::size_t>(labels[row]) >= result.outcomes.size())
      throw error(formatted("row {}: the label {} is not from 0 to {}", row, labels[row], result.outcomes.size() - 1));
    result.labels.push_back(static_cast<std::uint32_t>(labels[row]));
    if (const auto problem = append_row(result, outputs.subspan(row * width, width), options.logits))
      throw error(formatted("row {}: {}", row, *problem));
  }
  return result;
}

Predictions predictions_from(const data::Table& table, const std::string& label_column,
                             const CalibrationOptions& options, Budget& budget) {
  const data::Header& header = table.header();
  const std::size_t label = header.require(label_column);
  if (table.rows() == 0) throw header.error("there are no rows below the header");
  std::vector<std::size_t> columns;
  columns.reserve(options.outcomes.size());
  for (const std::string& name : options.outcomes) columns.push_back(header.require(name));
  if (columns.empty()) columns = guess_outcome_columns(table, label, options.logits);
  if (columns.empty()) throw header.error("no column holds probabilities", "the file needs a column per outcome");

  Predictions result;
  if (columns.size() == 1) {
    result.outcomes = binary_outcomes();
    for (std::size_t row = 0; row < table.rows(); ++row) result.labels.push_back(table.truth(row, label) ? 1 : 0);
  } else {
    for (const std::size_t column : columns) result.outcomes.push_back(header.names[column]);
    const Labels labels(table, label);
    const std::vector<std::uint32_t> outcome = outcome_of_each(labels, table, label, result.outcomes);
    for (const std::uint32_t distinct : labels.of_row) result.labels.push_back(outcome[distinct]);
  }
  std::vector<double> outputs(columns.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    budget.poll();
    for (std::size_t j = 0; j < columns.size(); ++j) outputs[j] = table.number(row, columns[j]);
    if (const auto problem = append_row(result, outputs, options.logits))
      throw table.row_error(row, *problem,
                            "give --logits if the outputs are logits, or name the outcomes' columns with --outcomes");
  }
  return result;
}

}  // namespace propter::stats
