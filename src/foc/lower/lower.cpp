// Decides which relation each symbol is read from, and lowers all the statements.
#include <algorithm>
#include <numeric>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/lower/statements.hpp"

namespace propter::foc {
namespace {

template <class Visit>
void for_each_symbol(const Expression& expression, const Visit& visit) {
  for_each_node(expression, [&](const Expression& node) {
    if (node.op == Op::apply) visit(node.symbol);
  });
}

class TheoryLowering {
 public:
  TheoryLowering(const Universe& universe, const Reading& reading, Budget& budget)
      : universe_(universe),
        theory_(universe.theory()),
        reading_(reading),
        book_(budget),
        definitions_(theory_.definitions.size()) {}

  Rulebook run() {
    add_relations();
    note_weights();
    book_.settled = settled_symbols();
    FormulaLowering formulas(book_, universe_, reading_);
    StatementLowering statements(book_, universe_, formulas);
    const bool blamed = reading_.blame == Blame::everything;
    formulas.read_with(&causal_);
    for (const Effect& law : theory_.laws) statements.add_law(law, causal_, blamed);
    for (std::size_t i = 0; i < definitions_.size(); ++i) {
      formulas.read_with(&definitions_[i]);
      for (const DefiningRule& rule : theory_.definitions[i].rules)
        statements.add_rule(rule, blamed && !book_.rigid[rule.head.symbol]);
    }
    formulas.read_with(nullptr);
    for (const Expression& sentence : theory_.sentences) statements.add_sentence(sentence, blamed);
    if (reading_.goal) statements.add_sentence(*reading_.goal, blamed);
    for (const Expression& formula : reading_.formulas) book_.formulas.push_back(formulas.formula(formula));
    if (reading_.objective) add_objective(*reading_.objective, formulas);
    share_relations();
    book_.components = find_components(dependencies({}));
    return std::move(book_);
  }

 private:
  /// Whether the table of a symbol that is also caused or defined can stand for it: a constraint makes them equal.
  [[nodiscard]] bool reads_tables() const { return !reading_.probabilistic && !reading_.unconstrained; }

  void own(OwnRelations& owner, SymbolId symbol) {
    if (owner.symbols.contains(symbol)) return;
    Schema schema = book_.relations[book_.of_symbol[symbol]];
    schema.role = Role::derived;
    schema.causal = &owner == &causal_;
    owner.symbols[symbol] = book_.relations.add(std::move(schema));
    book_.ties.push_back({owner.symbols[symbol], book_.of_symbol[symbol]});
  }

  void add_relations() {
    for (const SymbolId id : theory_.symbols.ids()) {
      const Symbol& symbol = theory_.symbols[id];
      Schema schema{Role::input, universe_.domains(symbol.arguments), id, none<TypeId>, symbol.span};
      if (!symbol.is_predicate()) schema.columns.push_back(&universe_.domain(symbol.result));
      book_.of_symbol.add(book_.relations.add(std::move(schema)));
    }
    const IdVector<TypeId, bool> created = created_types(theory_);
    for (const TypeId type : theory_.types.ids()) {
      book_.existence.add(none<RelationId>);
      if (!created[type]) continue;
      Schema schema{Role::input, {&universe_.domain(type)}, none<SymbolId>, type, theory_.types[type].span};
      book_.existence[type] = book_.relations.add(schema);
      schema.role = Role::derived;
      causal_.existence[type] = book_.relations.add(schema);
      book_.ties.push_back({causal_.existence[type], book_.existence[type]});
    }
    for (const Effect& law : theory_.laws)
      for_each_effect(law, [&](const Effect& effect) {
        if (effect.kind == EffectKind::atom) own(causal_, effect.formula.symbol);
      });
    for (std::size_t i = 0; i < definitions_.size(); ++i)
      for (const DefiningRule& rule : theory_.definitions[i].rules) own(definitions_[i], rule.head.symbol);
  }

  void note_weights() {
    book_.rigid.assign(theory_.symbols.size(), false);
    bool computed = false;
    for (const Effect& law : theory_.laws)
      for_each_effect(law, [&](const Effect& effect) {
        for (const Expression& weight : effect.weights) {
          if (is_network(theory_, weight)) networks_.push_back(weight.symbol);
          for_each_symbol(weight, [&](SymbolId symbol) {
            book_.rigid[symbol] = true;
            computed |= !theory_.symbols[symbol].given && !is_network(theory_, weight);
          });
        }
      });
    if (computed) book_.rigid.assign(theory_.symbols.size(), true);
  }

