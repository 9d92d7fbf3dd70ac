#include "foc/lower/logic.hpp"

#include <algorithm>
#include <utility>

namespace propter::foc {

Logic::Logic(Budget& budget) : budget_(&budget) { nodes.add({}); }

Slot Logic::constant(Value value) {
  const auto [entry, added] = constants_.try_emplace(value);
  if (added) entry->second = slots.add({.constant = true, .value = value});
  return entry->second;
}

void Logic::note_free(const Term& term, std::vector<Slot>& free) const {
  if (term.slot != none<Slot>) free.push_back(term.slot);
  for (const Term& operand : term.operands) note_free(operand, free);
}

Condition Logic::add(Node node) {
  budget_->poll();
  std::vector<Slot>& free = node.free;
  const auto include = [&](const std::vector<Slot>& more) { free.append_range(more); };
  std::vector<Slot> bound;
  for (const Condition part : node.parts) include(nodes[part.node].free);
  for (const Term& term : node.terms) note_free(term, free);
  for (const Collection& collection : node.collections) {
    include(nodes[collection.query].free);
    note_free(collection.factor, free);
  }
  if (node.kind == NodeKind::exists) bound = node.slots;
  if (node.kind != NodeKind::exists) include(node.slots);
  std::ranges::sort(bound);
  std::erase_if(free, [&](Slot slot) { return slots[slot].constant || std::ranges::binary_search(bound, slot); });
  std::ranges::sort(free);
  free.erase(std::unique(free.begin(), free.end()), free.end());
  return {nodes.add(std::move(node))};
}

Condition Logic::atom(RelationId relation, std::vector<Slot> arguments) {
  return add({.kind = NodeKind::atom, .relation = relation, .slots = std::move(arguments)});
}

Condition Logic::compare(Op op, Term left, Term right) {
  Node node{.kind = NodeKind::compare, .op = op};
  node.terms.push_back(std::move(left));
  node.terms.push_back(std::move(right));
  return add(std::move(node));
}

Condition Logic::any_of(std::vector<Condition> parts) {
  for (Condition& part : parts) part = ~part;
  return ~all_of(std::move(parts));
}

Condition Logic::exists(std::vector<Slot> locals, std::vector<Condition> parts, bool determined) {
  if (locals.empty() && parts.size() <= 1) return parts.empty() ? truth : parts[0];
  return {query(std::move(locals), parts, determined)};
}

std::vector<Condition> Logic::flattened(const std::vector<Condition>& parts) const {
  std::vector<Condition> flat;
  for (const Condition part : parts) {
    const Node& inner = nodes[part.node];
    if (part.positive && inner.kind == NodeKind::exists && inner.slots.empty())
      flat.append_range(inner.parts);
    else
      flat.push_back(part);
  }
  return flat;
}

NodeId Logic::query(std::vector<Slot> locals, const std::vector<Condition>& parts, bool determined) {
  return add({.determined = determined, .slots = std::move(locals), .parts = flattened(parts)}).node;
}

Collection Logic::collect(Op op, std::vector<Slot> locals, const std::vector<Condition>& parts, Term weight) {
  // The query holds the weight too, so that its free slots are all that the collection depends on.
  const NodeId members = add({.slots = std::move(locals), .terms = {weight}, .parts = flattened(parts)}).node;
  return {op, members, std::move(weight)};
}

Term operation(Op op, Term first, Span span) {
  Term term{.op = op, .real = first.real || op == Op::to_real, .span = span};
  term.operands.push_back(std::move(first));
  return term;
}

Term operation(Op op, Term first, Term second, Span span) {
  Term term = operation(op, std::move(first), span);
  term.operands.push_back(std::move(second));
  return term;
}

}  // namespace propter::foc
