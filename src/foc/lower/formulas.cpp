// Connectives, atoms and comparisons. Terms are in terms.cpp.
#include "foc/lower/formulas.hpp"

#include <algorithm>
#include <utility>

namespace propter::foc {

FormulaLowering::FormulaLowering(Rulebook& book, const Universe& universe, const Reading& reading)
    : book_(book),
      logic_(book.logic),
      universe_(universe),
      theory_(universe.theory()),
      open_domain_(reading.open_domain),
      slot_of_(theory_.variables.size(), none<Slot>) {}

RelationId FormulaLowering::relation(SymbolId symbol) const {
  return is_own(symbol) ? own_->symbols.at(symbol) : book_.of_symbol[symbol];
}

void FormulaLowering::bind(std::span<const VariableId> variables, Draft& draft) {
  for (const VariableId variable : variables) {
    const TypeId type = theory_.variables[variable].type;
    const Slot slot = slot_of_[variable] = logic_.add_slot(&universe_.domain(type), variable);
    draft.locals.push_back(slot);
    draft.determined = false;
    // On a fixed domain everything exists in the end, so only the causal theory has to wait for it.
    if (own_ != nullptr && own_->existence.contains(type))
      draft.parts.push_back(logic_.atom(own_->existence.at(type), {slot}));
    else if (open_domain_ && book_.existence[type] != none<RelationId>)
      draft.parts.push_back(logic_.atom(book_.existence[type], {slot}));
  }
}

Condition FormulaLowering::close(Draft& draft, Condition last) {
  draft.parts.push_back(last);
  return logic_.exists(std::move(draft.locals), std::move(draft.parts), draft.determined);
}

Condition FormulaLowering::formula(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  const auto parts = [&] {
    std::vector<Condition> lowered;
    lowered.reserve(operands.size());
    for (const Expression& operand : operands) lowered.push_back(formula(operand));
    return lowered;
  };
  Draft draft;
  switch (expression.op) {
    case Op::constant:
      return expression.value != 0 ? Logic::truth : ~Logic::truth;
    case Op::variable:
      return logic_.compare(Op::equal, leaf(slot_of_[expression.variable]), leaf(logic_.constant(1)));
    case Op::apply:
    case Op::enumerated:
      return application(expression);
    case Op::negation:
      return ~formula(operands[0]);
    case Op::conjunction:
      return logic_.all_of(parts());
    case Op::disjunction:
      return logic_.any_of(parts());
    case Op::implication:
      return logic_.any_of({~formula(operands[0]), formula(operands[1])});
    case Op::equivalence:
      return logic_.add({.kind = NodeKind::equivalence, .parts = parts()});
    case Op::forall:
      bind(expression.variables, draft);
      return ~close(draft, ~formula(operands[0]));
    case Op::exists:
      bind(expression.variables, draft);
      return close(draft, formula(operands[0]));
    case Op::conditional: {
      const Condition test = formula(operands[0]);
      return logic_.any_of({logic_.all_of({test, formula(operands[1])}), logic_.all_of({~test, formula(operands[2])})});
    }
    default:
      return comparison(expression);
  }
}

Condition FormulaLowering::application(const Expression& atom) {
  RelationId target = relation(atom.symbol);
  if (atom.op == Op::enumerated) {
    const auto [entry, added] = enumerated_.try_emplace(atom.symbol);
    if (added)
      entry->second = book_.relations.add(
          {Role::enumerated, universe_.domains(theory_.symbols[atom.symbol].arguments), atom.symbol});
    target = entry->second;
  }
  Draft draft;
  std::vector<Slot> arguments = slots(atom.operands, draft);
  return close(draft, logic_.atom(target, std::move(arguments)));
}

/// Joining the graphs of k unknown functions takes |values|^k steps, less one factor for an equality. Beyond one
/// factor, a threshold over all the values is smaller.
Condition FormulaLowering::comparison(const Expression& expression) {
  const Op op = expression.op;
  const Expression& left = expression.operands[0];
  const Expression& right = expression.operands[1];
  Unknowns unknowns;
  count_unknowns(left, unknowns);
  count_unknowns(right, unknowns);
  const auto is_sought = [&](const Expression& side) {
    return op == Op::equal && side.op == Op::variable && !universe_.domain(side.type).finite();
  };
  const std::size_t joinable = op == Op::equal || op == Op::unequal ? 2 : 1;
  if (theory_.types[left.type].numeric() && (unknowns.aggregate || unknowns.leaves > joinable) && !is_sought(left) &&
      !is_sought(right)) {
    Draft draft;
    const Condition test = linear(op, left, right, draft);
    return close(draft, test);
  }
  if (op != Op::unequal || unknowns.leaves == 0) return flat_comparison(op, left, right);
  return logic_.all_of({has_value(left), has_value(right), ~flat_comparison(Op::equal, left, right)});
}

Condition FormulaLowering::flat_comparison(Op op, const Expression& left, const Expression& right) {
  Draft draft;
  if (op == Op::equal && (left.op == Op::apply || right.op == Op::apply)) {
    const Expression& call = left.op == Op::apply ? left : right;
    std::vector<Slot> row = slots(call.operands, draft);
    row.push_back(slot(left.op == Op::apply ? right : left, draft));
    return close(draft, logic_.atom(relation(call.symbol), std::move(row)));
  }
  Term first = term(left, draft);
  Term second = term(right, draft);
  return close(draft, logic_.compare(op, std::move(first), std::move(second)));
}

Condition FormulaLowering::has_value(const Expression& term) {
  if (is_total(term)) return Logic::truth;
  Draft draft;
  if (term.op != Op::apply || is_partial(term.symbol) ||
      std::ranges::any_of(term.operands, [&](const Expression& argument) { return is_real(argument); })) {
    slot(term, draft);
    return close(draft, Logic::truth);
  }
  // Only the arguments can be at fault, so the function's own values need not be gone through.
  for (std::size_t i = 0; i < term.operands.size(); ++i) {
    if (fits(term, i) && is_total(term.operands[i])) continue;
    Term value = this->term(term.operands[i], draft);
    const Slot place = logic_.add_slot(&universe_.domain(theory_.symbols[term.symbol].arguments[i]));
    draft.locals.push_back(place);
    draft.parts.push_back(logic_.compare(Op::equal, leaf(place), std::move(value)));
  }
  return close(draft, Logic::truth);
}

bool FormulaLowering::is_settled(const Expression& expression) const {
  if (expression.op == Op::apply && (!book_.settled[expression.symbol] || is_own(expression.symbol))) return false;
  for (const VariableId variable : expression.variables)
    if (book_.existence[theory_.variables[variable].type] != none<RelationId>) return false;
  return std::ranges::all_of(expression.operands, [&](const Expression& operand) { return is_settled(operand); });
}

bool FormulaLowering::is_partial(SymbolId symbol) const {
  return theory_.symbols[symbol].origin == Origin::accessor || is_own(symbol);
}

bool FormulaLowering::fits(const Expression& call, std::size_t i) const {
  const Expression& argument = call.operands[i];
  const TypeId type = theory_.symbols[call.symbol].arguments[i];
  if (argument.type == type) return true;
  const Domain& wanted = universe_.domain(type);
  return argument.op == Op::constant ? wanted.contains(argument.value)
                                     : wanted.includes(universe_.domain(argument.type));
}

bool FormulaLowering::is_total(const Expression& term) const {
  if (term.type == bool_type) return true;
  if (term.op == Op::count) return true;
  if (term.op == Op::minimum || term.op == Op::maximum) return false;
  if (term.op == Op::divide || term.op == Op::modulo || term.op == Op::power) {
    const Expression& second = term.operands[1];
    if (second.op != Op::constant || second.value <= 0) return false;
  }
  if (term.op == Op::apply) {
    if (is_partial(term.symbol)) return false;
    for (std::size_t i = 0; i < term.operands.size(); ++i)
      if (!fits(term, i)) return false;
  }
  return std::ranges::all_of(term.operands, [&](const Expression& operand) { return is_total(operand); });
}

}  // namespace propter::foc
