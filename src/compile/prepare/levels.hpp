// Sorts atoms by depth. Only atoms at the same depth share a variable, so that grouping closes no cycle.
#pragma once

#include "ground/dependencies.hpp"

namespace propter::compile {

struct Levels {
  FlatLists<std::uint32_t, ground::AtomId> atoms;  ///< those with rules, bottom-up
  ground::AtomSet recursive;
  /// The many-valued choice that picks among an atom's rules, where that choice is never read beside another.
  IdVector<ground::AtomId, ground::ChoiceId> picking;
};

[[nodiscard]] Levels find_levels(const ground::Program& program,
                                 const FlatLists<ground::AtomId, ground::RuleId>& rules);

}  // namespace propter::compile