  /// Those that are given in full, and those defined from settled ones alone.
  [[nodiscard]] IdVector<SymbolId, bool> settled_symbols() const {
    IdVector<SymbolId, bool> settled(theory_.symbols.size(), false);
    IdVector<SymbolId, bool> forcible(theory_.symbols.size(), false);
    IdVector<SymbolId, int> definers(theory_.symbols.size(), 0);
    for (const Fact& fact : reading_.forcible) forcible[fact.symbol] = true;
    for (const Tie& tie : book_.ties)
      if (const SymbolId symbol = book_.relations[tie.derived].symbol; symbol != none<SymbolId>) ++definers[symbol];
    const auto may_settle = [&](SymbolId symbol) {
      const bool kept = reading_.keep_all && (theory_.symbols[symbol].is_predicate() || definers[symbol] > 0);
      return !forcible[symbol] && (book_.rigid[symbol] || (reading_.blame != Blame::everything && !kept));
    };
    for (const SymbolId id : theory_.symbols.ids())
      settled[id] = theory_.symbols[id].origin != Origin::declared ||
                    (theory_.symbols[id].given_in_full() && may_settle(id) && (reads_tables() || definers[id] == 0));
    // One pass, since definitions are mostly written in order. To miss one costs only speed.
    for (std::size_t i = 0; i < definitions_.size(); ++i) {
      bool fixed = !reading_.open_domain || causal_.existence.empty();
      const auto read = [&](SymbolId symbol) {
        fixed &=
            definitions_[i].symbols.contains(symbol) ? may_settle(symbol) && definers[symbol] == 1 : settled[symbol];
      };
      for (const DefiningRule& rule : theory_.definitions[i].rules) {
        for_each_symbol(rule.head, read);
        for_each_symbol(rule.body, read);
        if (rule.value) for_each_symbol(*rule.value, read);
      }
      for (const auto& [symbol, relation] : definitions_[i].symbols) settled[symbol] = settled[symbol] || fixed;
    }
    return settled;
  }

  void add_objective(const Expression& objective, FormulaLowering& formulas) {
    Draft draft;
    const Condition sum = formulas.linear(Op::equal, objective, make_constant(objective.type, 0), draft);
    const Condition has_value = book_.logic.exists(draft.locals, draft.parts);
    book_.denials.push_back({book_.logic.query({}, {~has_value}), objective.span});
    std::erase_if(draft.parts, [&](Condition part) { return book_.logic.nodes[part.node].free.empty(); });
    book_.objective = {book_.logic.query(draft.locals, draft.parts), sum.node};
  }

  /// From each relation to those that it is computed from.
  [[nodiscard]] FlatLists<RelationId, RelationId> dependencies(std::span<const Tie> ties) const {
    return FlatLists<RelationId, RelationId>::grouped(book_.relations.size(), [&](const auto& emit) {
      for (const Rule& rule : book_.rules)
        book_.logic.for_each_relation(rule.body, [&](RelationId read) { emit(rule.head, read); });
      for (const Chooser& chooser : book_.choosers)
        for (const Collection& weight : chooser.weights)
          book_.logic.for_each_relation(weight.query, [&](RelationId read) { emit(chooser.pick, read); });
      for (const Tie& tie : ties) emit(tie.shared, tie.derived);
    });
  }

  /// Each definition is well-founded on its own. The rest of the theory can still read the first definer's relation
  /// directly, unless that would close a cycle between two definitions.
  void share_relations() {
    std::vector<Tie> first;
    IdVector<RelationId, bool> seen(book_.relations.size(), false);
    for (const Tie& tie : book_.ties) {
      const SymbolId symbol = book_.relations[tie.shared].symbol;
      const bool read_from_table =
          symbol != none<SymbolId> && theory_.symbols[symbol].given_in_full() && reads_tables();
      if (!seen[tie.shared] && !read_from_table) first.push_back(tie);
      seen[tie.shared] = true;
    }
    const Components<RelationId> cycles = find_components(dependencies(first));
    IdVector<RelationId, RelationId> replacement(book_.relations.size(), none<RelationId>);
    for (const Tie& tie : first) {
      if (cycles.of[tie.shared] != cycles.of[tie.derived]) {
        replacement[tie.shared] = tie.derived;
        book_.relations[tie.shared].role = Role::unused;
      } else if (reading_.probabilistic) {
        throw Diagnostic("Unsupported",
                         "this lies on a cycle between two definitions, or between a definition and the causal theory, "
                         "so it has no probability",
                         book_.relations[tie.shared].span, "move the rules of the cycle into the causal block");
      }
    }
    const auto replace = [&](RelationId& relation) {
      if (relation != none<RelationId> && replacement[relation] != none<RelationId>) relation = replacement[relation];
    };
    IdVector<RelationId, bool> read(book_.relations.size(), false);
    for (Node& node : book_.logic.nodes) {
      replace(node.relation);
      if (node.kind == NodeKind::atom) read[node.relation] = true;
    }
    for (RelationId& relation : book_.of_symbol) replace(relation);
    for (RelationId& relation : book_.existence) replace(relation);
    for (Tie& tie : book_.ties) replace(tie.shared);
    std::erase_if(book_.ties, [](const Tie& tie) { return tie.shared == tie.derived; });
    for (const SymbolId network : networks_)
      if (!read[book_.of_symbol[network]]) book_.relations[book_.of_symbol[network]].role = Role::unused;
  }

  const Universe& universe_;
  const Theory& theory_;
  const Reading& reading_;
  Rulebook book_;
  OwnRelations causal_;
  std::vector<OwnRelations> definitions_;
  std::vector<SymbolId> networks_;
};

}  // namespace

Rulebook lower(const Universe& universe, const Reading& reading, Budget& budget) {
  return TheoryLowering(universe, reading, budget).run();
}

}  // namespace propter::foc
