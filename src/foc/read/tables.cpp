#include "foc/read/tables.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/read.hpp"
#include "foc/read/values.hpp"

namespace propter::foc {
namespace {

class TableReader {
 public:
  TableReader(SymbolId id, const Interpretation& interpretation, const Lexicon& lexicon, Budget& budget)
      : symbol_(lexicon.theory().symbols[id]),
        lexer_(interpretation.body),
        lexicon_(lexicon),
        budget_(budget),
        table_{.full = interpretation.full, .span = interpretation.name.span} {}

  Table read() {
    if (table_.full && symbol_.is_predicate()) table_.otherwise = 0;
    if (lexer_.accept(Tok::open_brace)) {
      while (!lexer_.accept(Tok::close_brace)) read_row();
      if (lexer_.accept("else")) table_.otherwise = value(symbol_.result);
    } else if (symbol_.arguments.empty()) {
      table_.cells.push_back(value(symbol_.result));
    } else {
      table_.otherwise = value(symbol_.result);
    }
    table_.full |= table_.otherwise.has_value();
    lexer_.expect_full_stop();
    return std::move(table_);
  }

 private:
  Value value(TypeId type) { return read_value(lexer_, lexicon_, type); }

  [[noreturn]] void wrong_width(Span start) const {
    const std::size_t arity = symbol_.arguments.size();
    throw Diagnostic("TypeError", formatted("`{}` takes {} argument{}", symbol_.name, arity, arity == 1 ? "" : "s"),
                     {start.begin, lexer_.peek().span.end},
                     arity > 1 ? "write each tuple in brackets: {(a, b), (c, d)}" : "");
  }

  /// `(a, b)`, `(a, b) -> v`, `a`, `a -> v`, `1..5`, or a line of values as in a CSV file.
  void read_row() {
    budget_.poll();
    const Span start = lexer_.peek().span;
    const bool bracketed = lexer_.accept(Tok::open_paren);
    const std::size_t arity = symbol_.arguments.size();
    for (std::size_t i = 0; i < arity; ++i) {
      if (i > 0) lexer_.accept(Tok::comma);
      if (lexer_.at(Tok::close_paren) || lexer_.at(Tok::close_brace) || lexer_.at(Tok::maps_to)) wrong_width(start);
      if (i > 0 && !bracketed && lexer_.peek().starts_line) wrong_width(start);
      table_.cells.push_back(value(symbol_.arguments[i]));
    }
    if (arity == 1 && symbol_.is_predicate() && lexer_.accept(Tok::dots)) read_range(start);

    std::optional<Value> result;
    const bool in_brackets_still = bracketed && (lexer_.accept(Tok::comma), !lexer_.at(Tok::close_paren));
    if (!symbol_.is_predicate() && (in_brackets_still || (!bracketed && !lexer_.at(Tok::maps_to)))) {
      lexer_.accept(Tok::comma);
      result = value(symbol_.result);
    }
    const bool is_line = !bracketed && (arity > 1 || (arity == 1 && result));
    if (bracketed && !lexer_.accept(Tok::close_paren)) wrong_width(start);
    if (!result && (!symbol_.is_predicate() || lexer_.at(Tok::maps_to))) {
      lexer_.expect(Tok::maps_to, "`->` and the function's value");
      result = value(symbol_.result);
    }
    table_.cells.push_back(result.value_or(1));

    const bool comma = lexer_.accept(Tok::comma);
    if (lexer_.at(Tok::close_brace) || lexer_.peek().starts_line) return;
    if (is_line) wrong_width(start);
    if (!comma) lexer_.fail("`,` or `}`");
  }

  /// Leaves the last row without its value, as `read_row` expects.
  void read_range(Span start) {
    const TypeId type = symbol_.arguments[0];
    const Value low = table_.cells.back();
    const Value high = value(type);
    const Type& numbers = lexicon_.theory().types[type];
    if (numbers.sort != Sort::integer || high < low ||
        static_cast<double>(high) - static_cast<double>(low) > max_listed_elements ||
        !numbers.domain.includes({low, high}))
      throw Diagnostic("TypeError",
                       formatted("this is not a range of at most {} integers in {}", max_listed_elements, numbers.name),
                       lexer_.since(start));
    for (Value number = low; number < high; ++number) table_.cells.insert(table_.cells.end(), {1, number + 1});
  }

