#include "foc/theory.hpp"

#include <algorithm>
#include <utility>

namespace propter::foc {

std::optional<Value> Table::find(std::span<const Value> arguments) const {
  const std::size_t width = arguments.size() + 1;
  for (std::size_t low = 0, high = cells.size() / width; low < high;) {
    const std::size_t middle = (low + high) / 2;
    const auto [wanted, found] = std::mismatch(arguments.begin(), arguments.end(), &cells[middle * width]);
    if (wanted == arguments.end()) return *found;
    if (*found < *wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

Theory::Theory() {
  types.add({"Bool", Sort::boolean, Domain(0, 1), {"false", "true"}});
  types.add({"Int", Sort::integer, Domain::unbounded()});
  types.add({"Real", Sort::real, Domain::unbounded()});
}

std::vector<const Domain*> Theory::domains(std::span<const TypeId> signature) const {
  std::vector<const Domain*> result;
  result.reserve(signature.size());
  for (const TypeId type : signature) result.push_back(&types[type].domain);
  return result;
}

std::string Theory::spell(TypeId type, Value value) const {
  if (sort(type) == Sort::integer) return std::to_string(value);
  return sort(type) == Sort::real ? reals.spell(value) : types[type].elements[value];
}

std::string Theory::spell(SymbolId symbol, std::span<const Value> arguments) const {
  std::string text = symbols[symbol].name + "(";
  for (std::size_t i = 0; i < arguments.size(); ++i)
    text += (i == 0 ? "" : ",") + spell(symbols[symbol].arguments[i], arguments[i]);
  return text + ")";
}

Expression make_constant(TypeId type, Value value, Span span) { return {.type = type, .value = value, .span = span}; }

Expression make_variable(const Theory& theory, VariableId variable, Span span) {
  return {.op = Op::variable, .type = theory.variables[variable].type, .variable = variable, .span = span};
}

Expression make_formula(Op op, std::vector<Expression> operands, Span span) {
  return {.op = op, .operands = std::move(operands), .span = span};
}

}  // namespace propter::foc
