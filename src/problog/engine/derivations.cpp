#include "problog/engine/derivations.hpp"

#include <algorithm>

namespace propter::problog {

Literal Derivations::all_of(std::span<const Literal> literals) {
  if (std::ranges::count(literals, never) != 0) return never;
  const auto uncertain = [](Literal literal) { return literal != always; };
  const auto first = std::ranges::find_if(literals, uncertain);
  if (first == literals.end()) return always;
  if (std::none_of(first + 1, literals.end(), uncertain)) return *first;
  const NodeId node = add_node();
  add_rule(node, literals);
  return node;
}

Literal Derivations::any_of(std::span<const Literal> literals) {
  if (std::ranges::count(literals, always) != 0) return always;
  if (literals.size() <= 1) return literals.empty() ? never : literals.front();
  const NodeId node = add_node();
  for (const Literal& literal : literals) add_rule(node, {&literal, 1});
  return node;
}

}  // namespace propter::problog
