// Which atoms each atom of a ground program is made from.
#pragma once

#include <span>

#include "base/ids.hpp"
#include "ground/program.hpp"

namespace propter::ground {

using AtomGraph = FlatLists<AtomId, AtomId>;
using AtomSet = IdVector<AtomId, bool>;

[[nodiscard]] FlatLists<AtomId, RuleId> rules_by_head(const Program& program);
/// From each atom to the atoms in its rules' bodies, or in its threshold. Edges may repeat.
[[nodiscard]] AtomGraph dependencies(const Program& program);
[[nodiscard]] AtomGraph reversed(const AtomGraph& graph);
/// The roots, and all that edges lead to from them.
[[nodiscard]] AtomSet reachable(const AtomGraph& graph, std::span<const AtomId> roots);

}  // namespace propter::ground
