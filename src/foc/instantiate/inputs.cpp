// Fills the relations that come from the structure, or that are open.
#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/instantiate/grounder.hpp"

namespace propter::foc {
namespace {

/// Up to this many atoms, an explanation may blame a table for what it leaves out too.
constexpr double most_blamed_atoms = 2'500;
constexpr double most_listed_atoms = 1U << 28U;

Literal open_atom(Expansion& expansion) {
  return expansion.program.add_atom(none<ground::Label>, ground::AtomKind::open);
}

class SymbolLoader {
 public:
  SymbolLoader(Grounder& grounder, RelationId id)
      : grounder_(grounder),
        expansion_(grounder.expansion),
        id_(id),
        relation_(expansion_.relations[id]),
        symbol_id_(grounder.book.relations[id].symbol),
        symbol_(grounder.theory.symbols[symbol_id_]),
        arguments_(relation_.columns().first(symbol_.arguments.size())),
        values_(grounder.theory.types[symbol_.result].domain),
        blamed_(grounder.reading.blame == Blame::everything && !grounder.book.settled[symbol_id_]) {}

  void load() {
    for (Row row = 0; row < relation_.size(); ++row) grounder_.own_atom(id_, row);
    const std::optional<Table>& table = symbol_.given;
    const bool is_sparse =
        table && table->full && (!table->otherwise || (symbol_.is_predicate() && table->otherwise == 0));
    if (is_sparse && !(blamed_ && count_tuples(arguments_) <= most_blamed_atoms)) {
      check_covers_fresh_elements(*table);
      const std::size_t arity = arguments_.size();
      relation_.reserve(table->cells.size() / (arity + 1));
      for (std::size_t at = 0; at < table->cells.size(); at += arity + 1)
        add_known(std::span(table->cells).subspan(at, arity), table->cells[at + arity]);
      return;
    }
    if (is_sparse) check_covers_fresh_elements(*table);
    check_size();
    for_each_tuple(arguments_, [&](std::span<const Value> tuple) {
      const std::optional<Value> listed = table ? table->find(tuple) : std::nullopt;
      const std::optional<Value> value = table && !listed ? table->otherwise : listed;
      value ? add_known(tuple, *value) : add_unknown(tuple);
      return true;
    });
  }

 private:
  [[noreturn]] void refuse_unbounded(TypeId type) const {
    throw Diagnostic("Unsupported",
                     formatted("`{}` ranges over an unbounded {}, which is not supported", symbol_.name,
                               grounder_.theory.types[type].name),
                     symbol_.span, "list all of it in a structure, or use a finite type, as in `type Age := {0..120}`");
  }

  void check_size() const {
    for (const TypeId type : symbol_.arguments)
      if (!expansion_.universe.domain(type).finite()) refuse_unbounded(type);
    const bool one_row_each = symbol_.is_predicate() || symbol_.given_in_full() || !values_.finite();
    const double rows = count_tuples(arguments_) * (one_row_each ? 1 : static_cast<double>(values_.size()));
    if (rows > most_listed_atoms)
      throw Diagnostic(
          "InputTooLarge",
          formatted("`{}` stands for {:.3g} atoms, and the limit is {:.3g}", symbol_.name, rows, most_listed_atoms),
          symbol_.span, "use smaller types, or let a Select pick among the tuples that can hold");
    grounder_.budget.reserve(static_cast<std::size_t>(rows) * sizeof(Value) * (relation_.arity() + 2));
  }

  void check_covers_fresh_elements(const Table& table) const {
    for (const TypeId type : symbol_.arguments)
      if (!table.otherwise && symbol_.origin == Origin::declared && expansion_.universe.has_room(type))
        throw Diagnostic(
            "TypeError",
            formatted("`{}` has no value for a created {}", symbol_.name, grounder_.theory.types[type].name),
            table.span, "end its table with `else VALUE`");
  }

  std::span<const Value> row_of(std::span<const Value> arguments, Value value) {
    if (symbol_.is_predicate()) return arguments;
    row_.assign(arguments.begin(), arguments.end());
    row_.push_back(value);
    return row_;
  }

