// Values that can be renamed at will, such as colours or rooms: a search for one model need try only one naming.
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "ground/program.hpp"

namespace propter::search {

/// Outcomes that some model avoids, all at once, if there is any model. It finds them where all the choices of one
/// size are read by constraints alone, and permuting their outcomes in step leaves the constraints as they are.
[[nodiscard]] std::vector<ground::AtomId> needless_outcomes(const ground::Program& program, Budget& budget);

}  // namespace propter::search
