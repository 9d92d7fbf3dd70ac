#include "foc/lower/statements.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::foc {

bool is_network(const Theory& theory, const Expression& weight) {
  if (weight.op != Op::apply || weight.type != real_type || theory.symbols[weight.symbol].given) return false;
  return std::ranges::none_of(theory.definitions, [&](const Definition& definition) {
    return std::ranges::any_of(definition.rules,
                               [&](const DefiningRule& rule) { return rule.head.symbol == weight.symbol; });
  });
}

RelationId StatementLowering::add_relation(Role role, std::span<const Slot> columns) {
  Schema schema{role};
  for (const Slot slot : columns) schema.columns.push_back(logic_.slots[slot].domain);
  return book_.relations.add(std::move(schema));
}

Condition StatementLowering::selector(PremiseKind kind, Span span) {
  book_.selectors.push_back({add_relation(Role::selector, {}), kind, span});
  return logic_.atom(book_.selectors.back().relation, {});
}

void StatementLowering::add_sentence(const Expression& sentence, bool blamed) {
  std::vector<Condition> parts{~formulas_.formula(sentence)};
  if (blamed) parts.push_back(selector(PremiseKind::sentence, sentence.span));
  book_.denials.push_back({logic_.query({}, parts), sentence.span});
}

void StatementLowering::cause(const Expression& head, const Expression* value, Draft body, Span span) {
  std::vector<Slot> row = formulas_.slots(head.operands, body);
  if (value != nullptr) row.push_back(formulas_.slot(*value, body));
  book_.rules.push_back(
      {formulas_.relation(head.symbol), std::move(row), logic_.query(std::move(body.locals), body.parts), span});
}

/// A law that is not assumed may cause anything of its head's shape. So a conflict names the law that fails to cause an
/// atom, as well as one that causes too much.
void StatementLowering::free_head(const Expression& head, Condition assumed, Span span) {
  constexpr double most_freed_atoms = 10'000;
  const RelationId target = formulas_.relation(head.symbol);
  const std::vector<const Domain*> columns = book_.relations[target].columns;
  std::vector<Slot> row;
  std::vector<Slot> variables;
  std::vector<const Domain*> ranges;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool fixed = i < head.operands.size() && head.operands[i].op == Op::constant;
    row.push_back(fixed ? logic_.constant(head.operands[i].value)
                        : variables.emplace_back(logic_.add_slot(columns[i])));
    if (!fixed) ranges.push_back(columns[i]);
  }
  if (count_tuples(ranges) > most_freed_atoms) return;
  const Condition at_will = logic_.atom(add_relation(Role::input, variables), variables);
  book_.rules.push_back({target, std::move(row), logic_.query(variables, {~assumed, at_will}), span});
}

void StatementLowering::add_rule(const DefiningRule& rule, bool blamed) {
  Draft body;
  if (blamed) free_head(rule.head, body.parts.emplace_back(selector(PremiseKind::rule, rule.span)), rule.span);
  formulas_.bind(rule.variables, body);
  body.parts.push_back(formulas_.formula(rule.body));
  cause(rule.head, rule.value ? &*rule.value : nullptr, std::move(body), rule.span);
}

void StatementLowering::add_law(const Effect& law, const OwnRelations& own, bool blamed) {
  causal_ = &own;
  Draft context;
  if (blamed) {
    context.parts.push_back(selector(PremiseKind::law, law.span));
    for_each_effect(law, [&](const Effect& part) {
      if (part.kind == EffectKind::atom) free_head(part.formula, context.parts[0], law.span);
    });
  }
  effect(law, context, law.span);
}

/// `context` has just the effect's variable context as its locals, and holds where the effect is relevant.
void StatementLowering::effect(const Effect& effect, const Draft& context, Span law) {
  Draft inner;
  switch (effect.kind) {
    case EffectKind::atom:
      return cause(effect.formula, nullptr, context, law);
    case EffectKind::both:
      for (const Effect& part : effect.parts) this->effect(part, context, law);
      return;
    case EffectKind::conditional:
    case EffectKind::all:
      inner = context;
      formulas_.bind(effect.variables, inner);
      inner.parts.push_back(formulas_.formula(effect.formula));
      return this->effect(effect.parts[0], inner, law);
    case EffectKind::select: {
      formulas_.bind(effect.variables, inner);
      inner.parts.push_back(formulas_.formula(effect.formula));
      Chooser chooser{.effect = &effect};
      for (const VariableId variable : effect.variables) chooser.types.push_back(theory_.variables[variable].type);
      return this->effect(effect.parts[0], choose(std::move(chooser), context, inner, law), law);
    }
    case EffectKind::either: {
      inner.locals = {
          logic_.add_slot(&book_.branch_numbers.emplace_back(0, static_cast<Value>(effect.parts.size()) - 1))};
      const RelationId pick = logic_.nodes[choose({.effect = &effect}, context, inner, law).parts[0].node].relation;
      for (std::size_t i = 0; i < effect.parts.size(); ++i) {
        std::vector<Slot> row = context.locals;
        row.push_back(logic_.constant(static_cast<Value>(i)));
        this->effect(effect.parts[i], {context.locals, {logic_.atom(pick, std::move(row))}}, law);
      }
      return;
    }
    case EffectKind::create:
      return create(effect, effect.variables, context, law);
  }
}

