#include "foc/read/data_files.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "data/reader.hpp"
#include "foc/read/tables.hpp"

namespace propter::foc {
namespace {

/// Also `3.0` and `3.1E+01`, as a spreadsheet may write it.
std::optional<Value> whole_number(std::string_view text) {
  constexpr double exact_below = 0x1p53;
  if (double real = 0; text.find_first_of("eE") != std::string_view::npos &&
                       std::from_chars(text.begin(), text.end(), real).ptr == text.end())
    return real == std::floor(real) && std::abs(real) < exact_below ? std::optional(static_cast<Value>(real))
                                                                    : std::nullopt;
  Value number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view rest(end, text.end());
  const bool whole = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
  return error == std::errc() && whole && Domain(number, number).finite() ? std::optional(number) : std::nullopt;
}

/// As it stands between quotes in a structure.
std::string escaped(std::string_view text) {
  std::string name;
  for (const char letter : text) name.append(letter == '\'' ? 1 : 0, '\\') += letter;
  return name;
}

}  // namespace

DataFiles::DataFiles(std::span<const DataFile> files, Lexicon& lexicon, Budget& budget)
    : lexicon_(lexicon), theory_(lexicon.theory()), budget_(budget) {
  for (const DataFile& source : files) {
    File file;
    const std::string name = source.name.substr(0, source.name.find('('));
    const auto type = lexicon.find_type(name);
    if (type && !lexicon.find_symbol(name)) {
      file.columns = {*type};
    } else {
      file.symbol = lexicon.symbol({.text = name});
      file.columns = theory_.symbols[file.symbol].arguments;
      file.columns.push_back(theory_.symbols[file.symbol].result);
    }
    file.cells = data::read_table(source.path, budget, {.header_is_data = true});
    find_columns(file, source.name);
    files_.push_back(std::move(file));
  }
}

/// Empty unless each argument's type heads a column. The value is then in the column that is named after its type or
/// after the symbol, or else in the only one that is left.
std::vector<std::size_t> DataFiles::columns_named_by_types(const File& file) const {
  const data::Header& header = file.cells.header();
  std::vector<std::size_t> places;
  const auto take = [&](std::optional<std::size_t> place) {
    const bool is_free = place && std::ranges::count(places, *place) == 0;
    if (is_free) places.push_back(*place);
    return is_free;
  };
  const bool is_symbol = file.symbol != none<SymbolId>;
  for (const TypeId type : std::span(file.columns).first(file.columns.size() - (is_symbol ? 1 : 0)))
    if (!take(header.find(theory_.types[type].name))) return {};
  if (!is_symbol || take(header.find(theory_.types[file.columns.back()].name)) ||
      take(header.find(theory_.symbols[file.symbol].name)) || places.empty())
    return places;
  for (std::size_t column = 0; places.size() + 1 == file.cells.columns(); ++column) take(column);
  return places;
}

void DataFiles::find_columns(File& file, const std::string& request) const {
  const data::Header& header = file.cells.header();
  for (std::size_t at = request.find('('); at < request.size() - 1;) {
    const std::size_t end = std::min(request.find(',', at + 1), request.size() - 1);
    file.places.push_back(header.require(data::trimmed(std::string_view(request).substr(at + 1, end - at - 1))));
    at = end;
  }
  if (file.places.empty()) file.places = columns_named_by_types(file);
  const bool by_name = !file.places.empty();
  for (std::size_t column = 0; !by_name && column < file.cells.columns(); ++column) file.places.push_back(column);
  const std::size_t width = file.places.size();
  if (file.symbol != none<SymbolId> && file.columns.back() == bool_type && width < file.columns.size())
    file.columns.pop_back();
  if (file.places.size() != file.columns.size())
    throw header.error(formatted("`{}` takes {} columns, not {}", request, file.columns.size(), width),
                       "pick columns by their headers: --data 'edge(from,to)=FILE'");
  file.has_header = by_name;
}

std::optional<Value> DataFiles::value(const File& file, std::size_t row, std::size_t column) const {
  const Type& type = theory_.types[file.columns[column]];
  const std::string_view text = file.cells.text(row, file.places[column]);
  if (type.sort == Sort::boolean) return data::parse_truth(text);
  if (type.sort == Sort::element) {
    const auto element = lexicon_.find_element(escaped(text));
    return element && element->type == file.columns[column] ? std::optional(element->value) : std::nullopt;
  }
  const std::string digits = file.cells.plain_number(row, file.places[column]).value_or("");
  const auto number = type.sort == Sort::real ? theory_.reals.from_decimal(digits) : whole_number(digits);
  return number && type.domain.contains(*number) ? number : std::nullopt;
}

/// The first row is a header, unless one of its cells is a number or an element, or comes again below.
bool DataFiles::starts_with_data(const File& file) const {
  if (file.has_header || file.cells.rows() == 0) return false;
  for (std::size_t column = 0; column < file.columns.size(); ++column) {
    if (value(file, 0, column) || file.cells.plain_number(0, column)) return true;
    for (std::size_t row = 1; row < file.cells.rows(); ++row)
      for (const std::size_t other : file.places)
        if (file.cells.text(row, other) == file.cells.text(0, column)) return true;
  }
  return false;
}

/// With no list of elements to go by, a first row of unusual words may as well be data.
void DataFiles::warn_of_guessed_header(const File& file) const {
  constexpr std::string_view usual[] = {"name", "id", "from", "to", "source", "target", "value"};
  const data::Header& header = file.cells.header();
  const auto has_numbers = [&](std::size_t place) { return file.cells.plain_number(1, place).has_value(); };
  if (file.has_header || file.cells.rows() < 2 || std::ranges::any_of(file.places, has_numbers) ||
      std::ranges::any_of(usual, [&](std::string_view word) { return header.find(word).has_value(); }))
    return;
  budget_.warn(
      formatted("line {} of {} ({}) is taken as the header; if it is data, add a header above it, and if not, name its "
                "columns, as in --data 'edge(from,to)=FILE'",
                header.line, header.file, header.names[0]));
}

void DataFiles::list(TypeId type) {
  const auto is_own = [&](const File& file) { return file.symbol == none<SymbolId> && file.columns[0] == type; };
  const bool has_own = std::ranges::any_of(files_, is_own);
  const auto for_each_cell = [&](const auto& visit) {
    for (const File& file : files_) {
      if (has_own && !is_own(file)) continue;
      const std::size_t first = starts_with_data(file) ? 0 : 1;
      if (first == 1 && std::ranges::count(file.columns, type) > 0) warn_of_guessed_header(file);
      for (std::size_t column = 0; column < file.columns.size(); ++column)
        for (std::size_t row = first; file.columns[column] == type && row < file.cells.rows(); ++row) {
          budget_.poll();
          visit(file.cells, row, file.places[column]);
        }
    }
  };
  Type& listed = theory_.types[type];
  std::vector<std::string> numbers;
  std::vector<std::string> names;
  for_each_cell([&](const data::Table& cells, std::size_t row, std::size_t column) {
    if (cells.text(row, column).empty()) throw cells.error(row, column, "the cell is empty");
    if (cells.text(row, column).contains('\n') || cells.text(row, column).ends_with('\\'))
      throw cells.error(row, column, "the name of an element has one line, and does not end in a backslash");
    names.push_back(escaped(cells.text(row, column)));
    if (auto number = cells.plain_number(row, column)) numbers.push_back(std::move(*number));
  });
  if (names.empty()) return;
  listed.listing = listed.span;
  if (numbers.size() < names.size() && !listed.numeric()) {
    for (const std::string& name : names) lexicon_.add_element(type, spelt(name), listed.span);
    return;
  }
  const bool whole =
      std::ranges::all_of(numbers, [](const std::string& text) { return whole_number(text).has_value(); });
  if (!listed.numeric()) listed.sort = whole ? Sort::integer : Sort::real;
  std::vector<Value> values;
  for (const std::string& text : numbers)
    if (const auto number = listed.sort == Sort::real ? theory_.reals.from_decimal(text) : whole_number(text))
      values.push_back(*number);
  listed.domain = Domain(std::move(values));
}

void DataFiles::give_tables() {
  for (const File& file : files_) {
    Table table{.full = true};
    for (std::size_t row = starts_with_data(file) ? 0 : 1; row < file.cells.rows(); ++row) {
      budget_.poll();
      for (std::size_t column = 0; column < file.columns.size(); ++column) {
        const auto cell = value(file, row, column);
        if (!cell)
          throw file.cells.error(row, file.places[column],
                                 formatted("`{}` is not in the type {}", file.cells.text(row, file.places[column]),
                                           theory_.types[file.columns[column]].name));
        table.cells.push_back(*cell);
      }
      if (file.symbol != none<SymbolId> && file.columns.size() == theory_.symbols[file.symbol].arguments.size())
        table.cells.push_back(1);
    }
    if (file.symbol == none<SymbolId>) {
      const Type& type = theory_.types[file.columns[0]];
      if (Domain(std::move(table.cells)) != type.domain)
        throw file.cells.header().error(
            formatted("this file lacks some elements that the text lists in {}", type.name));
      continue;
    }
    table.span = theory_.symbols[file.symbol].span;
    if (theory_.symbols[file.symbol].is_predicate()) table.otherwise = 0;
    give(theory_, file.symbol, std::move(table));
  }
}

}  // namespace propter::foc