  const Symbol& symbol_;
  Lexer lexer_;
  const Lexicon& lexicon_;
  Budget& budget_;
  Table table_;
};

[[noreturn]] void two_values(const Theory& theory, SymbolId id, std::span<const Value> arguments, Value a, Value b,
                             Span span) {
  const Symbol& symbol = theory.symbols[id];
  Diagnostic error("TypeError",
                   formatted("{} is given as both {} and {}", theory.spell(id, arguments),
                             theory.spell(symbol.result, a), theory.spell(symbol.result, b)),
                   span);
  if (symbol.given) error.notes.emplace_back("it is first given here", symbol.given->span);
  throw Diagnostic(error);
}

void sort_table(const Theory& theory, SymbolId id, Table& table) {
  const std::size_t arity = theory.symbols[id].arguments.size();
  const auto key = [&](std::size_t row) {
    return std::span<const Value>(table.cells).subspan(row * (arity + 1), arity);
  };
  const auto before = [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(key(a), key(b));
  };
  std::vector<std::uint32_t> order(table.cells.size() / (arity + 1));
  std::iota(order.begin(), order.end(), 0);
  if (std::adjacent_find(order.begin(), order.end(), std::not_fn(before)) == order.end()) return;
  std::sort(order.begin(), order.end(), before);
  std::vector<Value> sorted;
  sorted.reserve(table.cells.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Value value = table.cells[order[i] * (arity + 1) + arity];
    if (i > 0 && !before(order[i - 1], order[i])) {
      if (value != sorted.back()) two_values(theory, id, key(order[i]), sorted.back(), value, table.span);
      continue;
    }
    sorted.insert(sorted.end(), key(order[i]).begin(), key(order[i]).end());
    sorted.push_back(value);
  }
  table.cells = std::move(sorted);
}

void check_total(const Theory& theory, SymbolId id, const Table& table) {
  const Symbol& symbol = theory.symbols[id];
  const auto domains = theory.domains(symbol.arguments);
  const std::size_t arity = domains.size();
  if (!table.full || table.otherwise ||
      count_tuples(domains) * static_cast<double>(arity + 1) == static_cast<double>(table.cells.size()))
    return;
  std::string missing = "some arguments";
  if (std::ranges::all_of(domains, &Domain::finite)) {
    for_each_tuple(domains, [&](std::span<const Value> tuple) {
      if (table.find(tuple)) return true;
      missing = theory.spell(id, tuple);
      return false;
    });
  }
  throw Diagnostic("TypeError", formatted("`{}` is given in full, but has no value for {}", symbol.name, missing),
                   table.span, "add the value or an `else`, or give the function in part with :>");
}

/// Every row of `rows` must agree with `other`.
void check_agreement(const Theory& theory, SymbolId id, const Table& rows, const Table& other, Span span) {
  const std::size_t arity = theory.symbols[id].arguments.size();
  for (std::size_t at = 0; at < rows.cells.size(); at += arity + 1) {
    const auto key = std::span(rows.cells).subspan(at, arity);
    std::optional<Value> value = other.find(key);
    if (!value) value = other.otherwise;
    if (value && *value != rows.cells[at + arity]) two_values(theory, id, key, *value, rows.cells[at + arity], span);
  }
}

}  // namespace

Table read_table(SymbolId symbol, const Interpretation& interpretation, const Lexicon& lexicon, Budget& budget) {
  return TableReader(symbol, interpretation, lexicon, budget).read();
}

void give(Theory& theory, SymbolId symbol, Table table) {
  Symbol& target = theory.symbols[symbol];
  if (target.origin != Origin::declared)
    throw Diagnostic("TypeError", formatted("`{}` belongs to a constructed type, and cannot be given", target.name),
                     table.span);
  sort_table(theory, symbol, table);
  check_total(theory, symbol, table);
  if (target.given) {
    const Table& first = *target.given;
    check_agreement(theory, symbol, table, first, table.span);
    check_agreement(theory, symbol, first, table, table.span);
    table.cells.append_range(first.cells);
    sort_table(theory, symbol, table);
    const double cells =
        count_tuples(theory.domains(target.arguments)) * static_cast<double>(target.arguments.size() + 1);
    if (first.otherwise && table.otherwise && first.otherwise != table.otherwise &&
        cells > static_cast<double>(table.cells.size()))
      throw Diagnostic("TypeError", formatted("`{}` is given twice, with different `else` values", target.name),
                       table.span);
    if (first.otherwise) table.otherwise = first.otherwise;
    table.full |= first.full;
  }
  target.given = std::move(table);
}

}  // namespace propter::foc
