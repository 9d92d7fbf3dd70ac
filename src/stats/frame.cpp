#include "stats/frame.hpp"

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/format.hpp"

namespace propter::stats {
namespace {

/// An outcome or a covariate may say yes or no, too.
double number_in(const data::Table& block, std::size_t row, std::size_t column) {
  const std::string_view text = block.text(row, column);
  if (const auto value = data::parse_number(text, block.header().decimal_mark)) return *value;
  if (const auto truth = data::parse_truth(text)) return *truth ? 1 : 0;
  return block.number(row, column);
}

/// Yes, TRUE and 1 are one category. A lone F or T is more likely to be an initial.
std::optional<std::string> category_of(std::string_view text) {
  const bool numeric = data::parse_number(text, data::DecimalMark::point).has_value();
  if (const auto truth = data::parse_truth(text); truth && (numeric || text.size() > 1)) return *truth ? "1" : "0";
  return numeric ? std::nullopt : std::optional(data::folded(text));
}

/// Turns blocks of rows into a frame. The first row shows which columns hold categories.
class FrameBuilder {
 public:
  FrameBuilder(const data::Table& first_block, std::span<const WantedColumn> wanted) : frame{first_block.header()} {
    for (const std::string& name : frame.header.names) frame.columns.push_back({name});
    for (const WantedColumn& column : wanted) {
      const std::string_view first = first_block.text(0, column.index);
      if (column.kind == ColumnKind::number_or_category && !data::is_missing(first) &&
          !data::parse_number(first, data::DecimalMark::point)) {
        categorical_.push_back({column.index, {}});
      } else {
        numeric_.push_back(column);
      }
    }
  }

  /// Safe on several threads.
  void convert(const data::Table& block, std::vector<double>& numbers) const {
    numbers.resize(numeric_.size() * block.rows());
    for (std::size_t row = 0; row < block.rows(); ++row) {
      for (std::size_t i = 0; i < numeric_.size(); ++i) {
        const auto [column, kind] = numeric_[i];
        numbers[i * block.rows() + row] =
            kind == ColumnKind::binary ? static_cast<double>(block.truth(row, column)) : number_in(block, row, column);
      }
    }
  }

  void append(const data::Table& block, std::span<const double> numbers) {
    for (std::size_t i = 0; i < numeric_.size(); ++i) {
      const auto part = numbers.subspan(i * block.rows(), block.rows());
      std::vector<double>& values = frame.columns[numeric_[i].index].values;
      values.append_range(part);
    }
    for (std::size_t row = 0; row < block.rows(); ++row) {
      frame.lines.push_back(block.line(row));
      for (Categories& categories : categorical_) append_category(block, row, categories);
    }
  }

  Frame frame;

 private:
  struct Categories {
    std::size_t column;
    std::unordered_map<std::string, std::size_t> by_spelling;
    std::unordered_map<std::string, std::size_t> by_folded_name;
  };

  void append_category(const data::Table& block, std::size_t row, Categories& categories) {
    Column& column = frame.columns[categories.column];
    const std::string_view text = block.text(row, categories.column);
    const auto [entry, fresh] = categories.by_spelling.try_emplace(std::string(text));
    if (fresh) {
      if (data::is_missing(text)) std::ignore = block.number(row, categories.column);
      const auto category = category_of(text);
      if (!category)
        throw block.error(row, categories.column,
                          formatted("{} is a number, but row {} holds text", text, frame.lines.front()),
                          "a column holds either numbers or the names of categories");
      entry->second = categories.by_folded_name.try_emplace(*category, column.categories).first->second;
      column.categories = categories.by_folded_name.size();
    }
    column.values.push_back(static_cast<double>(entry->second));
  }

  std::vector<WantedColumn> numeric_;
  std::vector<Categories> categorical_;
};

}  // namespace

Error Frame::error(std::size_t row, const Column& column, std::string_view problem, std::string help) const {
  return header.error_on(lines[row], formatted("row {}, column {}: {}", lines[row], column.name, problem),
                         std::move(help));
}

data::Header header_of(std::span<const DataColumn> columns) {
  data::Header header;
  for (const DataColumn& column : columns) header.names.push_back(column.name);
  return header;
}

Frame copy_frame(std::span<const DataColumn> columns, std::span<const WantedColumn> wanted) {
  Frame frame{header_of(columns)};
  for (const DataColumn& column : columns) {
    if (column.values.size() != columns[0].values.size())
      throw frame.header.error(formatted("column {} has {} rows, but column {} has {}", column.name,
                                         column.values.size(), columns[0].name, columns[0].values.size()));
    frame.columns.push_back({column.name});
    frame.lines.resize(column.values.size());
  }
  std::iota(frame.lines.begin(), frame.lines.end(), 0);
  for (const auto [index, kind] : wanted) {
    Column& column = frame.columns[index];
    column.values.assign(columns[index].values.begin(), columns[index].values.end());
    for (std::size_t row = 0; row < frame.rows(); ++row) {
      const double value = column.values[row];
      if (std::isnan(value)) throw frame.error(row, column, "the value is missing", "fill it in, or remove the row");
      if (std::isinf(value)) throw frame.error(row, column, "the value is infinite");
      if (kind == ColumnKind::binary && value != 0 && value != 1)
        throw frame.error(row, column, formatted("{} is not a binary value", value), "write 1 or 0");
    }
  }
  return frame;
}

Frame read_frame(data::Reader& reader, std::span<const WantedColumn> wanted, Budget& budget,
                 const std::function<void(const data::Table&)>& visit) {
  data::Table first;
  if (!reader.next(first)) throw reader.header().error("there are no rows below the header");
  FrameBuilder builder(first, wanted);
  std::vector<std::pair<const data::Table*, std::vector<double>>> converted(budget.threads());
  const auto convert = [&](const data::Table& block, unsigned worker) {
    converted[worker].first = &block;
    builder.convert(block, converted[worker].second);
  };
  const auto append = [&](unsigned worker) {
    builder.append(*converted[worker].first, converted[worker].second);
    if (visit) visit(*converted[worker].first);
  };
  convert(first, 0);
  append(0);
  data::for_each_block(reader, budget, convert, append);
  return std::move(builder.frame);
}

}  // namespace propter::stats
