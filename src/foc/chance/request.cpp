#include "foc/chance/request.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/models/view.hpp"
#include "foc/read.hpp"
#include "foc/read/values.hpp"

namespace propter::foc {
namespace {

std::optional<std::size_t> last_blank(const Pattern& pattern) {
  for (std::size_t i = pattern.row.size(); i-- > 0;)
    if (!pattern.row[i]) return i;
  return std::nullopt;
}

Pattern read_pattern(Lexer lexer, const Lexicon& lexicon, Span text) {
  const bool negated =
      lexer.accept(Tok::negation) || (lexer.peek().text == "\\" && (lexer.take(), lexer.accept(Tok::plus)));
  Pattern pattern{.symbol = lexicon.symbol(lexer.expect_name("an atom")), .span = text};
  const Symbol& symbol = lexicon.theory().symbols[pattern.symbol];
  if (!symbol.arguments.empty() || lexer.at(Tok::open_paren)) {
    lexer.expect(Tok::open_paren, "`(`");
    for (const TypeId type : symbol.arguments) {
      if (!pattern.row.empty()) lexer.expect(Tok::comma, "`,` and another argument");
      pattern.row.push_back(lexer.accept("_") ? std::nullopt : std::optional(read_value(lexer, lexicon, type)));
    }
    lexer.expect(Tok::close_paren, "`)`");
  }
  if (!symbol.is_predicate()) pattern.row.emplace_back();
  const std::optional<std::size_t> blank = last_blank(pattern);
  if (negated && blank) throw Diagnostic("ParseError", "only a ground atom can be negated here", text);
  if (negated) {
    pattern.value = 0;
  } else if (lexer.accept(Tok::equal) || lexer.accept(Tok::comma)) {
    pattern.every_value = lexer.accept(Tok::times);
    if (!blank && (lexer.at("True") || lexer.at("False"))) pattern.value = lexer.take().text == "True" ? 1 : 0;
    if (!pattern.value && !pattern.every_value)
      pattern.value = read_value(lexer, lexicon, blank ? row_types(symbol)[*blank] : bool_type);
  }
  lexer.accept(Tok::dot);
  lexer.expect(Tok::end, "`=` or the end");
  return pattern;
}

/// Whether the text is more than one atom with a value: a formula, then.
bool has_operator(Lexer lexer) {
  bool after_sign = false;
  int groups = 0;
  for (lexer.accept(Tok::negation); !lexer.at(Tok::end); lexer.take()) {
    const Tok kind = lexer.peek().kind;
    groups += kind == Tok::open_paren ? 1 : 0;
    const bool is_sign = kind >= Tok::forall && kind != Tok::other && kind != Tok::equal && kind != Tok::minus;
    if (is_sign && !(after_sign && (kind == Tok::times || kind == Tok::plus))) return true;
    after_sign = kind == Tok::equal || kind == Tok::other;
  }
  return groups > 1;
}

/// The rows that a variable's values stand for, with the values.
std::vector<std::pair<Value, std::vector<Value>>> variable_rows(const Theory& theory, const Pattern& pattern) {
  std::vector<Value> row(pattern.row.size());
  std::ranges::transform(pattern.row, row.begin(), [](std::optional<Value> cell) { return cell.value_or(0); });
  const std::optional<std::size_t> blank = last_blank(pattern);
  if (!blank) return {{1, row}};
  if (std::ranges::count(pattern.row, std::optional<Value>()) > 1)
    throw Diagnostic("TypeError", "a variable has one blank, for its value", pattern.span);
  const Domain& values = theory.types[row_types(theory.symbols[pattern.symbol])[*blank]].domain;
  if (!values.finite() || values.size() > max_listed_elements)
    throw Diagnostic("Unsupported", "this variable has too many values to list", pattern.span, "give it a finite type");
  std::vector<std::pair<Value, std::vector<Value>>> rows;
  for (std::size_t i = 0; i < values.size(); ++i) {
    row[*blank] = values[i];
    rows.emplace_back(values[i], row);
  }
  return rows;
}

class QuestionBuilder {
 public:
  QuestionBuilder(Expansion& expansion, const Sources& sources)
      : expansion_(expansion), universe_(expansion.universe), sources_(sources) {}

  /// One literal for a ground pattern, and one per possible row for a pattern with blanks.
  void add_literals(Pattern pattern, bool as_condition, std::vector<ground::NamedLiteral>& literals) const {
    if (pattern.symbol == none<SymbolId>)
      return literals.push_back(
          {expansion_.formulas[pattern.formula], std::string(sources_.text(pattern.span)), pattern.span});
    if (pattern.every_value) throw Diagnostic("ParseError", "=* is for interventions", pattern.span);
    const std::optional<std::size_t> blank = last_blank(pattern);
    if (blank) pattern.row[*blank] = pattern.value;
    Relation& relation = expansion_.relation_of(pattern.symbol);
    if (!last_blank(pattern)) {
      const std::vector<Value> row = variable_rows(universe_.theory(), pattern)[0].second;
      const bool positive = blank || pattern.value != 0;
      const ground::Literal literal = relation.literal_of(row);
      return literals.push_back(
          {positive ? literal : ~literal, (positive ? "" : "~") + universe_.spell(pattern.symbol, row), pattern.span});
    }
    if (as_condition)
      throw Diagnostic("NonGroundQuery", "a condition needs a value for each blank", pattern.span,
                       "for `some`, write a formula: ?x: p(x)");
    for (const Row row : relation.sorted_rows())
      if (std::ranges::equal(pattern.row, relation.tuple(row),
                             [](std::optional<Value> wanted, Value cell) { return !wanted || wanted == cell; }))
        literals.push_back(
            {relation.literals[row], universe_.spell(pattern.symbol, relation.tuple(row)), pattern.span});
  }

