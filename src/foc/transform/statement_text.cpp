#include "foc/transform/statement_text.hpp"

#include "base/format.hpp"
#include "foc/transform/entries.hpp"

namespace propter::foc {

std::string value_text(const Theory& theory, TypeId type, Value value) {
  const std::string text = theory.spell(type, value);
  return theory.sort(type) == Sort::real && text.find_first_of("./") == std::string::npos ? text + ".0" : text;
}

StatementPrinter::StatementPrinter(const Theory& theory) : theory_(theory), taken_(names_in_use(theory)) {}

std::string StatementPrinter::bind(std::span<const VariableId> variables) {
  return joined_texts(variables, ", ", [&](VariableId id) {
    const Variable& variable = theory_.variables[id];
    const std::string stem = variable.name.starts_with('_') ? "v" : variable.name;
    std::string name = stem;
    for (int number = 2; !taken_.insert(name).second; ++number) name = stem + std::to_string(number);
    bound_[id] = name;
    return formatted("{} in {}", name, theory_.types[variable.type].name);
  });
}

void StatementPrinter::unbind(std::span<const VariableId> variables) {
  for (const VariableId id : variables) taken_.erase(bound_.extract(id).mapped());
}

std::string StatementPrinter::expression(const Expression& node, Tightness needed) {
  const Form result = form(node);
  return result.tightness < needed ? formatted("({})", result.text) : result.text;
}

StatementPrinter::Form StatementPrinter::infix(const Expression& node, const char* sign, Tightness tightness) {
  const auto tighter = static_cast<Tightness>(raw(tightness) + 1);
  return {joined_texts(node.operands, sign, [&](const Expression& operand) { return expression(operand, tighter); }),
          tightness};
}

StatementPrinter::Form StatementPrinter::sum(const Expression& node) {
  std::string text = expression(node.operands[0], Tightness::product);
  for (const Expression& term : std::span(node.operands).subspan(1))
    text += term.op == Op::minus ? " - " + expression(term.operands[0], Tightness::product)
                                 : " + " + expression(term, Tightness::product);
  return {text, Tightness::sum};
}

/// The left operand of `/` or `^`, which mean something else on integers.
std::string StatementPrinter::real_operand(const Expression& node) {
  const std::string text = expression(node, Tightness::primary);
  return node.op == Op::to_real ? formatted("(1.0 * {})", text) : text;
}

std::string StatementPrinter::application(const Expression& node) {
  return formatted("{}({})", node.op == Op::absolute ? "abs" : theory_.symbols[node.symbol].name,
                   joined_texts(node.operands, ", ", [&](const Expression& argument) { return text(argument); }));
}

std::string StatementPrinter::aggregate(const Expression& node) {
  std::string set = bind(node.variables);
  set += ": " + text(node.operands[0]);
  if (node.op != Op::count) set = formatted(" {} | {} ", expression(node.operands[1], Tightness::sum), set);
  unbind(node.variables);
  if (node.op == Op::sum) return "sum{{" + set + "}}";
  return (node.op == Op::count ? "#{" : node.op == Op::minimum ? "min{" : "max{") + set + "}";
}

StatementPrinter::Form StatementPrinter::form(const Expression& node) {
  const auto operand = [&](std::size_t index, Tightness needed) { return expression(node.operands[index], needed); };
  switch (node.op) {
    case Op::constant: {
      const std::string value = value_text(theory_, node.type, node.value);
      return {value, value.starts_with('-') ? Tightness::sign : Tightness::primary};
    }
    case Op::variable:
      return {bound_.at(node.variable)};
    case Op::apply:
    case Op::absolute:
      return {application(node)};
    case Op::enumerated:
      return {application(node) + " is enumerated", Tightness::binder};
    case Op::negation:
      return {"~" + operand(0, Tightness::primary), Tightness::comparison};
    case Op::conjunction:
      return infix(node, " & ", Tightness::conjunction);
    case Op::disjunction:
      return infix(node, " | ", Tightness::disjunction);
    case Op::implication:
      return infix(node, " => ", Tightness::implication);
    case Op::equivalence:
      return infix(node, " <=> ", Tightness::implication);
    case Op::forall:
    case Op::exists: {
      const std::string binder = (node.op == Op::forall ? "!" : "?") + bind(node.variables);
      const std::string body = text(node.operands[0]);
      unbind(node.variables);
      return {binder + ": " + body, Tightness::binder};
    }
    case Op::equal:
      return infix(node, " = ", Tightness::comparison);
    case Op::unequal:
      return infix(node, " ~= ", Tightness::comparison);
    case Op::less:
      return infix(node, " < ", Tightness::comparison);
    case Op::less_equal:
      return infix(node, " =< ", Tightness::comparison);
    case Op::greater:
      return infix(node, " > ", Tightness::comparison);
    case Op::greater_equal:
      return infix(node, " >= ", Tightness::comparison);
    case Op::minus:
      return {"-" + operand(0, Tightness::primary), Tightness::sign};
    case Op::add:
      return sum(node);
    case Op::multiply:
      return infix(node, " * ", Tightness::product);
    case Op::modulo:
      return infix(node, " % ", Tightness::product);
    case Op::divide:
    case Op::power:
      return {formatted("{} {} {}", real_operand(node.operands[0]), node.op == Op::divide ? '/' : '^',
                        operand(1, Tightness::primary)),
              Tightness::product};
    case Op::to_real:
      return form(node.operands[0]);
    case Op::conditional:
      return {formatted("if {} then {} else {}", operand(0, Tightness::implication), operand(1, Tightness::implication),
                        operand(2, Tightness::implication)),
              Tightness::binder};
    case Op::count:
    case Op::sum:
    case Op::minimum:
    case Op::maximum:
      break;
  }
  return {aggregate(node)};
}

std::string StatementPrinter::text(const DefiningRule& rule) {
  std::string result = rule.variables.empty() ? "" : "!" + bind(rule.variables) + ": ";
  result += text(rule.head);
  if (rule.value) result += " = " + expression(*rule.value, Tightness::sum);
  if (!rule.body.is_true()) result += " <- " + text(rule.body);
  unbind(rule.variables);
  return result;
}

std::string StatementPrinter::unit(const Effect& effect) {
  return effect.kind == EffectKind::atom ? text(effect) : formatted("({})", text(effect));
}

std::string StatementPrinter::text(const Effect& effect) {
  switch (effect.kind) {
    case EffectKind::atom:
      return text(effect.formula);
    case EffectKind::conditional:
      return unit(effect.parts[0]) + " <- " + text(effect.formula);
    case EffectKind::both:
      return joined_texts(effect.parts, " And ", [&](const Effect& part) { return unit(part); });
    case EffectKind::either:
      return joined_texts(effect.parts, " Or ", [&](const Effect& part) {
        if (effect.weights.empty()) return unit(part);
        return expression(effect.weights[&part - effect.parts.data()], Tightness::sum) + ":: " + unit(part);
      });
    case EffectKind::all:
    case EffectKind::select:
    case EffectKind::create:
      break;
  }
  std::string result = effect.kind == EffectKind::all ? "All " : effect.kind == EffectKind::select ? "Select " : "New ";
  result += bind(effect.variables);
  if (!effect.formula.is_true()) result += " [" + text(effect.formula) + "]";
  if (!effect.weights.empty()) result += " by " + expression(effect.weights[0], Tightness::sum);
  result += ": " + text(effect.parts[0]);
  unbind(effect.variables);
  return result;
}

}  // namespace propter::foc
