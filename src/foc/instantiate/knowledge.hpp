// What is known of a query's parts at this point of the grounding.
#pragma once

#include "foc/expansion.hpp"

namespace propter::foc {

class Knowledge {
 public:
  explicit Knowledge(const Rulebook& book) : book_(book), certain_(book.relations.size(), false) {
    for (const NodeId id : book.logic.nodes.ids()) {
      const Node& node = book.logic.nodes[id];
      std::uint32_t level = node.kind == NodeKind::atom ? raw(book.components.of[node.relation]) + 1 : 0;
      book.logic.for_each_child(id, [&](NodeId child) { level = std::max(level, levels_[child]); });
      levels_.add(level);
    }
  }

  /// Components are grounded bottom-up. Pass `none` once all are done.
  void enter(ComponentId component) { current_ = component == none<ComponentId> ? raw(component) : raw(component) + 1; }
  /// The relation is complete, and each of its rows always or never holds.
  void mark_certain(RelationId relation) { certain_[relation] = true; }

  /// Whether the node reads a relation of the component that is being grounded.
  [[nodiscard]] bool is_recursive(NodeId node) const { return levels_[node] == current_; }
  [[nodiscard]] bool is_certain(RelationId relation) const { return certain_[relation]; }
  [[nodiscard]] bool is_certain(NodeId node) const {
    bool certain = true;
    book_.logic.for_each_relation(node, [&](RelationId relation) { certain = certain && certain_[relation]; });
    return certain;
  }

 private:
  const Rulebook& book_;
  IdVector<NodeId, std::uint32_t> levels_;  // one more than the highest component read
  IdVector<RelationId, bool> certain_;
  std::uint32_t current_ = none<std::uint32_t>;
};

}  // namespace propter::foc
