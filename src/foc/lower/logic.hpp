// The small logic that theories are lowered to: relations, conjunctive queries over slots, and signs.
// Functions are their graphs, and ∀ and ∨ are negated conjunctions. Each step holds in Kleene's logic too.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/budget.hpp"
#include "foc/theory.hpp"

namespace propter::foc {

enum class RelationId : std::uint32_t {};
enum class NodeId : std::uint32_t {};
enum class ChooserId : std::uint32_t {};
/// Where a variable, a constant or an intermediate value is kept while a query runs.
enum class Slot : std::uint32_t {};

struct SlotInfo {
  const Domain* domain = nullptr;          ///< none for a value that is always computed
  VariableId variable = none<VariableId>;  ///< if the user wrote it
  bool constant = false;
  Value value = 0;
};

/// Arithmetic over slots. A leaf is `Op::variable`.
struct Term {
  Op op = Op::variable;
  bool real = false;
  Slot slot = none<Slot>;
  std::vector<Term> operands;
  Span span;

  [[nodiscard]] bool is_leaf() const { return op == Op::variable; }
};

struct Condition {
  NodeId node;
  bool positive = true;
  Condition operator~() const { return {node, !positive}; }
};

/// Combines the weights of a query's solutions.
struct Collection {
  Op op = Op::sum;  ///< `sum`, `minimum`, `maximum`, or `conditional` if at most one weight can hold
  NodeId query;
  Term weight;
  Term factor;  ///< in a linear comparison
};

enum class NodeKind : std::uint8_t {
  atom,         ///< `relation` of `slots`
  compare,      ///< `terms[0] op terms[1]`; false if either has no value
  exists,       ///< some values of `slots` satisfy all the `parts`
  equivalence,  ///< of two `parts`
  linear,       ///< `terms[0]` plus each collection times its factor is `op` zero
  value,        ///< `slots[0]` is the value of the collections together
  candidate,    ///< the `New` of `chooser`, in the context `slots`, may create the last of them
};

struct Node {
  NodeKind kind = NodeKind::exists;
  Op op = Op::equal;
  /// Of `exists`: the free slots leave at most one possible value for its own.
  bool determined = false;
  RelationId relation = none<RelationId>;
  ChooserId chooser = none<ChooserId>;
  std::vector<Slot> slots;
  std::vector<Term> terms;
  std::vector<Condition> parts;
  std::vector<Collection> collections;
  std::vector<Slot> free;  ///< sorted, without constants
  Span span;
};

/// A node comes after its parts.
class Logic {
 public:
  explicit Logic(Budget& budget);

  static constexpr Condition truth{NodeId{0}};

  Slot add_slot(const Domain* domain = nullptr, VariableId variable = none<VariableId>) {
    return slots.add({domain, variable});
  }
  Slot constant(Value value);

  Condition add(Node node);
  Condition atom(RelationId relation, std::vector<Slot> arguments);
  Condition compare(Op op, Term left, Term right);
  Condition all_of(std::vector<Condition> parts) { return exists({}, std::move(parts)); }
  Condition any_of(std::vector<Condition> parts);
  Condition exists(std::vector<Slot> locals, std::vector<Condition> parts, bool determined = false);
  /// The same, but always a node of its own, so that its solutions can be listed.
  NodeId query(std::vector<Slot> locals, const std::vector<Condition>& parts, bool determined = false);
  Collection collect(Op op, std::vector<Slot> locals, const std::vector<Condition>& parts, Term weight);

  /// Calls `visit` on the nodes directly below.
  template <class Visit>
  void for_each_child(NodeId id, const Visit& visit) const {
    for (const Condition part : nodes[id].parts) visit(part.node);
    for (const Collection& collection : nodes[id].collections) visit(collection.query);
  }
  template <class Visit>
  void for_each_relation(NodeId id, const Visit& visit) const {
    if (nodes[id].kind == NodeKind::atom) visit(nodes[id].relation);
    for_each_child(id, [&](NodeId child) { for_each_relation(child, visit); });
  }

  IdVector<Slot, SlotInfo> slots;
  IdVector<NodeId, Node> nodes;

 private:
  [[nodiscard]] std::vector<Condition> flattened(const std::vector<Condition>& parts) const;
  void note_free(const Term& term, std::vector<Slot>& free) const;

  std::map<Value, Slot> constants_;
  Budget* budget_;
};

[[nodiscard]] inline Term leaf(Slot slot, bool real = false) { return {.real = real, .slot = slot}; }
[[nodiscard]] Term operation(Op op, Term first, Span span = {});
[[nodiscard]] Term operation(Op op, Term first, Term second, Span span = {});

}  // namespace propter::foc
