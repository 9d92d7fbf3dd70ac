// From NestNF to DefF, and on to FO(ID).
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/transform/entries.hpp"
#include "foc/transform/existence.hpp"
#include "foc/transform/forms.hpp"

namespace propter::foc {
namespace {

Expression is_above_zero(const Expression& weight) {
  return make_formula(Op::greater, {weight, make_constant(int_type, 0)});
}

/// Turns one entry of NestNF after another into entries of DefF.
class SelectionWriter {
 public:
  explicit SelectionWriter(Theory& theory) : theory_(theory), predicates_(theory), existence_(theory, predicates_) {}

  void run(Budget& budget) {
    for (Effect& law : std::exchange(theory_.laws, {})) {
      budget.poll();
      entry_ = CausalEntry::of(std::move(law));
      write(entry_.effect);
    }
    existence_.add_sentences();
  }

 private:
  void write(const Effect& effect) {
    switch (effect.kind) {
      case EffectKind::atom:
        return cause(effect.formula, {}, {});
      case EffectKind::conditional:
      case EffectKind::both:
      case EffectKind::all:
        for (const Effect& part : effect.parts) cause(part.formula, effect.variables, qualification(effect));
        return;
      case EffectKind::either:
        return write_either(effect);
      case EffectKind::select:
        return write_select(effect);
      case EffectKind::create:
        return write_create(effect);
    }
  }

  [[nodiscard]] Expression qualification(const Effect& effect) const {
    return conjoined({existence_.of(effect.variables), existence_.restricted(effect.formula)});
  }

  void cause(const Expression& atom, const Context& variables, Expression condition) {
    Expression body =
        conjoined({existence_.of(entry_.context), existence_.restricted(entry_.relevance), std::move(condition)});
    theory_.laws.push_back(
        CausalEntry{extended(entry_.context, variables), std::move(body), {.formula = existence_.restricted(atom)}}
            .law());
  }

  void require_always(Expression formula) {
    theory_.sentences.push_back(quantified_over(Op::forall, entry_.context, std::move(formula)));
  }

  /// A sentence is read in the final structure, where everything exists.
  void require_if_relevant(Expression formula) {
    require_always(entry_.relevance.is_true() ? std::move(formula)
                                              : make_formula(Op::implication, {entry_.relevance, std::move(formula)}));
  }

  Expression selection_atom(const std::string& stem, const Context& picked) {
    const Context arguments = extended(entry_.context, picked);
    for (const VariableId id : arguments)
      if (const Variable& variable = theory_.variables[id]; !theory_.types[variable.type].domain.finite())
        throw Diagnostic(
            "Unsupported",
            formatted("a choice over all of {} has no finite selection", theory_.types[variable.type].name),
            variable.span, formatted("give `{}` a type that is listed", variable.name));
    return predicates_.atom(stem, arguments);
  }

  /// With probabilities, a branch of chance 0 is never taken, and what the branches leave is for taking none.
  void write_either(const Effect& effect) {
    std::vector<Expression> passed;
    for (const Effect& branch : effect.parts) {
      std::vector<Expression> taken = passed;
      if (&branch != &effect.parts.back() || !effect.weights.empty()) {
        taken.push_back(selection_atom("Choose", {}));
        passed.push_back(make_formula(Op::negation, {taken.back()}));
      }
      const Expression is_taken = conjoined(std::move(taken));
      cause(branch.formula, {}, is_taken);
      if (effect.weights.empty()) continue;
      const Expression& chance = effect.weights[&branch - effect.parts.data()];
      if (chance.op != Op::constant || chance.value == 0)
        require_always(make_formula(Op::implication, {is_taken, is_above_zero(chance)}));
    }
    if (effect.weights.empty()) return;
    const Expression total = effect.weights.size() == 1 ? effect.weights[0] : make_formula(Op::add, effect.weights);
    require_always(make_formula(Op::implication, {conjoined(std::move(passed)), compared_to_one(total, Op::less)}));
  }

