// The same polynomials with fewer nodes, for a circuit that will be evaluated many times.
#pragma once

#include "base/budget.hpp"
#include "circuit/circuit.hpp"

namespace propter::circuit {

/// Shares equal sums, drops those that no output needs, and merges a sum that is only ever added to one other into
/// it. Linear time. It matters because each node is a value per row that has to stay in the cache.
[[nodiscard]] Circuit simplify(Circuit circuit, Budget& budget);

}  // namespace propter::circuit
