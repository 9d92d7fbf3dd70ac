// What the steps of one instantiation share.
#pragma once

#include <span>
#include <string>

#include "foc/instantiate/evaluator.hpp"

namespace propter::foc {

struct Grounder {
  Grounder(Expansion& target, const IdVector<TypeId, bool>& unpinned, Budget& limits);

  /// A kept row has an atom and rules of its own, however certain it is.
  [[nodiscard]] bool keeps(RelationId relation, Row row) const { return row < kept_rows[relation]; }
  /// A new derived atom, which becomes the row's literal.
  ground::AtomId own_atom(RelationId relation, Row row);
  /// Requires the clause. If it cannot hold, `reason()` says why there is no model.
  template <class Reason>
  void demand(std::span<const Literal> clause, Span span, const Reason& reason) {
    if (!gates.require(clause, span) && !expansion.conflict) expansion.conflict = Conflict{reason(), span};
  }
  template <class Reason>
  void demand(std::initializer_list<Literal> clause, Span span, const Reason& reason) {
    demand(std::span(clause.begin(), clause.size()), span, reason);
  }
  /// For a handler: rethrows the error, and if it is a limit, says what was being grounded.
  [[noreturn]] static void blame(const Error& error, const std::string& what, Span span);
  /// That all the fresh elements of the tuple exist.
  Literal all_exist(std::span<const TypeId> types, std::span<const Value> tuple);
  /// ` for x = ann, y = 3`, or nothing if the user named none of the slots.
  [[nodiscard]] std::string describe(std::span<const Slot> slots) const;

  Expansion& expansion;
  const Rulebook& book;
  const Theory& theory;
  const Reading& reading;
  Budget& budget;
  Gates gates;
  Knowledge knowledge;
  Creation creation;
  Evaluator evaluator;
  IdVector<RelationId, Row> kept_rows;
  /// On a fixed domain: that each listed element is created.
  IdVector<TypeId, std::vector<Literal>> is_created;
};

/// Fills the relations that no rule derives.
void load_inputs(Grounder& grounder);
/// Grounds the rules and the choosers, component by component.
void derive(Grounder& grounder);
/// Adds the sentences, and what ties the relations to each other and to the structure.
void constrain(Grounder& grounder);

}  // namespace propter::foc
