// Whether every world gives a problem's atoms two values, as the other methods assume.
#pragma once

#include "base/budget.hpp"
#include "ground/program.hpp"

namespace propter::compile {

/// Linear unless there are cycles through negation.
[[nodiscard]] bool always_two_valued(const ground::Program& program, Budget& budget);

}  // namespace propter::compile
