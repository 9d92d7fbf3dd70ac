#include "foc/read/types.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::foc {
namespace {

/// A variable without a type takes that of the arguments where it stands or, failing that, of a term that it equals.
class Inference {
 public:
  explicit Inference(Theory& theory) : theory_(theory) {}

  void collect(const Expression& root) {
    for_each_node(root, [&](const Expression& node) {
      if (node.op == Op::equal || node.op == Op::unequal) equate(node.operands[0], node.operands[1]);
      if (node.op != Op::apply && node.op != Op::enumerated) return;
      const std::vector<TypeId>& arguments = theory_.symbols[node.symbol].arguments;
      for (std::size_t i = 0; i < std::min(arguments.size(), node.operands.size()); ++i)
        use(node.operands[i], arguments[i]);
    });
  }
  void equate(const Expression& a, const Expression& b) { equalities_.emplace_back(&a, &b); }

  void finish() {
    for (const auto& [variable, type] : uses_) theory_.variables[variable].type = type;
    for (bool changed = true; std::exchange(changed, false);)
      for (const auto& [a, b] : equalities_) changed = pass_on(*a, *b) || pass_on(*b, *a) || changed;
  }

 private:
  [[nodiscard]] bool untyped(const Expression& term) const {
    return term.op == Op::variable && theory_.variables[term.variable].type == none<TypeId>;
  }

  void use(const Expression& term, TypeId type) {
    if (!untyped(term)) return;
    const TypeId first = uses_.try_emplace(term.variable, type).first->second;
    const std::string& name = theory_.variables[term.variable].name;
    if (first != type)
      throw Diagnostic(
          "TypeError",
          formatted("`{}` is used as both {} and {}", name, theory_.types[first].name, theory_.types[type].name),
          term.span, formatted("say which it ranges over: {} in {}", name, theory_.types[first].name));
  }

  bool pass_on(const Expression& from, const Expression& to) {
    if (!untyped(to) || untyped(from)) return false;
    TypeId& type = theory_.variables[to.variable].type;
    if (from.op == Op::variable) type = theory_.variables[from.variable].type;
    if (from.op == Op::apply) type = theory_.symbols[from.symbol].result;
    if (from.op == Op::constant && !theory_.types[from.type].numeric()) type = from.type;
    return !untyped(to);
  }

  Theory& theory_;
  std::map<VariableId, TypeId> uses_;
  std::vector<std::pair<const Expression*, const Expression*>> equalities_;
};

class TypeChecker {
 public:
  explicit TypeChecker(Theory& theory) : theory_(theory) {}

  void expect(Expression& expression, TypeId type) {
    check(expression);
    convert(expression, type);
  }

  void number(Expression& term) {
    check(term);
    if (!theory_.types[term.type].numeric()) mismatch(term, "a number");
  }

  void bound(std::span<const VariableId> variables) const {
    for (const VariableId id : variables)
      if (const Variable& variable = theory_.variables[id]; variable.type == none<TypeId>)
        throw Diagnostic("TypeError", formatted("the type of `{}` does not follow from its use", variable.name),
                         variable.span, formatted("write {} in TYPE", variable.name));
  }

  void head(Expression& atom) {
    if (atom.op != Op::apply || theory_.symbols[atom.symbol].origin != Origin::declared)
      throw Diagnostic("TypeError", "only a declared symbol can be defined or caused", atom.span);
    check(atom);
  }

  void effect(Effect& law) {
    bound(law.variables);
    if (law.kind == EffectKind::atom) {
      head(law.formula);
      if (law.formula.type != bool_type)
        throw Diagnostic("TypeError", "an effect is a predicate atom, and this is a function", law.span);
    } else {
      expect(law.formula, bool_type);
    }
    for (const VariableId id : law.variables) {
      const Variable& variable = theory_.variables[id];
      if (law.kind == EffectKind::create && !can_grow(variable.type))
        throw Diagnostic(
            "TypeError", formatted("New cannot create an element of {}", theory_.types[variable.type].name),
            variable.span, "numbers, truth values and the types in a constructor cannot grow: use Select to pick one");
    }
    // In a chance, 1/3 is a third.
    exact_division_ = true;
    for (Expression& weight : law.weights) expect(weight, real_type);
    exact_division_ = false;
    for (Effect& part : law.parts) effect(part);
  }

 private:
  [[nodiscard]] bool can_grow(TypeId type) const {
    return theory_.sort(type) == Sort::element && std::ranges::none_of(theory_.symbols, [&](const Symbol& symbol) {
             return symbol.origin == Origin::constructor &&
                    (symbol.result == type || std::ranges::count(symbol.arguments, type) > 0);
           });
  }

  [[nodiscard]] std::string describe(TypeId type) const {
    if (type == bool_type) return "a formula";
    if (theory_.types[type].numeric()) return theory_.sort(type) == Sort::real ? "a real" : "an integer";
    return formatted("an element of {}", theory_.types[type].name);
  }

  [[noreturn]] void mismatch(const Expression& found, const std::string& wanted, std::string help = {}) const {
    throw Diagnostic("TypeError", formatted("expected {}, but this is {}", wanted, describe(found.type)), found.span,
                     std::move(help));
  }

  void convert(Expression& expression, TypeId type) {
    const Sort from = theory_.sort(expression.type);
    const Sort to = theory_.sort(type);
    if (from == Sort::integer && to == Sort::real) {
      Expression real{.op = Op::to_real, .type = real_type, .span = expression.span};
      if (expression.op == Op::constant)
        real = make_constant(real_type, theory_.reals.from_integer(expression.value), expression.span);
      if (expression.op != Op::constant) real.operands.push_back(std::move(expression));
      expression = std::move(real);
    } else if (from != to || (from == Sort::element && expression.type != type)) {
      mismatch(expression, describe(type));
    }
  }

