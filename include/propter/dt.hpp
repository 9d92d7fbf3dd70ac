// Which decisions give the highest expected utility?
#pragma once

#include "propter/mpe.hpp"

namespace propter {

enum class DecisionSearch : std::uint8_t {
  exact,
  local,  ///< may end where no single change helps
};

struct Strategy {
  Assignment decisions;  ///< those that the utilities or the evidence depend on
  double score = 0;      ///< the expected utility after the interventions, given the evidence
};

/// For a ProbLog program with `?::` and `utility/2`. Queries play no part.
[[nodiscard]] Strategy dt(const Program& program, const Question& question = {},
                          DecisionSearch search = DecisionSearch::exact, const Limits& limits = {});

}  // namespace propter
