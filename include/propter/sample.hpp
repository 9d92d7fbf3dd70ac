// Random worlds, and estimates from them. A seed gives the same result with any number of threads.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "propter/prob.hpp"

namespace propter {

struct Sampling {
  std::uint64_t samples = 10000;  ///< how many worlds that fit the evidence are to count
  std::uint64_t seed = 0;
};

/// As `prob`, but each answer is an estimate with a 95% interval. Throws `TooFewSamples` rather than give one that
/// too few worlds stand behind.
[[nodiscard]] std::vector<Answer> prob_by_sampling(const Program& program, const Question& question,
                                                   const Sampling& sampling, const Limits& limits = {});

/// The texts last until the next sample.
struct SampledAtom {
  std::string_view name;
  bool holds = false;
  std::string_view value;  ///< the number drawn, for an atom with a distribution such as `normal(180,8)`
};

struct Sample {
  std::vector<SampledAtom> queries;
  /// Only `with_choices`: the heads of the choices that the queries and the evidence needed, and their probability.
  std::vector<SampledAtom> choices;
  std::optional<double> probability;
};

/// Draws worlds given the evidence, and reports the queries after the interventions. `with_choices` is for ProbLog.
void sample_worlds(const Program& program, const Question& question, const Sampling& sampling, bool with_choices,
                   const std::function<void(const Sample&)>& visit, const Limits& limits = {});

}  // namespace propter