  void add_known(std::span<const Value> arguments, Value value) {
    grounder_.budget.poll();
    const bool holds = !symbol_.is_predicate() || value != 0;
    if (blamed_ && values_.finite() && static_cast<double>(values_.size()) <= most_blamed_atoms) {
      const Row first = relation_.size();
      add_unknown(arguments);
      const Literal literal = relation_.literals[first + (symbol_.is_predicate() ? 0 : values_.rank(value))];
      expansion_.premises.push_back(
          {holds ? literal : ~literal, PremiseKind::fact, symbol_.given->span,
           (holds ? "" : "~") + expansion_.universe.spell(symbol_id_, row_of(arguments, value))});
    } else if (holds && grounder_.kept_rows[id_] == 0) {
      relation_.append(row_of(arguments, value), always);
    } else if (holds) {
      const auto [row, added] = relation_.insert(row_of(arguments, value), always);
      if (!grounder_.keeps(id_, row)) return;
      expansion_.program.add_rule(added ? grounder_.own_atom(id_, row) : relation_.literals[row].atom(), {},
                                  symbol_.given->span);
    }
  }

  /// A function's value is initial, so it is one of the listed elements.
  void add_unknown(std::span<const Value> arguments) {
    grounder_.budget.poll();
    if (grounder_.reading.probabilistic)
      throw Diagnostic("MissingValue",
                       formatted("{} is not given, and no law causes it, so it has no probability",
                                 expansion_.universe.spell(symbol_id_, arguments)),
                       symbol_.span,
                       formatted("give `{}` in full in a structure, or give it a chance: 0.5:: {}(...)", symbol_.name,
                                 symbol_.name));
    if (symbol_.is_predicate()) return label(relation_.append(arguments, open_atom(expansion_)));
    if (!values_.finite()) refuse_unbounded(symbol_.result);
    if (values_.empty())
      return grounder_.demand({~grounder_.all_exist(symbol_.arguments, arguments)}, symbol_.span, [&] {
        return formatted("`{}` has no value to take, since its type is empty", symbol_.name);
      });
    even_weights_.resize(values_.size(), 1 / static_cast<double>(values_.size()));
    const ground::ChoiceId choice =
        expansion_.program.add_choice({.kind = ground::ChoiceKind::free, .span = symbol_.span}, even_weights_);
    for (std::uint32_t i = 0; i < values_.size(); ++i)
      label(relation_.append(row_of(arguments, values_[i]), expansion_.program.outcome(choice, i)));
  }

  void label(Row row) {
    if (grounder_.reading.keep_all)
      expansion_.program.atoms[relation_.literals[row].atom()].label = expansion_.sites.add({id_, row});
  }

  Grounder& grounder_;
  Expansion& expansion_;
  RelationId id_;
  Relation& relation_;
  SymbolId symbol_id_;
  const Symbol& symbol_;
  std::span<const Domain* const> arguments_;
  const Domain& values_;
  bool blamed_;
  std::vector<Value> row_;
  std::vector<double> even_weights_;
};

void load_enumerated(const Symbol& symbol, Relation& relation) {
  if (!symbol.given) return;
  const std::vector<Value>& cells = symbol.given->cells;
  for (std::size_t at = 0; at < cells.size(); at += relation.arity() + 1)
    relation.append(std::span(cells).subspan(at, relation.arity()), always);
}

}  // namespace

void load_inputs(Grounder& grounder) {
  Expansion& expansion = grounder.expansion;
  const auto is_existence = [&](RelationId id) { return grounder.book.relations[id].existing != none<TypeId>; };
  for (const RelationId id : grounder.book.relations.ids()) {
    const Schema& schema = grounder.book.relations[id];
    Relation& relation = expansion.relations[id];
    if (schema.role == Role::enumerated) {
      load_enumerated(grounder.theory.symbols[schema.symbol], relation);
    } else if (schema.role == Role::input && schema.symbol != none<SymbolId>) {
      SymbolLoader(grounder, id).load();
    } else if (schema.role == Role::input || schema.role == Role::selector) {
      for_each_tuple(schema.columns, [&](std::span<const Value> tuple) {
        relation.append(tuple, is_existence(id) && !expansion.universe.is_fresh(schema.existing, tuple[0])
                                   ? always
                                   : open_atom(expansion));
        return true;
      });
    }
  }
  for (const Selector& selector : grounder.book.selectors)
    expansion.premises.push_back({expansion.relations[selector.relation].literals[0], selector.kind, selector.span});
}

}  // namespace propter::foc
