// In which ways can a query come true?
#pragma once

#include <cstddef>

#include "propter/mpe.hpp"

namespace propter {

/// Outcomes of choices that make the query and the evidence true, whatever the other choices do.
struct Proof {
  std::vector<std::pair<std::string, bool>> choices;
  double probability = 0;  ///< given the evidence
};

struct Explanation {
  std::string query;
  double probability = 0;
  std::vector<Proof> proofs;  ///< they exclude each other; the most probable comes first
  bool complete = true;       ///< there are no more, so they add up to `probability`
};

struct Explanations {
  std::vector<std::string> clauses;  ///< the program, as it was read
  std::vector<Explanation> queries;  ///< sorted by the query's text
};

inline constexpr std::size_t default_most_proofs = 1000;

/// For a ProbLog program. The probabilities are exact, however many proofs are left out.
[[nodiscard]] Explanations explain(const Program& program, const Question& question = {},
                                   std::size_t most_proofs = default_most_proofs, const Limits& limits = {});

}  // namespace propter
