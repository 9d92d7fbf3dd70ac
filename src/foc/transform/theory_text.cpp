#include "foc/transform/theory_text.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "foc/read/lexicon.hpp"
#include "foc/transform/statement_text.hpp"

namespace propter::foc {
namespace {

std::vector<std::span<const Value>> rows_of_table(const Symbol& symbol) {
  std::vector<std::span<const Value>> rows;
  if (!symbol.given) return rows;
  const std::size_t width = symbol.arguments.size() + 1;
  for (std::size_t at = 0; at < symbol.given->cells.size(); at += width)
    rows.emplace_back(&symbol.given->cells[at], width);
  return rows;
}

/// `rgb(red: Level, Level)`. The tree keeps only the tables, so an accessor is known by what it returns.
std::string constructor_text(const Theory& theory, const Symbol& tester) {
  std::string name = spelt(unquoted(tester.name).substr(std::string_view("is_").size()));
  const auto constructor = std::ranges::find_if(theory.symbols, [&](const Symbol& symbol) {
    return symbol.origin == Origin::constructor && symbol.name == name;
  });
  if (constructor == theory.symbols.end()) return name;
  const auto rows = rows_of_table(*constructor);
  std::set<std::string> placed;
  const auto argument_text = [&](std::size_t position) {
    const TypeId type = constructor->arguments[position];
    for (const Symbol& accessor : theory.symbols) {
      const auto returns_it = [&](std::span<const Value> row) {
        return accessor.given && accessor.given->find(row.last(1)) == row[position];
      };
      if (accessor.origin == Origin::accessor && accessor.arguments[0] == constructor->result &&
          accessor.result == type && std::ranges::all_of(rows, returns_it) && placed.insert(accessor.name).second)
        return accessor.name + ": " + theory.types[type].name;
    }
    return theory.types[type].name;
  };
  return formatted("{}({})", name,
                   joined_texts(IdRange<std::size_t>(0, constructor->arguments.size()), ", ", argument_text));
}

std::string elements_text(const Theory& theory, TypeId type) {
  std::vector<std::string> items = theory.types[type].elements;
  std::size_t constructors = 0;
  for (const Symbol& tester : theory.symbols) {
    if (tester.origin != Origin::tester || tester.arguments[0] != type) continue;
    ++constructors;
    const auto rows = rows_of_table(tester);
    for (const auto row : rows) items[row[0]].clear();
    (rows.empty() ? items.emplace_back() : items[rows[0][0]]) = constructor_text(theory, tester);
  }
  std::erase(items, "");
  return formatted("{}{{{}}}", constructors > 0 && constructors == items.size() ? "constructed from " : "",
                   joined_texts(items, ", ", std::identity{}));
}

std::string listing_text(const Theory& theory, TypeId type) {
  const Domain& domain = theory.types[type].domain;
  if (!theory.types[type].numeric()) return elements_text(theory, type);
  const bool integers = theory.sort(type) == Sort::integer;
  if (domain.empty()) return integers ? "{} <: Int" : "{} <: Real";
  if (integers && domain == Domain(domain.low(), domain.high()))
    return formatted("{{{}..{}}}", domain.low(), domain.high());
  return formatted("{{{}}}", joined_texts(IdRange<std::size_t>(0, domain.size()), ", ",
                                          [&](std::size_t at) { return value_text(theory, type, domain[at]); }));
}

std::string declaration_text(const Theory& theory, const Symbol& symbol) {
  const std::string arguments =
      joined_texts(symbol.arguments, " * ", [&](TypeId type) { return theory.types[type].name; });
  return formatted("{}: {} -> {}", symbol.name, arguments.empty() ? "()" : arguments, theory.types[symbol.result].name);
}

std::string interpretation_text(const Theory& theory, const Symbol& symbol, const Table& table, Budget& budget) {
  const std::size_t arity = symbol.arguments.size();
  const auto result_text = [&](Value value) { return value_text(theory, symbol.result, value); };
  if (const auto value = table.cells.empty() ? table.otherwise : table.cells[0]; arity == 0 && value)
    return formatted("{} := {}.", symbol.name, result_text(*value));

  const auto rows = rows_of_table(symbol);
  const bool is_set = symbol.is_predicate() && table.otherwise == 0 &&
                      std::ranges::all_of(rows, [](std::span<const Value> row) { return row.back() == 1; });
  const auto row_text = [&](std::span<const Value> row) {
    budget.poll();
    std::string text = joined_texts(IdRange<std::size_t>(0, arity), ", ",
                                    [&](std::size_t at) { return value_text(theory, symbol.arguments[at], row[at]); });
    if (arity > 1) text = "(" + text + ")";
    return is_set ? text : text + " -> " + result_text(row.back());
  };
  return formatted("{} {} {{{}}}{}.", symbol.name, table.full ? ":=" : ":>", joined_texts(rows, ", ", row_text),
                   table.otherwise && !is_set ? " else " + result_text(*table.otherwise) : "");
}

}  // namespace

std::string theory_text(const Theory& theory, Budget& budget) {
  std::string text;
  const auto line = [&](std::size_t depth, const std::string& content) {
    budget.poll();
    text.append(4 * depth, ' ').append(content).push_back('\n');
  };
  StatementPrinter printer(theory);
  const auto block = [&](const char* opening, const auto& statements) {
    line(1, opening);
    for (const auto& statement : statements) line(2, printer.text(statement) + ".");
    line(1, "}");
  };

  line(0, "vocabulary V {");
  for (const TypeId type : theory.types.ids())
    if (type > real_type) line(1, formatted("type {} := {}", theory.types[type].name, listing_text(theory, type)));
  for (const Symbol& symbol : theory.symbols)
    if (symbol.origin == Origin::declared) line(1, declaration_text(theory, symbol));
  line(0, "}\ntheory T:V {");
  if (!theory.laws.empty()) block("causal {", theory.laws);
  for (const Definition& definition : theory.definitions) block("{", definition.rules);
  for (const Expression& sentence : theory.sentences) line(1, printer.text(sentence) + ".");
  line(0, "}\nstructure S:V {");
  for (const Symbol& symbol : theory.symbols)
    if (symbol.origin == Origin::declared && symbol.given)
      line(1, interpretation_text(theory, symbol, *symbol.given, budget));
  line(0, "}");
  return text;
}

}  // namespace propter::foc
