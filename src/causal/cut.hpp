// A program cut at atoms whose values are given, so that it falls into parts that are independent given them.
#pragma once

#include <span>
#include <vector>

#include "ground/program.hpp"

namespace propter::causal {

/// With the settings fixed, the `conditions` are as probable as it is that the evidence holds and that the variables
/// have those values.
struct CutProgram {
  /// Atoms and choices keep their ids.
  ground::Program program;
  std::vector<ground::Literal> conditions;
  /// Consecutive, one per variable. Outcome 0 says that it is true, and 1 that it is false.
  std::vector<ground::ChoiceId> settings;
};

/// Rules read an observed atom's value, or a variable's setting, in place of the atom. An atom on a cycle is not cut,
/// since it could then cause itself.
[[nodiscard]] CutProgram cut_at(ground::Program program, std::span<const ground::Literal> variables,
                                std::span<const ground::Literal> evidence);

}  // namespace propter::causal
