// Transitive closure written with two recursive atoms, rewritten with one.
#pragma once

#include <optional>
#include <span>

#include "base/budget.hpp"
#include "ground/program.hpp"

namespace propter::compile {

/// `p(A,C) :- p(A,B), p(B,C)`, with or without `p(A,B) :- p(B,A)`, ties every pair of nodes to every other.
/// Extending paths by one step at a time means the same, and is only as wide as the graph.
///
/// `suspects` are labels of atoms on such rules. The rewrite is made only where the ground rules are shown to
/// have that form in full. Atoms and choices keep their ids. Returns nothing if there is nothing to rewrite.
[[nodiscard]] std::optional<ground::Program> with_linear_closures(const ground::Program& program,
                                                                  std::span<const ground::Label> suspects,
                                                                  Budget& budget);

}  // namespace propter::compile
