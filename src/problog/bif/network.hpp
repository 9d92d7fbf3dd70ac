// Bayesian networks in BIF. Each row of a table becomes one annotated disjunction.
#pragma once

#include <string_view>

#include "problog/program/program.hpp"

namespace propter::problog {

[[nodiscard]] bool is_network_file(std::string_view name);
void read_network(Program& program, const Sources& sources, Span text, Budget& budget);

}  // namespace propter::problog
