// Turns a query into a union of flat conjunctions, so that a join can start from the atoms nested in it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "foc/instantiate/knowledge.hpp"

namespace propter::foc {

enum class Purpose : std::uint8_t {
  each,       ///< every solution is wanted, once
  any,        ///< whether there is a solution
  statement,  ///< each solution becomes a rule or a constraint, and repeats do no harm
};

struct Clause {
  std::vector<Slot> locals;
  std::vector<Condition> parts;
};

/// A local that no part reads is dropped, unless it is one of the `outputs` or the purpose is `each`.
[[nodiscard]] std::vector<Clause> clauses_of(NodeId query, Purpose purpose, std::span<const Slot> outputs,
                                             const Logic& logic, const Knowledge& knowledge);

}  // namespace propter::foc
