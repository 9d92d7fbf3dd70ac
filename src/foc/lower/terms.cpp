// The part of `FormulaLowering` that lowers terms, either to a value in a slot or to a linear sum.
#include <algorithm>
#include <utility>

#include "foc/lower/formulas.hpp"

namespace propter::foc {
namespace {

bool is_aggregate(Op op) { return op == Op::count || op == Op::sum || op == Op::minimum || op == Op::maximum; }

Term converted(Term term, bool real) { return real && !term.real ? operation(Op::to_real, std::move(term)) : term; }

}  // namespace

void FormulaLowering::count_unknowns(const Expression& term, Unknowns& unknowns) const {
  const bool opaque = is_aggregate(term.op) || term.op == Op::conditional || term.type == bool_type;
  if (opaque || term.op == Op::apply) {
    if (is_settled(term)) return;
    ++unknowns.leaves;
    unknowns.aggregate |= is_aggregate(term.op);
    return;
  }
  for (const Expression& operand : term.operands) count_unknowns(operand, unknowns);
}

std::vector<Slot> FormulaLowering::slots(std::span<const Expression> expressions, Draft& draft) {
  std::vector<Slot> result;
  result.reserve(expressions.size() + 1);
  for (const Expression& expression : expressions) result.push_back(slot(expression, draft));
  return result;
}

Slot FormulaLowering::slot(const Expression& expression, Draft& draft) {
  Term value = term(expression, draft);
  if (value.is_leaf()) return value.slot;
  draft.locals.push_back(logic_.add_slot());
  draft.parts.push_back(logic_.compare(Op::equal, leaf(draft.locals.back(), is_real(expression)), std::move(value)));
  return draft.locals.back();
}

Term FormulaLowering::term(const Expression& expression, Draft& draft) {
  const bool real = is_real(expression);
  if (expression.op == Op::constant) return leaf(logic_.constant(expression.value), real);
  if (expression.op == Op::variable) return leaf(slot_of_[expression.variable], real);
  if (expression.type == bool_type) {
    const Condition test = formula(expression);
    return computed(expression,
                    {logic_.collect(Op::conditional, {}, {test}, leaf(logic_.constant(1))),
                     logic_.collect(Op::conditional, {}, {~test}, leaf(logic_.constant(0)))},
                    draft);
  }
  if (expression.op == Op::conditional) {
    const Condition test = formula(expression.operands[0]);
    std::vector<Collection> branches;
    for (const bool taken : {true, false}) {
      Draft branch{.parts = {taken ? test : ~test}};
      Term value = term(expression.operands[taken ? 1 : 2], branch);
      branches.push_back(logic_.collect(Op::conditional, std::move(branch.locals), branch.parts, std::move(value)));
    }
    return computed(expression, std::move(branches), draft);
  }
  if (is_aggregate(expression.op)) return computed(expression, {aggregate(expression, draft)}, draft);
  if (expression.op != Op::apply) return arithmetic(expression, expression.operands, draft);
  const auto is_fixed = [&](const Expression& operand) { return is_settled(operand); };
  if ((book_.settled[expression.symbol] && !is_own(expression.symbol)) ||
      std::ranges::all_of(expression.operands, is_fixed))
    return graph_value(expression, draft);
  // The ways to each value are merged, or f(f(f(x))) would follow every path through the values.
  Draft inner;
  Term value = graph_value(expression, inner);
  return computed(expression, {logic_.collect(Op::conditional, std::move(inner.locals), inner.parts, std::move(value))},
                  draft);
}

Term FormulaLowering::graph_value(const Expression& expression, Draft& draft) {
  std::vector<Slot> row = slots(expression.operands, draft);
  row.push_back(draft.locals.emplace_back(logic_.add_slot()));
  draft.parts.push_back(logic_.atom(relation(expression.symbol), std::move(row)));
  draft.determined &= book_.settled[expression.symbol] && !is_own(expression.symbol);
  return leaf(draft.locals.back(), is_real(expression));
}

Term FormulaLowering::computed(const Expression& expression, std::vector<Collection> collections, Draft& draft) {
  const Slot result = draft.locals.emplace_back(logic_.add_slot());
  draft.parts.push_back(logic_.add(
      {.kind = NodeKind::value, .slots = {result}, .collections = std::move(collections), .span = expression.span}));
  draft.determined = draft.determined && is_settled(expression);
  return leaf(result, is_real(expression));
}

/// Over more than two unknowns, each half first merges the ways in which it gets a value. That keeps the work
/// polynomial.
Term FormulaLowering::arithmetic(const Expression& expression, std::span<const Expression> operands, Draft& draft) {
  const auto unknown_leaves = [&](std::span<const Expression> terms) {
    Unknowns unknowns;
    for (const Expression& operand : terms) count_unknowns(operand, unknowns);
    return unknowns.leaves;
  };
  Term result{.op = expression.op, .real = is_real(expression), .span = expression.span};
  if (operands.size() == 1 || unknown_leaves(operands) <= 2) {
    for (const Expression& operand : operands) result.operands.push_back(term(operand, draft));
    return result;
  }
  for (const auto half : {operands.first(operands.size() / 2), operands.subspan(operands.size() / 2)}) {
    Draft inner;
    Term value = half.size() == 1 ? term(half[0], inner) : arithmetic(expression, half, inner);
    const bool real = value.real;
    result.operands.push_back(computed(
        expression, {logic_.collect(Op::conditional, std::move(inner.locals), inner.parts, std::move(value))}, draft));
    result.operands.back().real = real;
  }
  return result;
}

Collection FormulaLowering::value_of(const Expression& expression, Op op) {
  Draft draft;
  Term value = term(expression, draft);
  return logic_.collect(op, std::move(draft.locals), draft.parts, std::move(value));
}

Collection FormulaLowering::aggregate(const Expression& expression, Draft& draft) {
  const auto members = [&] {
    Draft inner;
    bind(expression.variables, inner);
    inner.parts.push_back(formula(expression.operands[0]));
    return inner;
  };
  if (expression.op != Op::count && !is_total(expression.operands[1])) {
    Draft gap = members();
    draft.parts.push_back(~close(gap, ~has_value(expression.operands[1])));
  }
  Draft inner = members();
  Term weight = expression.op == Op::count ? leaf(logic_.constant(1)) : term(expression.operands[1], inner);
  return logic_.collect(expression.op == Op::count ? Op::sum : expression.op, std::move(inner.locals), inner.parts,
                        std::move(weight));
}

Condition FormulaLowering::linear(Op op, const Expression& left, const Expression& right, Draft& draft) {
  const Term one = leaf(logic_.constant(1), is_real(left));
  const Span span{left.span.begin, std::max(left.span.end, right.span.end)};
  Node sum{
      .kind = NodeKind::linear, .op = op, .terms = {Term{.op = Op::add, .real = one.real, .span = span}}, .span = span};
  add_linear(left, one, sum, draft);
  add_linear(right, operation(Op::minus, one), sum, draft);
  return logic_.add(std::move(sum));
}

void FormulaLowering::add_linear(const Expression& expression, const Term& factor, Node& sum, Draft& draft) {
  const std::vector<Expression>& operands = expression.operands;
  const Op op = expression.op;
  const auto scaled = [&](Op by, const Expression& known) {
    return operation(by, factor, converted(term(known, draft), factor.real), expression.span);
  };
  if (is_settled(expression)) {
    sum.terms[0].operands.push_back(scaled(Op::multiply, expression));
  } else if (op == Op::add || op == Op::to_real || op == Op::minus) {
    for (const Expression& operand : operands)
      add_linear(operand, op == Op::minus ? operation(op, factor) : factor, sum, draft);
  } else if (op == Op::multiply && is_settled(operands[0])) {
    add_linear(operands[1], scaled(op, operands[0]), sum, draft);
  } else if ((op == Op::multiply || (op == Op::divide && is_real(expression))) && is_settled(operands[1])) {
    add_linear(operands[0], scaled(op, operands[1]), sum, draft);
  } else {
    // As the greatest of its possible values, any other term becomes a ladder of bounds, which search prunes well.
    Collection collection = is_aggregate(op) ? aggregate(expression, draft) : value_of(expression, Op::maximum);
    if (!is_aggregate(op)) draft.parts.push_back(has_value(expression));
    if (op == Op::minimum || op == Op::maximum) {
      Draft member;
      bind(expression.variables, member);
      const Condition qualifies = formula(operands[0]);
      draft.parts.push_back(close(member, qualifies));
    }
    collection.weight = converted(std::move(collection.weight), factor.real);
    collection.factor = factor;
    sum.collections.push_back(std::move(collection));
  }
}

}  // namespace propter::foc
