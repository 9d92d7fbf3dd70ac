// The causal graph in Graphviz's language.
#pragma once

#include <string>

#include "report/graph.hpp"

namespace propter::report {

[[nodiscard]] std::string to_dot(const Graph& graph);

}  // namespace propter::report
