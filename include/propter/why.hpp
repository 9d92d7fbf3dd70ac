// This happened: but for what would it not have?
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "propter/program.hpp"

namespace propter {

struct Cause {
  std::string name;        ///< an atom, or its absence: `\+c` in ProbLog, `~c()` in FO(C)
  double probability = 0;  ///< that it holds, given the outcome and the evidence
  double necessity = 0;    ///< that the outcome would be false had this cause been taken away, given the same
  /// That forcing it brings the outcome about in a world where neither holds. Empty if there is no such world.
  std::optional<double> sufficiency;
};

struct Attribution {
  std::string outcome;
  std::vector<Cause> causes;  ///< those of some necessity, the most necessary first
};

/// The question's one query, or else the program's, is the outcome. The candidates are the uncertain atoms that it
/// depends on; `predicates`, written `p` or `p/2`, keeps only some. With interventions, the outcome is observed
/// after them.
[[nodiscard]] Attribution why(const Program& program, const Question& question,
                              const std::vector<std::string>& predicates = {}, const Limits& limits = {});

}  // namespace propter
