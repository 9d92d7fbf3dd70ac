// The constraints: sentences, and what ties the derived relations to the structure and to each other.
#include <algorithm>
#include <numeric>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/instantiate/grounder.hpp"

namespace propter::foc {
namespace {

class Constrainer {
 public:
  explicit Constrainer(Grounder& grounder)
      : grounder_(grounder), expansion_(grounder.expansion), book_(grounder.book), gates_(grounder.gates) {}

  void run() {
    for (const SymbolId id : grounder_.theory.symbols.ids()) {
      const Symbol& symbol = grounder_.theory.symbols[id];
      const Role role = book_.relations[book_.of_symbol[id]].role;
      if (role == Role::input) hide_missing_elements(id);
      if (role == Role::derived && symbol.given) match_table(id, *symbol.given);
      if (role == Role::derived && !symbol.is_predicate()) require_function(id);
      if (symbol.origin == Origin::declared && book_.existence[symbol.result] != none<RelationId>)
        require_initial_values(id);
    }
    for (const Tie& tie : book_.ties) equate(tie);
    for (const Denial& denial : book_.denials) deny(denial);
  }

 private:
  void hide_missing_elements(SymbolId id) {
    const std::vector<TypeId>& types = grounder_.theory.symbols[id].arguments;
    if (std::ranges::none_of(types, [&](TypeId type) { return expansion_.universe.has_room(type); })) return;
    Relation& relation = expansion_.relation_of(id);
    // The forcible rows name listed elements alone, so they keep their atoms.
    for (Row row = 0; row < relation.size(); ++row) {
      grounder_.budget.poll();
      relation.literals[row] = gates_.all_of({relation.literals[row], grounder_.all_exist(types, relation.tuple(row))});
    }
  }

  /// The structure says that a derived atom holds, or that it does not.
  void expect(Literal derived, bool holds, SymbolId symbol, std::span<const Value> row, bool causal) {
    const Literal wanted = holds ? derived : ~derived;
    if (wanted == always) return;
    const Span span = grounder_.theory.symbols[symbol].given->span;
    const auto atom = [&] { return expansion_.universe.spell(symbol, row); };
    if (grounder_.reading.blame != Blame::nothing)
      return expansion_.premises.push_back({wanted, PremiseKind::fact, span, (holds ? "" : "~") + atom()});
    grounder_.demand({wanted}, span, [&] {
      if (holds)
        return formatted("{} holds in the structure, but {}", atom(),
                         causal ? "has no cause" : "its definition does not derive it");
      return formatted("{} is {}, but is missing from the structure", atom(),
                       causal ? "caused" : "derived by its definition");
    });
  }

  void match_table(SymbolId id, const Table& table) {
    const Symbol& symbol = grounder_.theory.symbols[id];
    Relation& relation = expansion_.relation_of(id);
    const std::size_t arity = symbol.arguments.size();
    const bool causal = book_.relations[book_.of_symbol[id]].causal;
    for (std::size_t at = 0; at < table.cells.size(); at += arity + 1) {
      grounder_.budget.poll();
      const auto row = std::span(table.cells).subspan(at, relation.arity());
      expect(relation.literal_of(row), !symbol.is_predicate() || table.cells[at + arity] != 0, id, row, causal);
    }
    if (symbol.is_predicate() && table.otherwise == 1) {
      for_each_argument(id, [&](std::span<const Value> tuple, Literal exists) {
        if (!table.find(tuple)) expect(gates_.any_of({~exists, relation.literal_of(tuple)}), true, id, tuple, causal);
      });
    } else if (table.otherwise) {
      for (Row row = 0; row < relation.size(); ++row) {
        const std::span<const Value> tuple = relation.tuple(row);
        if (!table.find(tuple.first(arity)) && (symbol.is_predicate() || tuple.back() != *table.otherwise))
          expect(relation.literals[row], false, id, tuple, causal);
      }
    }
  }

  template <class Visit>
  void for_each_argument(SymbolId id, const Visit& visit) {
    const Symbol& symbol = grounder_.theory.symbols[id];
    const std::vector<const Domain*> domains = expansion_.universe.domains(symbol.arguments);
    if (!std::ranges::all_of(domains, &Domain::finite))
      throw Diagnostic(
          "Unsupported",
          formatted("`{}` needs a value for each argument of an unbounded Int or Real, which is not supported",
                    symbol.name),
          symbol.span, "use a finite type, as in `type Age := {0..120}`");
    for_each_tuple(domains, [&](std::span<const Value> tuple) {
      grounder_.budget.poll();
      visit(tuple, grounder_.all_exist(symbol.arguments, tuple));
      return !expansion_.conflict;
    });
  }

