// The typed syntax tree of an FO(C) input: all its vocabularies, theories and structures as one plain value.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/ids.hpp"
#include "base/source.hpp"
#include "foc/domain.hpp"
#include "foc/reals.hpp"

namespace propter::foc {

enum class TypeId : std::uint32_t {};
enum class SymbolId : std::uint32_t {};
enum class VariableId : std::uint32_t {};

/// Every theory starts with these three.
inline constexpr TypeId bool_type{0};
inline constexpr TypeId int_type{1};
inline constexpr TypeId real_type{2};

enum class Sort : std::uint8_t { boolean, integer, real, element };

struct Type {
  std::string name;
  Sort sort = Sort::element;
  Domain domain;
  std::vector<std::string> elements;  ///< by value, spelt as in a structure: `ann`, `'New York'`, `rgb(t,u)`
  Span span;
  Span listing;  ///< where its elements are listed, if they are
  bool listed_in_vocabulary = false;

  [[nodiscard]] bool numeric() const { return sort == Sort::integer || sort == Sort::real; }
};

/// What the structures say of a symbol.
struct Table {
  /// Rows of the arguments and then the value, which for a predicate is 0 or 1. Sorted, and no two share arguments.
  std::vector<Value> cells;
  std::optional<Value> otherwise;  ///< the `else` value; 0 for a predicate that is given in full
  bool full = false;               ///< given with `:=`
  Span span;

  /// The value in the row for these arguments, if there is one.
  [[nodiscard]] std::optional<Value> find(std::span<const Value> arguments) const;
};

/// Constructed types bring symbols of their own, whose tables the reader fills in. An accessor's has gaps.
enum class Origin : std::uint8_t { declared, constructor, accessor, tester };

struct Symbol {
  std::string name;
  std::vector<TypeId> arguments;
  TypeId result = bool_type;
  Span span;
  Origin origin = Origin::declared;
  std::optional<Table> given;

  [[nodiscard]] bool is_predicate() const { return result == bool_type; }
  [[nodiscard]] bool given_in_full() const { return given && given->full; }
};

/// Each binder has variables of its own, so no id is shadowed, though a name may be.
struct Variable {
  std::string name;
  TypeId type = none<TypeId>;
  Span span;
};

enum class Op : std::uint8_t {
  constant,    ///< `value`; also `true` and `false`
  variable,    ///< `variable`
  apply,       ///< `symbol` of the operands
  enumerated,  ///< `symbol(operands) is enumerated`
  negation,
  conjunction,  ///< any number of operands
  disjunction,  ///< any number of operands
  implication,
  equivalence,
  forall,  ///< `variables`, and the body
  exists,
  equal,  ///< never of two formulas: that is an equivalence
  unequal,
  less,
  less_equal,
  greater,
  greater_equal,
  minus,  ///< one operand; `a - b` is the sum of a and minus b
  add,    ///< two or more operands
  multiply,
  divide,  ///< Euclidean on integers, as is `modulo`
  modulo,
  power,
  absolute,
  to_real,      ///< unwritten: an integer where a real is needed
  conditional,  ///< if, then, else
  count,        ///< `variables`, and the condition
  sum,          ///< `variables`; the condition, and the term
  minimum,
  maximum,
};

/// A term, or a formula: a term of type Bool. `x in {a, b}`, `!(x, y) in edge`, `?=1` and chained comparisons are
/// spelt out in these forms.
struct Expression {
  Op op = Op::constant;
  TypeId type = bool_type;
  Value value = 1;
  SymbolId symbol = none<SymbolId>;
  VariableId variable = none<VariableId>;
  std::vector<VariableId> variables;
  std::vector<Expression> operands;
  Span span;

  [[nodiscard]] bool is_true() const { return op == Op::constant && type == bool_type && value == 1; }
};

enum class EffectKind : std::uint8_t {
  atom,         ///< `formula`
  conditional,  ///< `parts[0] <- formula`
  both,         ///< `And` of the parts
  either,       ///< `Or` of the parts, with a weight for each or for none; `p:: C` alone has one part
  all,          ///< `All variables [formula]: parts[0]`
  select,       ///< `Select variables [formula] by weights[0]: parts[0]`
  create,       ///< `New variables: parts[0]`
};

/// A causal effect expression.
struct Effect {
  EffectKind kind = EffectKind::atom;
  Expression formula;  ///< `true` where none is written
  std::vector<VariableId> variables;
  std::vector<Effect> parts;
  std::vector<Expression> weights;  ///< reals
  Span span;
};

/// `!variables: head = value <- body.`
struct DefiningRule {
  std::vector<VariableId> variables;
  Expression head;
  std::optional<Expression> value;  ///< of a function
  Expression body;
  Span span;
};

struct Definition {
  std::vector<DefiningRule> rules;
  Span span;
};

struct Theory {
  Theory();

  std::string vocabulary = "V";
  IdVector<TypeId, Type> types;
  IdVector<SymbolId, Symbol> symbols;
  IdVector<VariableId, Variable> variables;
  Reals reals;
  std::vector<Expression> sentences;
  std::vector<Definition> definitions;
  std::vector<Effect> laws;  ///< the entries of the causal blocks

  [[nodiscard]] Sort sort(TypeId type) const { return types[type].sort; }
  [[nodiscard]] std::vector<const Domain*> domains(std::span<const TypeId> signature) const;
  /// As in a structure.
  [[nodiscard]] std::string spell(TypeId type, Value value) const;
  /// `holds(ann,card1)`
  [[nodiscard]] std::string spell(SymbolId symbol, std::span<const Value> arguments) const;
};

[[nodiscard]] Expression make_constant(TypeId type, Value value, Span span = {});
[[nodiscard]] Expression make_variable(const Theory& theory, VariableId variable, Span span = {});
[[nodiscard]] Expression make_formula(Op op, std::vector<Expression> operands, Span span = {});

/// Calls `visit` on the expression and all below it, parents first.
template <class Visit>
void for_each_node(const Expression& expression, const Visit& visit) {
  visit(expression);
  for (const Expression& operand : expression.operands) for_each_node(operand, visit);
}

/// Calls `visit` on the effect and all below it, parents first.
template <class Visit>
void for_each_effect(const Effect& effect, const Visit& visit) {
  visit(effect);
  for (const Effect& part : effect.parts) for_each_effect(part, visit);
}

/// Calls `visit` on each outermost formula and term.
template <class Visit>
void for_each_expression(const Theory& theory, const Visit& visit) {
  for (const Expression& sentence : theory.sentences) visit(sentence);
  for (const Definition& definition : theory.definitions)
    for (const DefiningRule& rule : definition.rules) {
      visit(rule.head);
      visit(rule.body);
      if (rule.value) visit(*rule.value);
    }
  for (const Effect& law : theory.laws)
    for_each_effect(law, [&](const Effect& effect) {
      visit(effect.formula);
      for (const Expression& weight : effect.weights) visit(weight);
    });
}

}  // namespace propter::foc
