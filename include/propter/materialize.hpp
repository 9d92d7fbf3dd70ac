// A neural program as an ordinary one.
#pragma once

#include <string>

#include "propter/program.hpp"

namespace propter {

/// Plain ProbLog, in which each neural clause has become a clause for each input that the question reaches.
/// With no query, those are the rows of its network's table, or else the bound inputs.
[[nodiscard]] std::string materialize(const Program& program, const Question& question = {}, const Limits& limits = {});

}  // namespace propter
