// A stable model need not be the well-founded one: `p <- ~q. q <- ~p.` has two, and leaves both atoms undefined.
#pragma once

#include <vector>

#include "ground/well_founded.hpp"

namespace propter::search {

using Clauses = std::vector<std::vector<ground::Literal>>;

/// Clauses that `well_founded` breaks and every two-valued well-founded model satisfies: one for each knot of atoms
/// that keep each other undefined.
[[nodiscard]] Clauses rule_out_undefined(const ground::Program& program,
                                         const FlatLists<ground::AtomId, ground::RuleId>& rules_of,
                                         const ground::WellFoundedModel& well_founded);

}  // namespace propter::search
