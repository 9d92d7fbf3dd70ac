// A program with the same meaning and no cycles, for formats that lack them.
#pragma once

#include "base/budget.hpp"
#include "ground/program.hpp"

namespace propter::ground {

/// Unrolls each cycle of n atoms into n rounds. Atoms keep their ids. The program must have no thresholds.
/// Throws a diagnostic for a cycle through negation.
void break_cycles(Program& program, Budget& budget);

}  // namespace propter::ground
