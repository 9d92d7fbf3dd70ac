// Restates a circuit, and its derivatives, in other terms.
#pragma once

#include <span>
#include <vector>

#include "base/budget.hpp"
#include "compile/terms.hpp"

namespace propter::compile {

struct Differentiated {
  NodeId output;
  std::vector<NodeId> derivatives;
};

/// The first output of `circuit` with `inputs` put in, and its derivatives by the inputs from `first_wanted` on.
[[nodiscard]] Differentiated differentiate(const circuit::Circuit& circuit, std::span<const NodeId> inputs,
                                           std::size_t first_wanted, Terms& terms, Budget& budget);

}  // namespace propter::compile
