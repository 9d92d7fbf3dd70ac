#include "foc/transform/entries.hpp"

#include <utility>

#include "foc/read/lexicon.hpp"

namespace propter::foc {

CausalEntry CausalEntry::of(Effect law) {
  if (!opens_entry(law)) return {.effect = std::move(law)};
  return {std::move(law.variables), std::move(law.formula), std::move(law.parts[0])};
}

Effect CausalEntry::law() && {
  if (context.empty() && relevance.is_true() && !opens_entry(effect)) return std::move(effect);
  Effect result{.kind = context.empty() ? EffectKind::conditional : EffectKind::all,
                .formula = std::move(relevance),
                .variables = std::move(context),
                .span = effect.span};
  result.parts.push_back(std::move(effect));
  return result;
}

Context extended(Context context, std::span<const VariableId> more) {
  context.append_range(more);
  return context;
}

Expression conjoined(std::vector<Expression> parts) {
  std::vector<Expression> kept;
  for (Expression& part : parts) {
    if (part.op == Op::conjunction)
      std::ranges::move(part.operands, std::back_inserter(kept));
    else if (!part.is_true())
      kept.push_back(std::move(part));
  }
  if (kept.empty()) return {};
  return kept.size() == 1 ? std::move(kept[0]) : make_formula(Op::conjunction, std::move(kept));
}

Expression quantified_over(Op quantifier, Context variables, Expression body) {
  if (variables.empty()) return body;
  Expression result{.op = quantifier, .variables = std::move(variables)};
  result.operands.push_back(std::move(body));
  return result;
}

std::set<std::string> names_in_use(const Theory& theory) {
  std::set<std::string> names;
  for (const Symbol& symbol : theory.symbols) names.insert(symbol.name);
  for (const Type& type : theory.types) {
    names.insert(type.name);
    names.insert(type.elements.begin(), type.elements.end());
  }
  return names;
}

NewPredicates::NewPredicates(Theory& theory) : theory_(theory), taken_(names_in_use(theory)) {}

SymbolId NewPredicates::declare(const std::string& name, std::vector<TypeId> arguments) {
  std::string unique = spelt(name);
  while (!taken_.insert(unique).second) unique = spelt(name + std::to_string(++last_number_[name]));
  return theory_.symbols.add({.name = std::move(unique), .arguments = std::move(arguments)});
}

Expression NewPredicates::atom(const std::string& stem, std::span<const VariableId> arguments) {
  Expression result{.op = Op::apply};
  std::vector<TypeId> types;
  for (const VariableId variable : arguments) {
    types.push_back(theory_.variables[variable].type);
    result.operands.push_back(make_variable(theory_, variable));
  }
  taken_.insert(stem);
  result.symbol = declare(stem, std::move(types));
  return result;
}

}  // namespace propter::foc
