// Dynamic programming with sparse tables, along a plan that improves while that pays.
#pragma once

#include <memory>

#include "compile/solver.hpp"
#include "compile/tables/leaves.hpp"

namespace propter::compile {

enum class TableOrder { tree, sweep };

[[nodiscard]] std::unique_ptr<Solver> make_table_solver(std::shared_ptr<const Leaves> leaves, TableOrder order,
                                                        Workspace& workspace);

}  // namespace propter::compile
