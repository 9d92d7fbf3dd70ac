// Every uncertain answer that the engine has found, with the ways to derive it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ground/program.hpp"
#include "problog/program/database.hpp"

namespace propter::problog {

/// Nodes are numbered as atoms are, so that literals serve for both. `emit` maps the relevant ones to atoms.
using NodeId = ground::AtomId;
using ground::always;
using ground::ChoiceId;
using ground::Literal;
using ground::never;
using ground::RuleId;

enum class TableId : std::uint32_t {};

struct Node {
  enum class Type : std::uint8_t { auxiliary, answer, forcible, outcome };
  Type type = Type::auxiliary;
  std::uint32_t owner = 0;  ///< an answer's table, a forcible atom's predicate, an outcome's choice
  Term term = nil;          ///< an answer's values; a forcible atom
  Literal same_as;          ///< itself, unless it has turned out to need no atom
  RuleId last_rule = none<RuleId>;
};

struct Derivation {
  RuleId previous;  ///< of the same node
  ClauseId clause;
};

/// One ground instance of an annotated clause. With no clause it picks from a list: `$(Name, Weights, Items)`.
struct ChoiceInstance {
  ClauseId clause;
  Term key;
  NodeId first_outcome{};
};

struct Derivations {
  IdVector<NodeId, Node> nodes{Node{}};
  IdVector<RuleId, Derivation> rules;
  FlatLists<RuleId, Literal> bodies;
  IdVector<ChoiceId, ChoiceInstance> choices;

  NodeId add_node(Node::Type type = Node::Type::auxiliary, std::uint32_t owner = 0, Term term = nil) {
    return nodes.add({type, owner, term, static_cast<NodeId>(nodes.size())});
  }
  void add_rule(NodeId head, std::span<const Literal> body, ClauseId clause = none<ClauseId>) {
    nodes[head].last_rule = rules.add({nodes[head].last_rule, clause});
    bodies.add(body);
  }
  [[nodiscard]] Literal resolve(Literal literal) const {
    while (nodes[literal.atom()].same_as.atom() != literal.atom()) {
      const Literal same = nodes[literal.atom()].same_as;
      literal = literal.positive() ? same : ~same;
    }
    return literal;
  }

  /// These make a node only if no one literal will do.
  Literal all_of(std::span<const Literal> literals);
  Literal any_of(std::span<const Literal> literals);
  Literal both(Literal one, Literal other) { return all_of(std::initializer_list<Literal>{one, other}); }
};

}  // namespace propter::problog
