#include "foc/transform/existence.hpp"

#include <utility>

#include "foc/read/lexicon.hpp"

namespace propter::foc {
namespace {

Expression unary_atom(SymbolId predicate, Expression argument) {
  return {.op = Op::apply, .symbol = predicate, .operands = {std::move(argument)}};
}

}  // namespace

Expression number_of(Context variables, Expression formula) {
  Expression result =
      variables.empty()
          ? make_formula(Op::conditional, {std::move(formula), make_constant(int_type, 1), make_constant(int_type, 0)})
          : quantified_over(Op::count, std::move(variables), std::move(formula));
  result.type = int_type;
  return result;
}

Expression compared_to_one(Expression number, Op comparison) {
  return make_formula(comparison, {std::move(number), make_constant(int_type, 1)});
}

Existence::Existence(Theory& theory, NewPredicates& predicates) : theory_(theory) {
  for (const Effect& law : theory.laws)
    for_each_effect(law, [&](const Effect& effect) {
      if (effect.kind != EffectKind::create) return;
      for (const VariableId variable : effect.variables) {
        const TypeId type = theory.variables[variable].type;
        if (growing_.contains(type)) continue;
        const std::string name = unquoted(theory.types[type].name);
        growing_[type] = {predicates.declare("Initial_" + name, {type}), predicates.declare("Created_" + name, {type}),
                          theory.variables.add({"y", type})};
      }
    });
  for_each_expression(theory, [&](const Expression& root) {
    for_each_node(root, [&](const Expression& node) {
      if (node.op == Op::constant && growing_.contains(node.type)) growing_[node.type].named.insert(node.value);
    });
  });
}

Expression Existence::created(VariableId variable) const {
  return unary_atom(growing_.at(theory_.variables[variable].type).created, make_variable(theory_, variable));
}

Expression Existence::of(std::span<const VariableId> variables) const {
  std::vector<Expression> parts;
  for (const VariableId variable : variables)
    if (const auto growing = growing_.find(theory_.variables[variable].type); growing != growing_.end())
      parts.push_back(make_formula(
          Op::disjunction, {unary_atom(growing->second.initial, make_variable(theory_, variable)), created(variable)}));
  return conjoined(std::move(parts));
}

Expression Existence::restricted(Expression formula) const {
  for (Expression& operand : formula.operands) operand = restricted(std::move(operand));
  Expression exist = of(formula.variables);
  if (exist.is_true()) return formula;
  std::vector<Expression> parts(2);
  parts[0] = std::move(exist);
  parts[1] = std::move(formula.operands[0]);
  formula.operands[0] =
      formula.op == Op::forall ? make_formula(Op::implication, std::move(parts)) : conjoined(std::move(parts));
  return formula;
}

void Existence::note_creator(Context context, Expression creates) {
  GrowingType& growing = growing_.at(creates.operands.back().type);
  creates.operands.back() = make_variable(theory_, growing.variable);
  growing.creators.push_back({std::move(context), std::move(creates)});
}

void Existence::add_sentences() {
  for (auto& [type, growing] : growing_) add_sentences(type, growing);
}

void Existence::add_sentences(TypeId type, GrowingType& growing) {
  const Context element{growing.variable};
  Expression origins{.op = Op::add, .type = int_type};
  origins.operands.push_back(number_of({}, unary_atom(growing.initial, make_variable(theory_, growing.variable))));
  for (Creator& creator : growing.creators)
    origins.operands.push_back(number_of(std::move(creator.context), std::move(creator.creates)));
  theory_.sentences.push_back(quantified_over(Op::forall, element, compared_to_one(std::move(origins), Op::equal)));
  theory_.sentences.push_back(quantified_over(Op::forall, element, of(element)));

  for (const Value named : growing.named)
    theory_.sentences.push_back(unary_atom(growing.initial, make_constant(type, named)));
  for (const SymbolId function : theory_.symbols.ids()) {
    if (theory_.symbols[function].result != type) continue;
    Expression value{.op = Op::apply, .type = type, .symbol = function};
    Context arguments;
    for (const TypeId argument : theory_.symbols[function].arguments) {
      arguments.push_back(theory_.variables.add({"x", argument}));
      value.operands.push_back(make_variable(theory_, arguments.back()));
    }
    theory_.sentences.push_back(quantified_over(Op::forall, arguments, unary_atom(growing.initial, std::move(value))));
  }
}

}  // namespace propter::foc
