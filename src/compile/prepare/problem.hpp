// A ground program cut down to what one goal needs.
#pragma once

#include <span>
#include <vector>

#include "base/budget.hpp"
#include "compile/terms.hpp"
#include "ground/program.hpp"

namespace propter::compile {

/// The conditions have become constraints. There are no thresholds and no impossible outcomes, and the second
/// of two outcomes is always written as the negation of the first.
struct Problem {
  ground::Program program;
  /// Laid out as `program.weights.items()`, whose numbers mean nothing here.
  std::vector<NodeId> weights;
  std::vector<ground::Literal> queries;
  /// The heads of rules with several recursive atoms.
  std::vector<ground::Label> nonlinear;

  [[nodiscard]] std::span<const NodeId> weights_of(ground::ChoiceId choice) const {
    return std::span(weights).subspan(program.weights.offset(choice), program.outcome_count(choice));
  }
};

struct ProblemView {
  const ground::Program& program;
  std::span<const NodeId> weights;  ///< `circuit::zero` marks an impossible outcome
  std::span<const ground::Literal> conditions;
  std::span<const ground::Literal> queries;
  bool simplified = false;  ///< the program is that of a `Problem`
};

/// Drops what is irrelevant, folds what is certain, and merges atoms with equal definitions and outcomes that
/// nothing tells apart. Every step holds in three-valued logic, so what was undefined stays undefined.
[[nodiscard]] Problem simplify(const ProblemView& source, Terms& terms, Budget& budget);

}  // namespace propter::compile
