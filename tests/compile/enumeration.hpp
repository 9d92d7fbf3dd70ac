// The slow way to a goal's probabilities: every world, by the alternating fixpoint.
#pragma once

#include <optional>
#include <vector>

#include "compile/compile.hpp"

namespace propter::compile {

struct Enumerated {
  std::vector<double> sums;  ///< as `weigh` gives them
  double likeliest = 0;      ///< of the worlds that meet the conditions
  /// A constraint holds in spite of an undefined atom. Whether that atom is needed depends on what folds away.
  bool may_be_refused = false;
};

/// Nothing if an atom of the goal, or a constraint, is undefined in some world.
[[nodiscard]] std::optional<Enumerated> enumerate_worlds(const ground::Program& program, const Goal& goal);

}  // namespace propter::compile
