#include "foc/instantiate/creation.hpp"

#include <algorithm>
#include <utility>

namespace propter::foc {

Creation::Creation(Expansion& expansion, const IdVector<TypeId, bool>& unpinned)
    : expansion_(expansion), theory_(expansion.universe.theory()), pools_(theory_.types.size()) {
  for (const Chooser& chooser : expansion.book.choosers)
    instances_.add({Relation(expansion.book.relations[chooser.context].columns)});
  if (!expansion.reading.open_domain) {
    divide_listed_elements(unpinned);
    return;
  }
  for (const TypeId type : theory_.types.ids()) {
    pools_[type].hands_out = true;
    if (!expansion.universe.has_room(type)) continue;
    for (Value fresh = expansion.universe.domain(type).high(); expansion.universe.is_fresh(type, fresh); --fresh)
      pools_[type].spare.push_back(fresh);
  }
}

TypeId Creation::type_of(Slot slot) const { return theory_.variables[expansion_.book.logic.slots[slot].variable].type; }

/// Renaming a type's elements must not change which instances create them. So the contexts of its `New`s may hold
/// created elements only of types that were pinned before it.
IdVector<TypeId, bool> Creation::pinnable_types(const IdVector<TypeId, bool>& unpinned) const {
  const Rulebook& book = expansion_.book;
  IdVector<TypeId, bool> pinned(theory_.types.size(), false);
  for (bool changed = expansion_.reading.break_symmetry; std::exchange(changed, false);) {
    IdVector<TypeId, bool> blocked = unpinned;
    for (const Chooser& chooser : book.choosers)
      for (const Slot slot : chooser.outer)
        if (chooser.effect->kind == EffectKind::create && book.existence[type_of(slot)] != none<RelationId> &&
            !pinned[type_of(slot)])
          blocked[chooser.types[0]] = true;
    for (const TypeId type : theory_.types.ids())
      if (!blocked[type] && !pinned[type]) pinned[type] = changed = true;
  }
  return pinned;
}

void Creation::divide_listed_elements(const IdVector<TypeId, bool>& unpinned) {
  const auto is_created = [&](TypeId type) { return expansion_.book.existence[type] != none<RelationId>; };
  IdVector<TypeId, std::vector<bool>> distinctive(theory_.types.size());
  for (const TypeId type : theory_.types.ids())
    if (is_created(type))
      distinctive[type] = pools_[type].named = std::vector<bool>(theory_.types[type].domain.size(), false);
  const auto mark = [&](TypeId type, Value element, bool names) {
    if (!is_created(type)) return;
    distinctive[type][element] = true;
    if (names) pools_[type].named[element] = true;
  };
  const auto mark_constants = [&](const Expression& root, bool names) {
    for_each_node(root, [&](const Expression& node) {
      if (node.op == Op::constant) mark(node.type, node.value, names);
    });
  };
  for_each_expression(theory_, [&](const Expression& expression) { mark_constants(expression, true); });
  for (const auto* asked : {&expansion_.reading.goal, &expansion_.reading.objective})
    if (*asked) mark_constants(**asked, false);
  for (const Symbol& symbol : theory_.symbols) {
    if (!symbol.given || (!is_created(symbol.result) && std::ranges::none_of(symbol.arguments, is_created))) continue;
    const std::vector<Value>& cells = symbol.given->cells;
    const std::size_t arity = symbol.arguments.size();
    const bool declared = symbol.origin == Origin::declared;
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::size_t column = at % (arity + 1);
      mark(column < arity ? symbol.arguments[column] : symbol.result, cells[at], column == arity && declared);
    }
    const bool has_gaps = count_tuples(theory_.domains(symbol.arguments)) * static_cast<double>(arity + 1) >
                          static_cast<double>(cells.size());
    if (symbol.given->otherwise && has_gaps) mark(symbol.result, *symbol.given->otherwise, true);
  }
  const IdVector<TypeId, bool> pinned = pinnable_types(unpinned);
  for (const TypeId type : theory_.types.ids()) {
    Pool& pool = pools_[type];
    for (std::size_t element = 0; element < pool.named.size(); ++element)
      if (!pool.named[element])
        (pinned[type] && !distinctive[type][element] ? pool.spare : pool.shared).push_back(static_cast<Value>(element));
    std::ranges::reverse(pool.spare);
    pool.hands_out = !pool.spare.empty();
  }
}

bool Creation::is_initial(TypeId type, Value element) const {
  return expansion_.reading.open_domain ? !expansion_.universe.is_fresh(type, element) : pools_[type].named[element];
}

std::optional<Value> Creation::hand_out(const Chooser& chooser, std::span<const Value> context) {
  const TypeId type = chooser.types[0];
  Pool& pool = pools_[type];
  if (expansion_.reading.open_domain) {
    std::vector<std::uint32_t> lineage;
    for (std::size_t i = 0; i < context.size(); ++i) {
      const TypeId outer = type_of(chooser.outer[i]);
      if (!expansion_.universe.has_room(outer) || !expansion_.universe.is_fresh(outer, context[i])) continue;
      const std::vector<std::uint32_t>& needed = pools_[outer].lineage[context[i] - theory_.types[outer].domain.size()];
      std::vector<std::uint32_t> merged;
      std::ranges::set_union(lineage, needed, std::back_inserter(merged));
      lineage = std::move(merged);
    }
    if (lineage.size() >= expansion_.reading.creation_depth || pool.lineage.size() >= max_fresh_elements)
      return std::nullopt;
    if (!lineage.empty() && descendants_++ >= expansion_.reading.max_descendants) return std::nullopt;
    lineage.push_back(fresh_count_++);
    pool.lineage.push_back(std::move(lineage));
  }
  if (pool.spare.empty()) {
    ++pool.shortage;
    return std::nullopt;
  }
  const Value element = pool.spare.back();
  pool.spare.pop_back();
  return element;
}

void Creation::candidates(ChooserId chooser, std::span<const Value> context, std::vector<Value>& elements) {
  const Pool& pool = pools_[expansion_.book.choosers[chooser].types[0]];
  elements = pool.shared;
  if (!pool.hands_out) return;
  Instances& known = instances_[chooser];
  const auto [row, added] = known.contexts.insert(context, ground::always);
  if (added) known.elements.push_back(hand_out(expansion_.book.choosers[chooser], context));
  if (const std::optional<Value> own = known.elements[row]) elements.push_back(*own);
}

}  // namespace propter::foc
