// Top-down inference: branch on a test, split the rest into independent parts, and cache each part's count.
#pragma once

#include <memory>

#include "compile/prepare/problem.hpp"
#include "compile/solver.hpp"

namespace propter::compile {

/// Needs no narrow order, but throws `OutOfReach` if the problem has a cycle.
[[nodiscard]] std::unique_ptr<Solver> make_branching_solver(std::shared_ptr<const Problem> problem,
                                                            Workspace& workspace);

}  // namespace propter::compile
