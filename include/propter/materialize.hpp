// A neural program as an ordinary one.
#pragma once

#include <string>

#include "propter/program.hpp"

namespace propter {

/// Plain ProbLog, in which each neural clause has become a clause for each input that the question reaches.
[[nodiscard]] std::string materialize(const Program& program, const Question& question = {}, const Limits& limits = {});

}  // namespace propter