  /// Converts checked terms to one type, and returns it.
  TypeId unify(std::span<Expression> terms, bool real = false) {
    TypeId common = terms[0].type;
    if (theory_.types[common].numeric()) {
      real |= std::ranges::any_of(terms, [&](const Expression& term) { return theory_.sort(term.type) == Sort::real; });
      common = real ? real_type : int_type;
    }
    for (Expression& term : terms) convert(term, common);
    return common;
  }

  void application(Expression& node) {
    const Symbol& symbol = theory_.symbols[node.symbol];
    const std::size_t arity = symbol.arguments.size();
    if (node.operands.size() != arity) {
      Diagnostic error("TypeError",
                       formatted("`{}` takes {} argument{}, not {}", symbol.name, arity, arity == 1 ? "" : "s",
                                 node.operands.size()),
                       node.span);
      error.notes.emplace_back("it is declared here", symbol.span);
      throw Diagnostic(error);
    }
    const bool outer = std::exchange(exact_division_, false);
    for (std::size_t i = 0; i < arity; ++i) expect(node.operands[i], symbol.arguments[i]);
    exact_division_ = outer;
    node.type = node.op == Op::apply ? symbol.result : bool_type;
  }

  void connective(Expression& node) {
    const bool outer = std::exchange(exact_division_, false);
    for (Expression& operand : node.operands) check(operand);
    exact_division_ = outer;
    for (Expression& operand : node.operands)
      if (operand.type != bool_type)
        mismatch(operand, "a formula",
                 node.op == Op::implication ? "<= is implication from right to left; `at most` is =<" : "");
  }

  void equality(Expression& node) {
    for (Expression& operand : node.operands) check(operand);
    if (unify(node.operands) != bool_type) return;
    const bool negated = std::exchange(node.op, Op::equivalence) == Op::unequal;
    if (!negated) return;
    Expression negation = make_formula(Op::negation, {}, node.span);
    negation.operands.push_back(std::move(node));
    node = std::move(negation);
  }

  void check(Expression& node) {
    bound(node.variables);
    std::vector<Expression>& operands = node.operands;
    switch (node.op) {
      case Op::constant:
      case Op::to_real:
        return;
      case Op::variable:
        node.type = theory_.variables[node.variable].type;
        return;
      case Op::apply:
      case Op::enumerated:
        return application(node);
      case Op::negation:
      case Op::conjunction:
      case Op::disjunction:
      case Op::implication:
      case Op::equivalence:
      case Op::forall:
      case Op::exists:
        return connective(node);
      case Op::equal:
      case Op::unequal:
        return equality(node);
      case Op::less:
      case Op::less_equal:
      case Op::greater:
      case Op::greater_equal:
        for (Expression& operand : operands) number(operand);
        unify(operands);
        return;
      case Op::minus:
      case Op::add:
      case Op::multiply:
      case Op::divide:
      case Op::absolute:
        for (Expression& operand : operands) number(operand);
        node.type = unify(operands, node.op == Op::divide && exact_division_);
        return;
      case Op::modulo:
        for (Expression& operand : operands) expect(operand, int_type);
        node.type = int_type;
        return;
      case Op::power:
        number(operands[0]);
        expect(operands[1], int_type);
        node.type = unify(std::span(operands).first(1), exact_division_);
        return;
      case Op::conditional:
        expect(operands[0], bool_type);
        check(operands[1]);
        check(operands[2]);
        node.type = unify(std::span(operands).subspan(1));
        return;
      case Op::count:
        connective(node);
        node.type = int_type;
        return;
      case Op::sum:
      case Op::minimum:
      case Op::maximum:
        expect(operands[0], bool_type);
        number(operands[1]);
        node.type = unify(std::span(operands).subspan(1));
        return;
    }
  }

  Theory& theory_;
  bool exact_division_ = false;
};

void infer_variables(Theory& theory, const Expression& expression) {
  Inference inference(theory);
  inference.collect(expression);
  inference.finish();
}

}  // namespace

void check_formula(Theory& theory, Expression& formula) {
  infer_variables(theory, formula);
  TypeChecker(theory).expect(formula, bool_type);
}

void check_number_term(Theory& theory, Expression& term) {
  infer_variables(theory, term);
  TypeChecker(theory).number(term);
}

void check_types(Theory& theory, DefiningRule& rule) {
  Inference inference(theory);
  inference.collect(rule.head);
  inference.collect(rule.body);
  if (rule.value) {
    inference.equate(rule.head, *rule.value);
    inference.collect(*rule.value);
  }
  inference.finish();
  TypeChecker checker(theory);
  checker.bound(rule.variables);
  checker.head(rule.head);
  checker.expect(rule.body, bool_type);
  const Symbol& symbol = theory.symbols[rule.head.symbol];
  if (rule.value) checker.expect(*rule.value, symbol.result);
  if (!rule.value && !symbol.is_predicate())
    throw Diagnostic("TypeError", formatted("a rule for the function `{}` must give its value", symbol.name),
                     rule.head.span, formatted("write {}(...) = VALUE <- ...", symbol.name));
  if (rule.value && symbol.is_predicate()) {
    rule.body = make_formula(Op::conjunction, {std::move(*rule.value), std::move(rule.body)}, rule.span);
    rule.value.reset();
  }
}

void check_types(Theory& theory, Effect& law) {
  Inference inference(theory);
  for_each_effect(law, [&](const Effect& part) {
    inference.collect(part.formula);
    for (const Expression& weight : part.weights) inference.collect(weight);
  });
  inference.finish();
  TypeChecker(theory).effect(law);
}

}  // namespace propter::foc