  [[nodiscard]] ground::Variable variable(const Pattern& pattern, bool all_values) const {
    const Symbol& symbol = universe_.theory().symbols[pattern.symbol];
    const std::vector<TypeId> types = row_types(symbol);
    const auto rows = variable_rows(universe_.theory(), pattern);
    const std::optional<std::size_t> blank = last_blank(pattern);
    ground::Variable result{.name = symbol.name + "(", .span = pattern.span};
    for (std::size_t i = 0; i < symbol.arguments.size(); ++i) {
      const std::optional<Value> cell = pattern.row[i];
      result.name += (i == 0 ? "" : ",") + (cell ? universe_.spell(types[i], *cell) : "_");
    }
    result.name += ")";
    const auto add_value = [&](Value value) {
      if (!all_values && pattern.value.value_or(1) != value) return;
      ground::Value& added = result.values.emplace_back(
          ground::Value{unquoted(universe_.spell(blank ? types[*blank] : bool_type, value))});
      for (const auto& [own, row] : rows) {
        const ground::Literal literal = expansion_.relation_of(pattern.symbol).literal_of(row);
        added.literals.push_back(own == value ? literal : ~literal);
      }
    };
    for (const auto& [value, row] : rows) add_value(value);
    if (!blank) add_value(0);
    return result;
  }

 private:
  Expansion& expansion_;
  const Universe& universe_;
  const Sources& sources_;
};

}  // namespace

ParsedRequest::ParsedRequest(std::shared_ptr<const Theory>& theory, const Sources& sources,
                             const ground::Request& request, Reading& reading)
    : sources_(sources) {
  const auto copy = std::make_shared<Theory>(*theory);
  theory = copy;
  const Lexicon lexicon(*copy);
  const auto read_all = [&](const std::vector<Span>& texts, bool formulas_too) {
    std::vector<Pattern> patterns;
    for (const Span text : texts) {
      const Lexer lexer(sources, text);
      const bool is_formula = formulas_too && has_operator(lexer);
      patterns.push_back(is_formula ? Pattern{.formula = reading.formulas.size(), .span = text}
                                    : read_pattern(lexer, lexicon, text));
      if (is_formula) reading.formulas.push_back(read_formula(*copy, sources, text));
    }
    return patterns;
  };
  queries_ = read_all(request.queries, true);
  evidence_ = read_all(request.evidence, true);
  after_ = read_all(request.after, true);
  interventions_ = read_all(request.interventions, false);
  observable_ = read_all(request.observable, false);
  forcible_ = read_all(request.forcible, false);
  for (const Pattern& pattern : interventions_)
    if (last_blank(pattern) && !pattern.value && !pattern.every_value)
      throw Diagnostic("ParseError", "this intervention needs a value", pattern.span,
                       "add =VALUE, or =* for each value");
  for (const auto* patterns : {&interventions_, &forcible_})
    for (const Pattern& pattern : *patterns) {
      if (copy->symbols[pattern.symbol].origin != Origin::declared)
        throw Diagnostic("TypeError", "a part of a constructed type cannot be forced", pattern.span);
      for (auto& [value, row] : variable_rows(*copy, pattern))
        reading.forcible.push_back({pattern.symbol, std::move(row)});
    }
}

ground::Question ParsedRequest::question(Expansion& expansion, bool default_queries) const {
  const QuestionBuilder builder(expansion, sources_);
  ground::Question result;
  for (const Pattern& pattern : queries_) builder.add_literals(pattern, false, result.queries);
  for (const Pattern& pattern : evidence_) builder.add_literals(pattern, true, result.evidence);
  for (const Pattern& pattern : after_) builder.add_literals(pattern, true, result.after);
  for (const Pattern& pattern : interventions_)
    result.interventions.emplace_back(builder.variable(pattern, pattern.every_value)).swept = pattern.every_value;
  for (const Pattern& pattern : observable_) result.observable.push_back(builder.variable(pattern, true));
  for (const Pattern& pattern : forcible_) result.forcible.push_back(builder.variable(pattern, true));
  for (const SymbolId symbol : expansion.book.of_symbol.ids()) {
    const Schema& schema = expansion.book.relations[expansion.book.of_symbol[symbol]];
    if (default_queries && queries_.empty() && schema.causal)
      builder.add_literals(
          {symbol, std::vector<std::optional<Value>>(schema.columns.size()), {}, false, 0, schema.span}, false,
          result.queries);
  }
  return result;
}

}  // namespace propter::foc