  void require_function(SymbolId id) {
    const Symbol& symbol = grounder_.theory.symbols[id];
    Relation& graph = expansion_.relation_of(id);
    std::vector<std::uint32_t> columns(symbol.arguments.size());
    std::iota(columns.begin(), columns.end(), 0);
    Relation::Index& index = graph.index(columns);
    std::vector<Literal> values;
    for_each_argument(id, [&](std::span<const Value> tuple, Literal exists) {
      const auto fault = [&](const char* amount) {
        return [&, amount] {
          return formatted("the definition gives {} {}", expansion_.universe.spell(id, tuple), amount);
        };
      };
      values.clear();
      for (Row row = index.first(graph, [&](std::size_t i) { return tuple[i]; }); row != no_row; row = index.next(row))
        values.push_back(graph.literals[row]);
      if (values.size() > 1) grounder_.demand({gates_.at_most(values, 1)}, symbol.span, fault("more than one value"));
      values.push_back(~exists);
      grounder_.demand(values, symbol.span, fault("no value"));
    });
  }

  void require_initial_values(SymbolId id) {
    const Symbol& symbol = grounder_.theory.symbols[id];
    const Relation& graph = expansion_.relation_of(id);
    for (Row row = 0; row < graph.size(); ++row) {
      const Value value = graph.tuple(row).back();
      const Literal created = !grounder_.reading.open_domain ? grounder_.is_created[symbol.result][value]
                              : expansion_.universe.is_fresh(symbol.result, value) ? always
                                                                                   : never;
      grounder_.demand({~graph.literals[row], ~created}, symbol.span, [&] {
        return formatted("{} has a created element as its value", expansion_.universe.spell(id, graph.tuple(row)));
      });
    }
  }

  void equate(const Tie& tie) {
    const Schema& schema = book_.relations[tie.derived];
    Relation& derived = expansion_.relations[tie.derived];
    Relation& shared = expansion_.relations[tie.shared];
    const bool from_table = schema.symbol != none<SymbolId> && book_.relations[tie.shared].role == Role::input &&
                            grounder_.theory.symbols[schema.symbol].given;
    const auto equate_row = [&](Literal a, Literal b, Site site) {
      grounder_.budget.poll();
      if (a == b) return;
      if (from_table && b.atom() == never.atom())
        return expect(a, b == always, schema.symbol, expansion_.relations[site.relation].tuple(site.row),
                      schema.causal);
      const auto reason = [&] { return formatted("two definitions disagree on {}", expansion_.spell(site)); };
      grounder_.demand({~a, b}, schema.span, reason);
      grounder_.demand({a, ~b}, schema.span, reason);
    };
    std::vector<bool> matched(derived.size(), false);
    for (Row row = 0; row < shared.size(); ++row) {
      const Row other = derived.find(shared.tuple(row));
      if (other != no_row) matched[other] = true;
      equate_row(other == no_row ? never : derived.literals[other], shared.literals[row], {tie.shared, row});
    }
    for (Row row = 0; row < derived.size(); ++row)
      if (!matched[row]) equate_row(derived.literals[row], never, {tie.derived, row});
  }

  void deny(const Denial& denial) try {
    std::vector<Literal> clause;
    for (const Clause& violation : clauses_of(denial.body, Purpose::statement, {}, book_.logic, grounder_.knowledge))
      grounder_.evaluator.run(
          plan_join(violation, std::nullopt, expansion_, grounder_.knowledge), [&](std::span<const Literal> body) {
            clause.clear();
            for (const Literal part : body) clause.push_back(~part);
            grounder_.demand(clause, denial.span,
                             [&] { return "this sentence is false" + grounder_.describe(violation.locals); });
            return !body.empty();
          });
    grounder_.evaluator.forget();
  } catch (const Error& error) {
    Grounder::blame(error, "it had got to this sentence", denial.span);
  }

  Grounder& grounder_;
  Expansion& expansion_;
  const Rulebook& book_;
  Gates& gates_;
};

}  // namespace

void constrain(Grounder& grounder) { Constrainer(grounder).run(); }

}  // namespace propter::foc
