// Inference by decision diagrams: the one method for any cycle, and for atoms that may be undefined.
#pragma once

#include <memory>

#include "compile/diagrams/model.hpp"
#include "compile/solver.hpp"

namespace propter::compile {

/// It throws a `NegativeCycle` diagnostic if an atom of the goal is undefined in some world.
[[nodiscard]] std::unique_ptr<Solver> make_diagram_solver(std::shared_ptr<const Problem> problem, ChoiceOrder order,
                                                          Workspace& workspace);

}  // namespace propter::compile
