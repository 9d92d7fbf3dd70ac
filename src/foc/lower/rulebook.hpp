// A theory as rules, choices and denials over relations: what instantiation works from.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "base/components.hpp"
#include "foc/lower/logic.hpp"
#include "foc/reading.hpp"
#include "foc/universe.hpp"

namespace propter::foc {

enum class Role : std::uint8_t {
  unused,
  input,       ///< given, open, or partly each
  enumerated,  ///< the arguments that a table lists
  derived,     ///< by rules
  picked,      ///< by a chooser
  selector,    ///< true while a statement is assumed
};

struct Schema {
  Role role = Role::derived;
  std::vector<const Domain*> columns;
  SymbolId symbol = none<SymbolId>;  ///< if it holds a symbol's rows
  TypeId existing = none<TypeId>;    ///< if it holds the elements of a type that exist so far
  Span span;
  bool causal = false;  ///< derived by the causal theory, not by a definition
};

/// Each solution of the body causes the head, unless an argument lies outside its column.
struct Rule {
  RelationId head;
  std::vector<Slot> arguments;
  NodeId body;
  Span span;
};

/// No solution of the body may hold.
struct Denial {
  NodeId body;
  Span span;
};

/// An `Or`, a `Select`, or one variable of a `New`. For each row of `context` it picks one solution of `qualification`:
/// a branch's number, a tuple or an element. The rows of `pick` are the two together.
struct Chooser {
  const Effect* effect = nullptr;
  RelationId context;
  RelationId pick;
  std::vector<Slot> outer;
  std::vector<Slot> picked;
  std::vector<TypeId> types;  ///< of a tuple or an element
  NodeId qualification;
  std::vector<Collection> weights;  ///< per branch, or one for all tuples; empty for a network
  SymbolId network = none<SymbolId>;
  std::vector<Slot> network_inputs;
};

/// A derived relation that must equal what the rest of the theory reads for its symbol.
struct Tie {
  RelationId derived;
  RelationId shared;
};

enum class PremiseKind : std::uint8_t { sentence, law, rule, fact };

struct Selector {
  RelationId relation;
  PremiseKind kind;
  Span span;
};

struct Objective {
  NodeId constants;  ///< a query that computes the settled values in it
  NodeId sum;        ///< a linear node
};

struct Rulebook {
  explicit Rulebook(Budget& budget) : logic(budget) {}

  Logic logic;
  IdVector<RelationId, Schema> relations;
  IdVector<SymbolId, RelationId> of_symbol;
  IdVector<TypeId, RelationId> existence;  ///< `none` for a type that nothing creates
  std::vector<Rule> rules;
  IdVector<ChooserId, Chooser> choosers;
  std::vector<Denial> denials;
  std::vector<Tie> ties;
  std::vector<Selector> selectors;
  std::vector<Condition> formulas;
  std::optional<Objective> objective;
  /// The symbols whose facts may not become premises, because weights are computed from them.
  IdVector<SymbolId, bool> rigid;
  /// The symbols that have one value in all models, which grounding computes.
  IdVector<SymbolId, bool> settled;
  std::deque<Domain> branch_numbers;
  Components<RelationId> components;
};

/// The universe and the reading must outlive the result.
[[nodiscard]] Rulebook lower(const Universe& universe, const Reading& reading, Budget& budget);

}  // namespace propter::foc
