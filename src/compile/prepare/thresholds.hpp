// Threshold atoms, rewritten as rules that add up one literal at a time.
#pragma once

#include <span>

#include "base/budget.hpp"
#include "ground/program.hpp"

namespace propter::compile {

/// Atoms and choices keep their ids. A threshold that neither the roots nor a constraint needs becomes false.
[[nodiscard]] ground::Program without_thresholds(const ground::Program& program, std::vector<ground::AtomId> roots,
                                                 Budget& budget);

}  // namespace propter::compile
