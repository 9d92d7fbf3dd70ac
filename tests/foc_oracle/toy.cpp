#include "foc_oracle/toy.hpp"

namespace toy {
namespace {

const std::string type_names[] = {"A", "B", "N", "Bool"};

template <class Items, class Spell>
std::string joined(const Items& items, const std::string& separator, Spell spell) {
  std::string all;
  for (const auto& item : items) all += (all.empty() ? "" : separator) + spell(item);
  return all;
}

std::string binder(const std::vector<Variable>& bound) {
  return joined(bound, ", ", [](Variable one) { return "x" + std::to_string(one.id) + " in " + type_names[one.type]; });
}

std::string law_text(const Theory& theory, const Law& law) {
  const auto part = [&](const Law& inner) {
    const int chance = law.tenths.empty() ? -1 : law.tenths[&inner - law.parts.data()];
    return (chance < 0 ? "" : std::to_string(chance) + "/10:: ") + "(" + law_text(theory, inner) + ")";
  };
  if (law.op == "atom") return text(theory, law.formula);
  if (law.op == "<-") return part(law.parts[0]) + " <- " + text(theory, law.formula);
  if (law.op == "And" || law.op == "Or") return joined(law.parts, " " + law.op + " ", part);
  return law.op + " " + binder(law.bound) + (law.op == "New" ? "" : " [" + text(theory, law.formula) + "]") +
         (law.weight ? " by " + text(theory, *law.weight) : "") + ": " + part(law.parts[0]);
}

std::string table_text(const Theory& theory, const Symbol& symbol) {
  const std::string rows = joined(symbol.given, ", ", [&](const auto& row) {
    std::string arguments;
    for (std::size_t i = 0; i < row.first.size(); ++i)
      arguments += (i == 0 ? "" : ", ") + name(theory, symbol.arguments[i], row.first[i]);
    return "(" + arguments + ") -> " + name(theory, symbol.result, row.second);
  });
  return symbol.otherwise ? " := {" + rows + "} else " + name(theory, symbol.result, *symbol.otherwise)
                          : " :> {" + rows + "}";
}

}  // namespace

std::vector<Tuple> tuples(const std::vector<Type>& types, const std::array<int, 3>& sizes) {
  std::vector<Tuple> all{{}};
  for (const Type type : types) {
    std::vector<Tuple> longer;
    for (const Tuple& start : all)
      for (int value = 0; value < sizes[type]; ++value) longer.emplace_back(start).push_back(value);
    all = longer;
  }
  return all;
}

std::string name(const Theory& theory, Type type, int value) {
  if (type == Bool) return value != 0 ? "true" : "false";
  if (type == N) return std::to_string(value);
  if (value >= theory.listed[type]) return type_names[type] + "_" + std::to_string(value - theory.listed[type] + 1);
  return (type == A ? "a" : "b") + std::to_string(value);
}

std::string text(const Theory& theory, const Expr& expression) {
  const auto& [op, type, number, args, bound] = expression;
  const auto spell = [&](const Expr& inner) { return text(theory, inner); };
  if (op == "const") return name(theory, type, number);
  if (op == "var") return "x" + std::to_string(number);
  if (op == "apply") return "s" + std::to_string(number) + "(" + joined(args, ", ", spell) + ")";
  if (op == "~" || op == "abs") return "(" + op + "(" + spell(args[0]) + "))";
  if (op == "if") return "(if " + spell(args[0]) + " then " + spell(args[1]) + " else " + spell(args[2]) + ")";
  if (op == "!" || op == "?") return "(" + op + binder(bound) + ": " + spell(args[0]) + ")";
  if (op == "#") return "#{" + binder(bound) + ": " + spell(args[0]) + "}";
  if (!bound.empty()) return op + "{{" + spell(args[1]) + " | " + binder(bound) + ": " + spell(args[0]) + "}}";
  return "(" + joined(args, " " + op + " ", spell) + ")";
}

std::string text(const Theory& theory) {
  std::string all = "vocabulary V {\n";
  for (const Type type : {A, B, N})
    all += "  type " + type_names[type] + " := {" +
           joined(tuples({type}, theory.listed), ", ", [&](const Tuple& one) { return name(theory, type, one[0]); }) +
           "}\n";
  std::string structure;
  for (std::size_t i = 0; i < theory.symbols.size(); ++i) {
    const Symbol& symbol = theory.symbols[i];
    all += "  s" + std::to_string(i) + ": (" +
           joined(symbol.arguments, " * ", [](Type type) { return type_names[type]; }) + ") -> " +
           type_names[symbol.result] + "\n";
    if (symbol.otherwise || !symbol.given.empty())
      structure += "  s" + std::to_string(i) + table_text(theory, symbol) + ".\n";
  }
  all += "}\ntheory T:V {\n  causal {\n";
  for (const Law& law : theory.laws) all += "    " + law_text(theory, law) + ".\n";
  all += "  }\n";
  for (const std::vector<Rule>& definition : theory.definitions) {
    all += "  {\n";
    for (const Rule& rule : definition)
      all += "    " + (rule.bound.empty() ? "" : "!" + binder(rule.bound) + ": ") + text(theory, rule.head) +
             (rule.value ? " = " + text(theory, *rule.value) : "") + " <- " + text(theory, rule.body) + ".\n";
    all += "  }\n";
  }
  for (const Expr& sentence : theory.sentences) all += "  " + text(theory, sentence) + ".\n";
  return all + "}\nstructure S:V {\n" + structure + "}\n";
}

}  // namespace toy
