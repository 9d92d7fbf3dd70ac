#include "data/layout.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "data/records.hpp"

namespace propter::data {
namespace {

using Record = std::vector<std::string>;

constexpr std::size_t sampled_records = 200;
constexpr std::size_t most_title_rows = 30;

bool looks_numeric(const std::string& cell) { return parse_number(cell, DecimalMark::point).has_value(); }
std::size_t filled(const Record& record) { return record.size() - std::ranges::count(record, std::string()); }

/// The first records under one guess at the delimiter.
struct Sample {
  Sample(std::string_view text, bool whole_file, char guess, char line_end) : delimiter(guess) {
    RecordSplitter splitter(delimiter, line_end);
    while (records.size() < sampled_records && !text.empty()) {
      const std::size_t length = splitter.split(text, whole_file);
      if (length == 0) break;
      text.remove_prefix(length);
      splitter.join_brackets();
      records.emplace_back(splitter.cells().begin(), splitter.cells().end());
    }
    std::map<std::size_t, std::size_t> rows_of_width;
    for (const Record& record : records)
      if (filled(record) > 0) ++rows_of_width[record.size()];
    for (const auto& [cells, rows] : rows_of_width)
      if (rows >= regular_rows) std::tie(width, regular_rows) = std::tuple(cells, rows);
  }

  [[nodiscard]] std::size_t first_row(auto suits) const {
    return std::ranges::find_if(records, suits) - records.begin();
  }

  char delimiter;
  std::vector<Record> records;
  std::size_t width = 0;  ///< the commonest number of cells
  std::size_t regular_rows = 0;
};

/// The first of the rows that hold the most expected names.
std::optional<std::size_t> header_by_name(const Sample& sample, std::span<const std::string> expected) {
  std::vector<std::string> keys;
  for (const std::string& name : expected) keys.push_back(folded(name));
  std::ranges::sort(keys);
  std::optional<std::size_t> best;
  std::ptrdiff_t most = 0;
  for (std::size_t row = 0; !keys.empty() && row < std::min(sample.records.size(), most_title_rows); ++row) {
    const Record& record = sample.records[row];
    if (sample.width > 2 && filled(record) == 1) continue;
    const auto found =
        std::ranges::count_if(record, [&](const auto& cell) { return std::ranges::binary_search(keys, folded(cell)); });
    if (found > most) std::tie(best, most) = std::tuple(row, found);
    if (best && filled(record) + 1 >= sample.width) break;
  }
  return best;
}

std::size_t header_by_shape(const Sample& sample) {
  const std::vector<Record>& records = sample.records;
  // A title fills the first cell only. An unnamed first column, as pandas writes, leaves just that one empty.
  const std::size_t first = sample.first_row([](const Record& row) { return filled(row) > (row[0].empty() ? 0 : 1); });
  if (sample.width < 2 || first >= std::min(records.size(), most_title_rows) ||
      std::ranges::all_of(records[first], looks_numeric))
    return sample.first_row([](const Record& row) { return filled(row) > 0; });

  // A title may hold the delimiter too. Pass over it only where the header below is unmistakable.
  for (std::size_t row = first; row + 1 < std::min(records.size(), most_title_rows); ++row) {
    if (records[row].size() != sample.width || filled(records[row]) * 2 <= sample.width) continue;
    if (row == first || std::ranges::any_of(records[row], looks_numeric)) break;
    if (filled(records[row - 1]) == 0 || std::ranges::any_of(records[row + 1], looks_numeric)) return row;
    break;
  }
  return first;
}

DecimalMark decimal_mark_of(const Sample& sample, std::size_t header) {
  bool point = false;
  bool comma = false;
  for (std::size_t row = header + 1; row < sample.records.size(); ++row) {
    for (const std::string& cell : sample.records[row]) {
      const std::size_t last = cell.find_last_of(".,");
      if (last == std::string::npos || !parse_number(cell, DecimalMark::unknown)) continue;
      const bool groups_thousands = cell.find(cell[last]) != last;
      ((cell[last] == '.') != groups_thousands ? point : comma) = true;
    }
  }
  if (point != comma) return point ? DecimalMark::point : DecimalMark::comma;
  return sample.delimiter == ';' ? DecimalMark::unknown : DecimalMark::presumably_point;
}

}  // namespace

Layout find_layout(std::string_view start, bool whole_file, std::span<const std::string> expected) {
  const auto line_end = std::ranges::count(start, '\r') > 2 * std::ranges::count(start, '\n') ? '\r' : '\n';
  Layout best;
  std::tuple<bool, std::size_t> best_merit;
  // Commas come last among equals: they also turn up inside numbers and names, and the others seldom do.
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const Sample sample(start, whole_file, delimiter, line_end);
    const auto named = header_by_name(sample, expected);
    const std::size_t header = named ? *named : header_by_shape(sample);
    const bool splits = header < sample.records.size() && sample.records[header].size() > 1;
    // Where nothing splits the header, a delimiter that splits the rows would only cut decimal commas.
    const std::tuple merit(splits, splits ? sample.regular_rows * (sample.width > 1 ? 2 : 1) : 0);
    if (delimiter != '\t' && merit <= best_merit) continue;
    best = {delimiter, line_end, decimal_mark_of(sample, header), header};
    best_merit = merit;
  }
  return best;
}

}  // namespace propter::data
