// Sorts a network's causes into the clusters that become the smallest tables.
#pragma once

#include <vector>

#include "compile/prepare/network.hpp"
#include "compile/tables/table.hpp"

namespace propter::compile {

enum class ClusterId : std::uint32_t {};

/// Causes over the same variables, such as the rows of a conditional probability table. A choice that only
/// one cluster reads is private: it is summed out there, and so never widens a table.
struct Clusters {
  FlatLists<ClusterId, CauseId> causes;     ///< those with the same private choice are adjacent
  FlatLists<ClusterId, VariableId> inputs;  ///< sorted; includes the heads that lie on cycles
  FlatLists<ClusterId, VariableId> heads;   ///< sorted
  IdVector<CauseId, VariableId> private_choice;
};

/// A long body becomes the negation of a new variable with a cause per test, which tables take one at a time.
void split_long_bodies(Network& network);

[[nodiscard]] Clusters find_clusters(const Network& network, Budget& budget);

}  // namespace propter::compile
