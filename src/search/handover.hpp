// Hands a hard search to CaDiCaL, whose preprocessing pays off once conflicts are many.
#pragma once

#include "search/solver/solver.hpp"

namespace propter::search {

/// Solves the solver's problem under its assumptions, and leaves it what it needs to reach the same answer without
/// a conflict: a model as its preferred values, or a clause against the assumptions. Does nothing, and returns
/// false, if the sums would take too many clauses or the conflicts run out.
bool consult_cadical(Solver& solver, std::uint64_t conflict_limit, Budget& budget);

}  // namespace propter::search
