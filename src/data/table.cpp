#include "data/table.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/unicode.hpp"

namespace propter::data {
namespace {

std::string abridged(std::string_view text) {
  const std::string_view start = first_characters(text, 60);
  return formatted("{}{}", start, start.size() < text.size() ? "..." : "");
}

}  // namespace

std::optional<std::size_t> Header::find(std::string_view name) const {
  const auto only = [&](auto matches) -> std::optional<std::size_t> {
    const auto first = std::ranges::find_if(names, matches);
    if (first == names.end()) return std::nullopt;
    if (const auto second = std::find_if(first + 1, names.end(), matches); second != names.end())
      throw error(formatted("columns {} and {} are both called {}", first - names.begin() + 1,
                            second - names.begin() + 1, name),
                  "rename one of them");
    return first - names.begin();
  };
  if (const auto exact = only([&](const std::string& other) { return other == name; })) return exact;
  const std::string key = folded(name);
  return only([&](const std::string& other) { return folded(other) == key; });
}

std::optional<std::size_t> Header::find_ending(std::string_view name) const {
  constexpr std::string_view joints = "(,_ .:=[";
  const std::string key = folded(name);
  const auto ends_in_name = [&](std::string_view column) {
    if (column.ends_with(')') || column.ends_with(']')) column.remove_suffix(1);
    for (std::size_t at = column.find_first_of(joints); at < column.size(); at = column.find_first_of(joints, at + 1))
      if (folded(column.substr(at + 1)) == key) return true;
    return false;
  };
  if (std::ranges::count_if(names, ends_in_name) != 1) return std::nullopt;
  return std::ranges::find_if(names, ends_in_name) - names.begin();
}

std::size_t Header::require(std::string_view name) const {
  if (const auto column = find(name)) return *column;
  constexpr std::size_t most_listed = 30;
  std::string listed;
  for (std::size_t i = 0; i < std::min(names.size(), most_listed); ++i) listed += (i ? ", " : "") + abridged(names[i]);
  throw error(formatted("there is no column {}", name),
              formatted("the columns are {}{}", listed, names.size() > most_listed ? ", ..." : ""));
}

Error Header::error(const std::string& message, std::string help) const {
  return error_on(line, message, std::move(help));
}

Error Header::error_on(std::size_t row_line, const std::string& message, std::string help) const {
  const auto place = file.empty() ? std::nullopt : std::optional(Place{file, row_line});
  return {Failure::input, "DataError", message, place, std::move(help)};
}

Table::Table(Header header, std::span<const std::span<const double>> numbers, std::size_t first, std::size_t end)
    : header_(std::make_shared<const Header>(std::move(header))), columns_(numbers.size()) {
  for (std::size_t row = first; row < end; ++row) {
    lines_.push_back(row);
    for (const std::span<const double> column : numbers) {
      const std::size_t begin = bytes_.size();
      append_number(bytes_, column[row]);
      cells_.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(bytes_.size() - begin)});
    }
  }
}

double Table::number(std::size_t row, std::size_t column) const {
  if (const auto value = parse_number(text(row, column), header_->decimal_mark)) return *value;
  refuse_ambiguous_number(row, column);
  throw not_a("a number", row, column, {});
}

bool Table::truth(std::size_t row, std::size_t column) const {
  if (const auto value = parse_truth(text(row, column))) return *value;
  throw not_a("a binary value", row, column, "write 1 or 0, true or false, or yes or no");
}

std::optional<std::string> Table::plain_number(std::size_t row, std::size_t column) const {
  const std::string_view cell = text(row, column);
  const auto value = parse_number(cell, header_->decimal_mark);
  if (!value) {
    refuse_ambiguous_number(row, column);
    return std::nullopt;
  }
  // Keep the digits where only the marks differ: a double would lose those of a long identifier.
  const char mark = header_->decimal_mark == DecimalMark::comma ? ',' : '.';
  std::string plain;
  for (const char byte : cell) {
    if (byte == mark) plain += '.';
    if ((byte >= '0' && byte <= '9') || byte == '-' || byte == 'e' || byte == 'E') plain += byte;
  }
  return parse_number(plain, DecimalMark::point) == value ? plain : formatted("{}", *value);
}

void Table::refuse_ambiguous_number(std::size_t row, std::size_t column) const {
  const std::string_view cell = text(row, column);
  const auto with_point = parse_number(cell, DecimalMark::point);
  const auto with_comma = parse_number(cell, DecimalMark::comma);
  if (with_point && with_comma)
    throw error(row, column, formatted("{} could mean {} or {}", cell, *with_point, *with_comma),
                "save the numbers without thousands separators, or with a fourth decimal");
}

Error Table::not_a(std::string_view kind, std::size_t row, std::size_t column, std::string help) const {
  const std::string_view cell = text(row, column);
  if (!is_missing(cell))
    return error(row, column, formatted("\"{}\" is not {}", abridged(cell), kind), std::move(help));
  return error(row, column, cell.empty() ? "the value is missing" : formatted("the value is missing ({})", cell),
               "fill it in, or remove the row");
}

Error Table::error(std::size_t row, std::size_t column, std::string_view problem, std::string help) const {
  const std::string& name = header_->names[column];
  const std::string shown = name.empty() ? std::to_string(column + 1) : abridged(name);
  return header_->error_on(line(row), formatted("row {}, column {}: {}", line(row), shown, problem), std::move(help));
}

Error Table::row_error(std::size_t row, std::string_view problem, std::string help) const {
  return header_->error_on(line(row), formatted("row {}: {}", line(row), problem), std::move(help));
}

}  // namespace propter::data
