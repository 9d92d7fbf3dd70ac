// The smallest tables of a network, whose join is the answer.
#pragma once

#include <vector>

#include "compile/prepare/network.hpp"
#include "compile/solver.hpp"
#include "compile/tables/table.hpp"

namespace propter::compile {

enum class LeafId : std::uint32_t {};

/// Where the backward pass reads off the marginals of a queried variable.
struct Probe {
  VariableId variable;
  LeafId leaf;
  std::vector<std::uint32_t> values;  ///< of the variable, per row of the leaf
};

/// Numbered so that, outside cycles, a variable's writers come before its readers.
struct Leaves {
  Columns columns;
  IdVector<VariableId, ground::Label> labels;
  IdVector<LeafId, Table> tables;
  FlatLists<LeafId, NodeId> weights;  ///< per row
  std::vector<Probe> probes;
  std::vector<Test> queries;
};

/// Throws `OutOfReach` if a cluster has too many states, or a body has several recursive atoms.
[[nodiscard]] Leaves build_leaves(Network network, const Problem& problem, Workspace& workspace);

}  // namespace propter::compile
