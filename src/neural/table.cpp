// A network whose outputs were saved in a CSV file.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/format.hpp"
#include "data/reader.hpp"
#include "neural/network.hpp"
#include "neural/terms.hpp"

namespace propter {
namespace neural {
namespace {

std::string call_key(std::span<const std::string> terms) {
  std::string key;
  for (const std::string& term : terms) key.append(term_key(term)).push_back('\n');
  return key;
}

class TableNetwork final : public Network {
 public:
  TableNetwork(const std::string& path, Budget& budget)
      : table_(data::read_table(path, budget, {.expected = {"input"}})), input_(table_.header().require("input")) {
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      budget.poll();
      const auto [entry, added] = rows_.try_emplace(call_key(split_terms(table_.text(row, input_))), row);
      if (!added && !same_cells(entry->second, row))
        throw table_.row_error(row, formatted("{} already has other outputs, in row {}", table_.text(row, input_),
                                              table_.line(entry->second)));
    }
  }

  [[nodiscard]] Reads reads() const override { return Reads::terms_and_outcomes; }

  [[nodiscard]] std::optional<std::vector<CallTerms>> listed_calls() const override {
    std::vector<CallTerms> calls;
    for (std::size_t row = 0; row < table_.rows(); ++row)
      for (std::string& term : calls.emplace_back(split_terms(table_.text(row, input_)))) term = as_term(term);
    return calls;
  }

  [[nodiscard]] Tensor run(const Calls& calls, Budget& /*budget*/) const override {
    const std::vector<std::size_t> columns = columns_for(calls.outcomes);
    Tensor result{{calls.terms.size(), columns.size()}, {}};
    for (std::size_t call = 0; call < calls.terms.size(); ++call) {
      const auto row = rows_.find(call_key(calls.terms[call]));
      if (row == rows_.end()) throw CallError(call, formatted("{} has no row for this input", table_.header().file));
      try {
        for (const std::size_t column : columns) result.values.push_back(table_.number(row->second, column));
      } catch (const Error& error) {
        throw CallError(call, formatted("{}, {}", table_.header().file, error.what()), error.help);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] bool same_cells(std::size_t row, std::size_t other) const {
    for (std::size_t column = input_ + 1; column < table_.columns(); ++column)
      if (table_.text(row, column) != table_.text(other, column)) return false;
    return true;
  }

  /// Columns of text, such as a label or a remark, are not outputs.
  [[nodiscard]] bool holds_outputs(std::size_t column) const {
    const auto is_number = [&](std::size_t row) {
      return data::parse_number(table_.text(row, column), data::DecimalMark::point).has_value();
    };
    for (std::size_t row = 0; row < table_.rows(); ++row)
      if (is_number(row) || data::folded(table_.text(row, column)) == "nan") return true;
    return false;
  }

  /// Empty unless each outcome ends the name of its own column.
  [[nodiscard]] std::vector<std::size_t> columns_by_ending(std::span<const std::string> outcomes) const {
    std::vector<std::size_t> columns;
    for (const std::string& outcome : outcomes) {
      const auto column = table_.header().find_ending(term_key(outcome));
      if (!column || std::ranges::count(columns, *column) > 0) return {};
      columns.push_back(*column);
    }
    return columns;
  }

  /// By name, by the ends of the names, or else by position. Surplus columns are kept for the runner to report.
  [[nodiscard]] std::vector<std::size_t> columns_for(std::span<const std::string> outcomes) const {
    const data::Header& header = table_.header();
    std::vector<std::size_t> columns;
    const std::string* missing = nullptr;
    for (const std::string& outcome : outcomes) {
      const auto column = header.find(term_key(outcome));
      if (column && !std::ranges::contains(columns, *column))
        columns.push_back(*column);
      else
        missing = &outcome;
    }
    if (missing != nullptr && !columns.empty())
      throw CallError(0, formatted("{} has no column for the outcome {}", header.file, *missing));
    if (columns.empty()) columns = columns_by_ending(outcomes);
    std::vector<bool> named(table_.columns());
    for (const std::size_t column : columns) named[column] = true;
    for (std::size_t column = input_ + 1; column < table_.columns(); ++column)
      if (!named[column] && holds_outputs(column)) columns.push_back(column);
    return columns;
  }

  data::Table table_;
  std::size_t input_;
  boost::unordered_flat_map<std::string, std::size_t> rows_;
};

}  // namespace
}  // namespace neural

Network table_network(const std::string& path, const Limits& limits) {
  Budget budget(limits);
  return std::make_shared<neural::TableNetwork>(path, budget);
}

}  // namespace propter