void StatementLowering::create(const Effect& effect, std::span<const VariableId> variables, const Draft& context,
                               Span law) {
  if (variables.empty()) return this->effect(effect.parts[0], context, law);
  const TypeId type = theory_.variables[variables[0]].type;
  const Slot element = logic_.add_slot(&universe_.domain(type), variables[0]);
  formulas_.bind(variables[0], element);
  Node candidate{
      .kind = NodeKind::candidate, .chooser = static_cast<ChooserId>(book_.choosers.size()), .slots = context.locals};
  candidate.slots.push_back(element);
  const Draft inner =
      choose({.effect = &effect, .types = {type}}, context, {{element}, {logic_.add(std::move(candidate))}}, law);
  book_.rules.push_back({causal_->existence.at(type), {element}, logic_.query(inner.locals, inner.parts), law});
  create(effect, variables.subspan(1), inner, law);
}

/// Returns the context of the effects inside the choice.
Draft StatementLowering::choose(Chooser chooser, const Draft& context, const Draft& qualification, Span law) {
  chooser.outer = context.locals;
  chooser.picked = qualification.locals;
  std::vector<Slot> row = chooser.outer;
  row.append_range(chooser.picked);
  chooser.context = add_relation(Role::derived, chooser.outer);
  chooser.pick = add_relation(Role::picked, row);
  chooser.qualification = logic_.query(qualification.locals, qualification.parts);
  weigh(chooser);
  book_.rules.push_back({chooser.context, chooser.outer, logic_.query(chooser.outer, context.parts), law});
  // This rule says what may be picked. The chooser itself decides when it is.
  std::vector<Condition> possible = qualification.parts;
  possible.push_back(logic_.atom(chooser.context, chooser.outer));
  book_.rules.push_back({chooser.pick, row, logic_.query(row, possible), law});
  const Condition picked = logic_.atom(chooser.pick, row);
  book_.choosers.add(std::move(chooser));
  return {row, {picked}};
}

void StatementLowering::weigh(Chooser& chooser) {
  const std::vector<Expression>& weights = chooser.effect->weights;
  if (!weights.empty() && is_network(theory_, weights[0])) return bind_network(chooser);
  for (const Expression& weight : weights) {
    for_each_node(weight, [&](const Expression& part) {
      if (part.op == Op::apply && !formulas_.is_settled({.op = Op::apply, .symbol = part.symbol}))
        throw Diagnostic("UnknownWeight",
                         formatted("a weight is computed from given symbols, and `{}` is not fixed by the structure",
                                   theory_.symbols[part.symbol].name),
                         part.span, "give it in full and do not force it, or write a law for each case");
    });
    chooser.weights.push_back(formulas_.value_of(weight));
  }
}

/// `net(x):: C` is a neural fact. In a `Select` or an `Or`, the last argument names the outcome.
void StatementLowering::bind_network(Chooser& chooser) {
  const Effect& effect = *chooser.effect;
  const Expression& first = effect.weights[0];
  const bool is_fact = effect.kind == EffectKind::either && effect.parts.size() == 1;
  const auto misuse = [&](Span span) {
    const std::string& name = theory_.symbols[first.symbol].name;
    return Diagnostic(
        "UnknownWeight", formatted("`{}` is not given, and is not used as a network's output can be", name), span,
        formatted("write {0}(x):: C, or Select v in T by {0}(x, v): C, or {0}(x, a):: A Or {0}(x, b):: B", name));
  };
  if (!is_fact && first.operands.empty()) throw misuse(first.span);
  const std::size_t inputs = first.operands.size() - (is_fact ? 0 : 1);
  for (const Expression& weight : effect.weights) {
    Draft draft;
    if (weight.op != Op::apply || weight.symbol != first.symbol) throw misuse(weight.span);
    const std::vector<Slot> row = formulas_.slots(weight.operands, draft);
    if (&weight == &first)
      chooser.network_inputs.assign(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(inputs));
    const bool names_outcome = is_fact || (effect.kind == EffectKind::either
                                               ? logic_.slots[row.back()].constant
                                               : chooser.picked == std::vector{row.back()} && effect.formula.is_true());
    if (!draft.parts.empty() || !names_outcome ||
        !std::ranges::equal(chooser.network_inputs, std::span(row).first(inputs)) ||
        std::ranges::count(chooser.network_inputs, chooser.picked[0]) > 0)
      throw misuse(weight.span);
  }
  chooser.network = first.symbol;
}

}  // namespace propter::foc
