// Each answer as an arithmetic expression in the program's own numbers.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "propter/program.hpp"

namespace propter {

/// The queries in order of their text, each with an expression such as `(0.5 + 0.5*0.6)`. Writing a circuit out can
/// take exponential space, so this is refused past 16 MB.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> symbolic(const Program& program,
                                                                        const Question& question = {},
                                                                        const Limits& limits = {});

}  // namespace propter
