// Reads the rules themselves as sums of products. That is right where the rules of each atom exclude each other and
// the literals of each body share no choice, as in a probabilistic grammar. Both are proved first.
#pragma once

#include <memory>

#include "compile/prepare/problem.hpp"
#include "compile/solver.hpp"

namespace propter::compile {

/// It throws `OutOfReach` as soon as a proof fails.
[[nodiscard]] std::unique_ptr<Solver> make_direct_solver(std::shared_ptr<const Problem> problem, Workspace& workspace);

}  // namespace propter::compile