  /// An instance has its pick even where it is not relevant: that can decide whether the fixpoint is two-valued.
  void write_select(Effect effect) {
    if (!effect.weights.empty()) effect.formula = conjoined({effect.formula, is_above_zero(effect.weights[0])});
    const Expression picks = selection_atom("Sel", effect.variables);
    cause(effect.parts[0].formula, effect.variables, conjoined({picks, qualification(effect)}));
    const auto has_elements = [&](VariableId id) { return !theory_.types[theory_.variables[id].type].domain.empty(); };
    if (std::ranges::all_of(effect.variables, has_elements))
      require_always(compared_to_one(number_of(effect.variables, picks), Op::equal));
    require_if_relevant(quantified_over(Op::exists, effect.variables, conjoined({picks, effect.formula})));
  }

  void write_create(const Effect& effect) {
    std::vector<Expression> all_created;
    for (const VariableId variable : effect.variables) {
      const Expression creates = all_created.emplace_back(selection_atom("Create", {variable}));
      cause(existence_.created(variable), {variable}, creates);
      require_always(compared_to_one(number_of({variable}, creates), Op::less_equal));
      require_if_relevant(quantified_over(Op::exists, {variable}, creates));
      existence_.note_creator(entry_.context, creates);
    }
    cause(effect.parts[0].formula, effect.variables, conjoined(std::move(all_created)));
  }

  Theory& theory_;
  NewPredicates predicates_;
  Existence existence_;
  CausalEntry entry_;
};

/// IDP-Z3 0.12 fails on `=>` and `<=>` in an inductive rule. What replaces them is the same in three-valued logic too.
/// Each `<=>` doubles its operands, so those nested too deep stay.
void spell_out_arrows(Expression& formula, int doublings_left = 4) {
  const bool doubles = formula.op == Op::equivalence && doublings_left > 0;
  for (Expression& operand : formula.operands) spell_out_arrows(operand, doublings_left - (doubles ? 1 : 0));
  const auto negated = [&](std::size_t index) { return make_formula(Op::negation, {formula.operands[index]}); };
  if (formula.op == Op::implication) formula = make_formula(Op::disjunction, {negated(0), formula.operands[1]});
  if (doubles)
    formula = make_formula(Op::disjunction, {conjoined(formula.operands), conjoined({negated(0), negated(1)})});
}

/// IDP-Z3 0.12 reads no predicate that is given in part. A table that `is enumerated` asks about has to stay.
void state_partial_predicates(Theory& theory) {
  std::set<SymbolId> asked_about;
  for_each_expression(theory, [&](const Expression& root) {
    for_each_node(root, [&](const Expression& node) {
      if (node.op == Op::enumerated) asked_about.insert(node.symbol);
    });
  });
  for (const SymbolId id : theory.symbols.ids()) {
    Symbol& symbol = theory.symbols[id];
    if (!symbol.is_predicate() || !symbol.given || symbol.given->full || asked_about.contains(id)) continue;
    for (auto cell = symbol.given->cells.begin(); cell != symbol.given->cells.end();) {
      Expression atom{.op = Op::apply, .symbol = id};
      for (const TypeId type : symbol.arguments) atom.operands.push_back(make_constant(type, *cell++));
      theory.sentences.push_back(*cell++ != 0 ? atom : make_formula(Op::negation, {atom}));
    }
    symbol.given.reset();
  }
}

}  // namespace

void to_definition_form(Theory& theory, Budget& budget) {
  to_nesting_normal_form(theory, budget);
  SelectionWriter(theory).run(budget);
}

void to_inductive_definition(Theory& theory, Budget& budget) {
  to_definition_form(theory, budget);
  Definition definition;
  for (Effect& law : std::exchange(theory.laws, {})) {
    CausalEntry entry = CausalEntry::of(std::move(law));
    definition.rules.push_back({.variables = std::move(entry.context),
                                .head = std::move(entry.effect.formula),
                                .body = std::move(entry.relevance)});
  }
  if (!definition.rules.empty()) theory.definitions.push_back(std::move(definition));
  for (Definition& each : theory.definitions)
    for (DefiningRule& rule : each.rules) spell_out_arrows(rule.body);
  state_partial_predicates(theory);
}

}  // namespace propter::foc
