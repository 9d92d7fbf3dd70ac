// Runs the methods against each other, since none wins everywhere and a bad one costs orders of magnitude.
#pragma once

#include <memory>

#include "compile/compile.hpp"
#include "compile/prepare/problem.hpp"
#include "compile/solver.hpp"

namespace propter::compile {

[[nodiscard]] std::unique_ptr<Solver> make_race(Problem problem, Method method, Workspace& workspace);

}  // namespace propter::compile
