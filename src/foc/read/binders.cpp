// The part of `FormulaParser` that binds variables: quantifiers, aggregates, and the sets that variables range over.
#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/read.hpp"
#include "foc/read/formulas.hpp"

namespace propter::foc {
namespace {

/// From the least to the greatest member, if the guard spells out a set of integer constants.
std::optional<Domain> integer_hull(const Expression& guard) {
  std::vector<Value> members;
  bool all_constant = true;
  for_each_node(guard, [&](const Expression& test) {
    if (test.op != Op::equal && test.op != Op::less_equal && test.op != Op::greater_equal) return;
    all_constant &= test.operands[1].op == Op::constant && test.operands[1].type == int_type;
    members.push_back(test.operands[1].value);
  });
  if (!all_constant || members.empty()) return std::nullopt;
  return Domain(std::ranges::min(members), std::ranges::max(members));
}

}  // namespace

Expression Binder::guarding(Expression formula) const {
  if (guards.empty()) return formula;
  const Span span{guards[0].span.begin, std::max(formula.span.end, guards.back().span.end)};
  std::vector<Expression> parts = guards;
  if (!formula.is_true()) parts.push_back(std::move(formula));
  return parts.size() == 1 ? std::move(parts[0]) : make_formula(Op::conjunction, std::move(parts), span);
}

VariableId FormulaParser::new_variable(const Token& name) {
  if (scope_.size() >= max_variables)
    throw Diagnostic("InputTooLarge", formatted("more than {} variables are bound here", max_variables), name.span);
  const TypeId type = lexicon_.declared_type(name.text).value_or(none<TypeId>);
  scope_.push_back(theory_.variables.add({std::string(name.text), type, name.span}));
  return scope_.back();
}

Binder FormulaParser::bind() {
  Binder binder;
  do {
    std::vector<std::vector<VariableId>> tuples;
    do {
      const bool bracketed = lexer_.accept(Tok::open_paren);
      tuples.emplace_back();
      do {
        binder.variables.push_back(new_variable(lexer_.expect(Tok::name, "a variable")));
        tuples.back().push_back(binder.variables.back());
      } while (bracketed && lexer_.accept(Tok::comma));
      if (bracketed) lexer_.expect(Tok::close_paren, "`,` or `)`");
    } while (lexer_.accept(Tok::comma));
    if (lexer_.accept("in")) bind_range(binder, tuples);
  } while (lexer_.accept(Tok::comma));
  return binder;
}

void FormulaParser::bind_range(Binder& binder, std::span<const std::vector<VariableId>> tuples) {
  const Lexer range = lexer_;
  if (lexer_.peek().text == "$") refuse("a Concept", lexer_.peek().span);
  const auto type = lexer_.at_name() ? lexicon_.find_type(lexer_.peek().text) : std::nullopt;
  for (const std::vector<VariableId>& tuple : tuples) {
    lexer_ = range;
    if (type && tuple.size() == 1) {
      theory_.variables[tuple[0]].type = *type;
      lexer_.take();
      continue;
    }
    std::vector<Expression> members;
    members.reserve(tuple.size());
    for (const VariableId variable : tuple)
      members.push_back(make_variable(theory_, variable, theory_.variables[variable].span));
    binder.guards.push_back(member_of(std::move(members)));
    // The range decides the types, whatever the body does with the variables.
    if (const Expression& guard = binder.guards.back(); guard.op == Op::apply) {
      const std::vector<TypeId>& types = theory_.symbols[guard.symbol].arguments;
      for (std::size_t i = 0; i < std::min(tuple.size(), types.size()); ++i)
        theory_.variables[tuple[i]].type = types[i];
    } else if (const auto hull = integer_hull(guard); hull && tuple.size() == 1) {
      theory_.variables[tuple[0]].type = int_type;
      const Span span = guard.span;
      for (const auto& [op, end] : {std::pair(Op::greater_equal, hull->low()), {Op::less_equal, hull->high()}})
        binder.guards.push_back(
            make_formula(op, {make_variable(theory_, tuple[0], span), make_constant(int_type, end, span)}, span));
    }
  }
}

Expression FormulaParser::member_of(std::vector<Expression> tuple) {
  const Span start = tuple[0].span;
  if (lexer_.at(Tok::open_brace)) return in_set(tuple);
  const Token name = lexer_.expect_name("a type, a predicate or `{`");
  const auto type = lexicon_.find_type(name.text);
  if (type && tuple.size() == 1) return in_type(std::move(tuple[0]), *type, start);
  const auto symbol = lexicon_.find_symbol(name.text);
  if (!symbol && type)
    throw Diagnostic("TypeError", "a tuple of variables ranges over a predicate, not a type", name.span);
  if (!symbol) lexicon_.unknown(tuple.size() == 1 ? "type" : "symbol", name);
  return {.op = Op::apply, .symbol = *symbol, .operands = std::move(tuple), .span = lexer_.since(start)};
}

Expression FormulaParser::in_type(Expression element, TypeId type, Span start) {
  const VariableId witness = theory_.variables.add({formatted("_{}", theory_.variables.size()), type, start});
  Expression result =
      node(Op::exists, start, node(Op::equal, start, make_variable(theory_, witness, start), std::move(element)));
  result.variables = {witness};
  return result;
}

Expression FormulaParser::in_set(std::span<const Expression> tuple) {
  const Level level(*this);
  const Span start = tuple[0].span;
  std::vector<Expression> cases;
  for (lexer_.take(); !lexer_.accept(Tok::close_brace);) {
    std::vector<Expression> tests;
    if (tuple.size() > 1) lexer_.expect(Tok::open_paren, "`(`");
    for (const Expression& member : tuple) {
      if (&member != tuple.data()) lexer_.expect(Tok::comma, "`,`");
      const Span item = lexer_.peek().span;
      Expression value = term();
      if (lexer_.accept(Tok::dots)) {
        tests.push_back(node(Op::greater_equal, item, copy_of(member), std::move(value)));
        tests.push_back(node(Op::less_equal, item, copy_of(member), term()));
      } else {
        tests.push_back(node(Op::equal, item, copy_of(member), std::move(value)));
      }
    }
    if (tuple.size() > 1) lexer_.expect(Tok::close_paren, "`)`");
    cases.push_back(tests.size() == 1 ? std::move(tests[0])
                                      : make_formula(Op::conjunction, std::move(tests), lexer_.since(start)));
    if (!lexer_.at(Tok::close_brace)) lexer_.expect(Tok::comma, "`,` or `}`");
  }
  if (cases.empty()) return make_constant(bool_type, 0, lexer_.since(start));
  return cases.size() == 1 ? std::move(cases[0]) : make_formula(Op::disjunction, std::move(cases), lexer_.since(start));
}

Expression FormulaParser::quantified() {
  const Token sign = lexer_.take();
  if (sign.kind == Tok::forall && lexer_.at(Tok::equal)) lexer_.fail("a variable", "inequality is written ~=");
  const auto counted = sign.kind == Tok::exists ? accept_comparison() : std::nullopt;
  if (counted && !lexer_.at(Tok::integer)) lexer_.fail("a whole number");
  Expression bound = counted ? primary() : Expression{};
  const Binder binder = bind();
  lexer_.expect(Tok::colon, "`in`, `,` or `:`");
  Expression body = formula();
  unbind(binder);
  if (sign.kind == Tok::exists) {
    body = binder.guarding(std::move(body));
  } else if (!binder.guards.empty()) {
    body = node(Op::implication, sign.span, binder.guarding({}), std::move(body));
  }
  Expression result = node(counted                    ? Op::count
                           : sign.kind == Tok::exists ? Op::exists
                                                      : Op::forall,
                           sign.span, std::move(body));
  result.variables = binder.variables;
  return counted ? node(*counted, sign.span, std::move(result), std::move(bound)) : result;
}

/// `#{x: φ}`, `sum(lambda x: t)`, `sum{{t | x: φ}}` or `min{t | x: φ}`.
Expression FormulaParser::aggregate(Op op, Span start) {
  const Level level(*this);
  Expression result{.op = op, .operands = std::vector<Expression>(op == Op::count ? 1 : 2)};
  if (op != Op::count && lexer_.accept(Tok::open_paren)) {
    lexer_.take();
    const Binder binder = bind();
    lexer_.expect(Tok::colon, "`in`, `,` or `:`");
    result.variables = binder.variables;
    result.operands[0] = binder.guarding({});
    result.operands[1] = formula();
    unbind(binder);
    lexer_.expect(Tok::close_paren, "an operator or `)`");
  } else {
    braced_aggregate(result);
  }
  result.span = lexer_.since(start);
  return result;
}

void FormulaParser::braced_aggregate(Expression& result) {
  lexer_.expect(Tok::open_brace, "`{`");
  const bool doubled = lexer_.accept(Tok::open_brace);
  // The term stands before the variables that it uses, so it is read last.
  const Lexer at_term = lexer_;
  for (int depth = 0; result.op != Op::count && (depth > 0 || !lexer_.accept(Tok::disjunction)); lexer_.take()) {
    depth += lexer_.at(Tok::open_paren) || lexer_.at(Tok::open_brace) ? 1 : 0;
    depth -= lexer_.at(Tok::close_paren) || lexer_.at(Tok::close_brace) ? 1 : 0;
    if (depth < 0 || lexer_.at(Tok::end))
      lexer_.fail("`|`", "write an aggregate as in sum{{ weight(x) | x in T: chosen(x) }}");
  }
  const Binder binder = bind();
  result.variables = binder.variables;
  result.operands[0] = binder.guarding(lexer_.accept(Tok::colon) ? formula() : Expression{});
  lexer_.expect(Tok::close_brace, "an operator or `}`");
  if (doubled) lexer_.expect(Tok::close_brace, "`}}`");
  if (result.op != Op::count) {
    const Lexer after = std::exchange(lexer_, at_term);
    result.operands[1] = term();
    lexer_.expect(Tok::disjunction, "`|`");
    lexer_ = after;
  }
  unbind(binder);
}

}  // namespace propter::foc
