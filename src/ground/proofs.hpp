// The worlds in which a literal holds, as conjunctions of outcomes that exclude each other.
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "base/scaled.hpp"
#include "ground/program.hpp"

namespace propter::ground {

struct Proof {
  std::vector<Literal> outcomes;  ///< never of a rest outcome
  Scaled probability;
};

struct Proofs {
  std::vector<Proof> proofs;
  bool complete = true;
};

/// At most `most` of them. The program must have no thresholds or open atoms, and the goal a value in every world.
[[nodiscard]] Proofs disjoint_proofs(const Program& program, Literal goal, std::size_t most, Budget& budget);

}  // namespace propter::ground
