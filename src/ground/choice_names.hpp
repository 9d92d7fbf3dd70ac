// The names by which users know the weights of a program.
#pragma once

#include <string>
#include <vector>

#include "ground/program.hpp"

namespace propter::ground {

/// One per entry of `program.weights.items()`, all different; empty for a rest outcome and for a setting.
/// A name is the head, `smokes(ann)`, unless several outcomes have that head: `smokes(ann)@4[Y=bob]`.
[[nodiscard]] std::vector<std::string> choice_names(const Program& program);

}  // namespace propter::ground
