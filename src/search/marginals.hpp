// Gives the solver back the structure of a choice among tuples.
//
// After `Select b, p: lifts(b) And drops(p)`, each `lifts(b)` is a disjunction of outcomes: a marginal. Its definition
// alone propagates nothing until all but one outcome is ruled out, so the search would learn one tuple at a time that
// only one block is lifted, or that a lifted block is free.
#pragma once

#include <cstdint>

#include "search/solver/solver.hpp"

namespace propter::search {

/// Each is a literal, and then the literals whose conjunction it is. Parts come before the gates that use them.
using Gates = FlatLists<std::uint32_t, Lit>;

/// Adds only constraints that follow from the solver's. Those must include the gates, and that each list of `choices`
/// has at most one true literal.
void state_marginals(const Gates& gates, const FlatLists<std::uint32_t, Lit>& choices, Solver& solver);

}  // namespace propter::search
