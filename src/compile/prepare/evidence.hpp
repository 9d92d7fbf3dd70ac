// Unit propagation of a network's conditions.
#pragma once

#include "compile/prepare/network.hpp"

namespace propter::compile {

/// Narrows the allowed values, removes the tests that this decides, and drops the causes that no longer
/// matter. If the conditions contradict each other, all that is left is one cause without head or tests.
void propagate_evidence(Network& network, Budget& budget);

}  // namespace propter::compile
