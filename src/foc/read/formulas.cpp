// The operators, from the loosest to the tightest. Quantifiers, aggregates and sets are in binders.cpp.
#include "foc/read/formulas.hpp"

#include <optional>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/read/values.hpp"

namespace propter::foc {

void FormulaParser::Level::deepen() { check_nesting(++parser_.depth_, parser_.lexer_.peek().span); }

Expression FormulaParser::node(Op op, Span start, Expression first) {
  Expression result{.op = op, .span = lexer_.since(start)};
  result.operands.push_back(std::move(first));
  return result;
}

Expression FormulaParser::node(Op op, Span start, Expression first, Expression second) {
  Expression result = node(op, start, std::move(first));
  result.operands.push_back(std::move(second));
  return result;
}

/// Shorthands repeat their operands, which could double a formula at each level.
Expression FormulaParser::copy_of(const Expression& expression) {
  constexpr std::size_t max_copied_nodes = 1'000'000;
  for_each_node(expression, [&](const Expression&) { ++copied_nodes_; });
  if (copied_nodes_ > max_copied_nodes)
    throw Diagnostic("InputTooLarge", formatted("this stands for a formula of over {} parts", max_copied_nodes),
                     expression.span, "put a large set in a predicate");
  return expression;
}

Expression FormulaParser::formula() {
  Level level(*this);
  const Span start = lexer_.peek().span;
  Expression result = equivalence();
  while (lexer_.accept(Tok::implied_by)) {
    level.deepen();
    Expression condition = equivalence();
    result = node(Op::implication, start, std::move(condition), std::move(result));
  }
  return result;
}

Expression FormulaParser::equivalence() {
  const Span start = lexer_.peek().span;
  Expression left = implication();
  if (!lexer_.accept(Tok::equivalent)) return left;
  const Level level(*this);
  return node(Op::equivalence, start, std::move(left), equivalence());
}

Expression FormulaParser::implication() {
  const Span start = lexer_.peek().span;
  Expression left = junction(Op::disjunction);
  if (!lexer_.accept(Tok::implies)) return left;
  const Level level(*this);
  return node(Op::implication, start, std::move(left), implication());
}

Expression FormulaParser::junction(Op op) {
  const bool any = op == Op::disjunction;
  const Span start = lexer_.peek().span;
  std::vector<Expression> operands;
  do operands.push_back(any ? junction(Op::conjunction) : comparison());
  while (lexer_.accept(any ? Tok::disjunction : Tok::conjunction) || lexer_.accept(any ? "or" : "and"));
  return operands.size() == 1 ? std::move(operands[0]) : make_formula(op, std::move(operands), lexer_.since(start));
}

std::optional<Op> FormulaParser::accept_comparison() {
  constexpr std::pair<Tok, Op> comparisons[] = {{Tok::equal, Op::equal},     {Tok::unequal, Op::unequal},
                                                {Tok::less, Op::less},       {Tok::less_equal, Op::less_equal},
                                                {Tok::greater, Op::greater}, {Tok::greater_equal, Op::greater_equal}};
  for (const auto& [sign, op] : comparisons)
    if (lexer_.accept(sign)) return op;
  return std::nullopt;
}

Expression FormulaParser::comparison() {
  lexer_.skip_annotations();
  const Span start = lexer_.peek().span;
  if (lexer_.accept(Tok::negation) || lexer_.accept("not")) {
    const Level level(*this);
    return node(Op::negation, start, comparison());
  }
  Expression left = term();
  if (lexer_.accept("in")) return member_of({copy_of(left)});
  if (left.op == Op::apply && lexer_.accept("is")) {
    lexer_.expect("enumerated", "`enumerated`");
    left.op = Op::enumerated;
    return left;
  }
  std::vector<Expression> links;
  while (const auto op = accept_comparison()) {
    Expression previous = links.empty() ? std::exchange(left, {}) : copy_of(links.back().operands[1]);
    const Span from = previous.span;
    links.push_back(node(*op, from, std::move(previous), term()));
  }
  if (links.empty()) return left;
  return links.size() == 1 ? std::move(links[0]) : make_formula(Op::conjunction, std::move(links), lexer_.since(start));
}

Expression FormulaParser::term() {
  const Span start = lexer_.peek().span;
  std::vector<Expression> operands;
  operands.push_back(product());
  while (lexer_.at(Tok::plus) || lexer_.at(Tok::minus)) {
    const Token sign = lexer_.take();
    operands.push_back(sign.kind == Tok::plus ? product() : node(Op::minus, sign.span, product()));
  }
  return operands.size() == 1 ? std::move(operands[0])
                              : make_formula(Op::add, std::move(operands), lexer_.since(start));
}

Expression FormulaParser::product() {
  const Span start = lexer_.peek().span;
  Expression left = power();
  std::optional<Level> level;
  while (lexer_.at(Tok::times) || lexer_.at(Tok::slash) || lexer_.at(Tok::percent)) {
    level ? level->deepen() : void(level.emplace(*this));
    const Tok sign = lexer_.take().kind;
    left = node(sign == Tok::times   ? Op::multiply
                : sign == Tok::slash ? Op::divide
                                     : Op::modulo,
                start, std::move(left), power());
  }
  return left;
}

Expression FormulaParser::power() {
  const Span start = lexer_.peek().span;
  Expression base = unary();
  return lexer_.accept(Tok::caret) ? node(Op::power, start, std::move(base), unary()) : base;
}

Expression FormulaParser::unary() {
  if (!lexer_.at(Tok::minus) && !lexer_.at(Tok::negation)) return primary();
  const Level level(*this);
  const Token sign = lexer_.take();
  Expression operand = unary();
  if (sign.kind == Tok::minus && operand.op == Op::constant && operand.type == int_type)
    return make_constant(int_type, -operand.value, lexer_.since(sign.span));
  return node(sign.kind == Tok::minus ? Op::minus : Op::negation, sign.span, std::move(operand));
}

Expression FormulaParser::primary() {
  lexer_.skip_annotations();
  const Token first = lexer_.peek();
  if (first.kind == Tok::integer || first.kind == Tok::decimal) {
    const Element number = read_number(lexer_, theory_.reals);
    return make_constant(number.type, number.value, first.span);
  }
  if (lexer_.accept(Tok::open_paren)) {
    Expression inner = formula();
    lexer_.expect(Tok::close_paren, "an operator or `)`");
    return inner;
  }
  if (first.kind == Tok::forall || first.kind == Tok::exists) return quantified();
  if (lexer_.accept(Tok::hash)) {
    if (!lexer_.at(Tok::open_brace)) refuse("a Date", first.span);
    return aggregate(Op::count, first.span);
  }
  if (first.text == "`" || first.text == "$") refuse("a Concept", first.span);
  if (!lexer_.at_name())
    lexer_.fail("a formula or a term", first.kind == Tok::equal ? "equality is =, and its opposite ~=" : "");
  return named();
}

Expression FormulaParser::named() {
  const Token name = lexer_.take();
  if (name.kind == Tok::name) {
    if (name.text == "if") {
      Expression condition = formula();
      lexer_.expect("then", "`then`");
      Expression result = node(Op::conditional, name.span, std::move(condition), formula());
      lexer_.expect("else", "`else`");
      result.operands.push_back(formula());
      result.span = lexer_.since(name.span);
      return result;
    }
    constexpr std::pair<std::string_view, Op> aggregates[] = {
        {"card", Op::count}, {"sum", Op::sum}, {"min", Op::minimum}, {"max", Op::maximum}};
    Lexer ahead = lexer_;
    const bool braces = lexer_.at(Tok::open_brace);
    if (braces || (ahead.accept(Tok::open_paren) && ahead.at("lambda")))
      for (const auto& [word, op] : aggregates)
        if (name.text == word) return aggregate(op, name.span);
    if (braces && name.text == "distinct") refuse("the aggregate `distinct`", name.span, "compare the terms with ~=");
  }
  if (lexer_.at(Tok::open_paren) && !(lexer_.peek().starts_line && !lexicon_.find_symbol(name.text)))
    return applied(name);
  for (auto bound = scope_.rbegin(); bound != scope_.rend(); ++bound)
    if (theory_.variables[*bound].name == name.text) return make_variable(theory_, *bound, name.span);
  if (const auto element = lexicon_.find_element(name.text))
    return make_constant(element->type, element->value, name.span);
  if (lexicon_.find_symbol(name.text))
    throw Diagnostic("TypeError", formatted("`{}` is a symbol, and needs brackets", name.text), name.span,
                     formatted("write {}(), with any arguments inside", name.text));
  lexicon_.unknown("name", name);
}

Expression FormulaParser::application() {
  const Token name = lexer_.expect_name("an atom");
  const SymbolId symbol = lexicon_.symbol(name);
  if (!lexer_.at(Tok::open_paren))
    lexer_.fail("`(`", formatted("write {}(), with any arguments inside", theory_.symbols[symbol].name));
  return applied(name);
}

Expression FormulaParser::applied(const Token& name) {
  lexer_.expect(Tok::open_paren, "`(`");
  std::vector<Expression> arguments;
  while (!lexer_.accept(Tok::close_paren)) {
    arguments.push_back(formula());
    if (!lexer_.at(Tok::close_paren)) lexer_.expect(Tok::comma, "`,` or `)`");
  }
  if (arguments.size() == 1 && !lexicon_.find_symbol(name.text)) {
    if (name.text == "abs") return node(Op::absolute, name.span, std::move(arguments[0]));
    if (const auto type = lexicon_.find_type(name.text)) return in_type(std::move(arguments[0]), *type, name.span);
  }
  return {.op = Op::apply,
          .symbol = lexicon_.symbol(name),
          .operands = std::move(arguments),
          .span = lexer_.since(name.span)};
}

}  // namespace propter::foc
