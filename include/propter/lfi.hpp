// Learning the probabilities marked `t(...)` from partly observed examples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "propter/program.hpp"

namespace propter {

/// Each holds examples: `evidence` facts, between lines of `---`.
struct Examples {
  std::vector<std::string> paths;
  std::vector<std::string> texts;
};

struct LearningOptions {
  std::size_t most_iterations = 10'000;
  double least_gain = 1e-10;  ///< stop when an iteration adds less to the log-likelihood
  std::uint64_t seed = 0;     ///< for the start values of `t(_)`
  /// Adds a fact with this probability for each atom that some example observes to be true.
  std::optional<double> leak;
  /// The learnt heads of a disjunction, if there are several, take all that its fixed heads leave.
  bool normalize = true;
  Networks networks;
};

struct LearntParameter {
  std::string name;  ///< `t(_)::smokes(X)`
  double value = 0;
};

struct Learnt {
  double log_likelihood = 0;  ///< of the examples that were not skipped, under `model`
  std::vector<LearntParameter> parameters;
  std::vector<std::string> model;  ///< the program's clauses, with the learnt probabilities
  std::size_t iterations = 0;
  std::size_t examples = 0;
  std::vector<Place> skipped;  ///< the examples that the program makes impossible
};

/// Expectation maximisation, for a ProbLog program. It finds a local maximum of the likelihood.
[[nodiscard]] Learnt lfi(const Program& program, const Examples& examples, const LearningOptions& options = {},
                         const Limits& limits = {});

/// The program's clauses with `t(p)` replaced by probabilities that were learnt in another way. There is a list of them
/// for each of `Model::learnt()`, as compiled for `question`, with one per head.
[[nodiscard]] std::vector<std::string> with_learnt(const Program& program, const Question& question,
                                                   const std::vector<std::vector<double>>& probabilities,
                                                   const Limits& limits = {});

}  // namespace propter
