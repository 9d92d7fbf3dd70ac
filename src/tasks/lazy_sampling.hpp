// Sampling of ProbLog programs that have no ground program: it is infinite, or they draw continuous values.
#pragma once

#include <functional>

#include "propter/sample.hpp"
#include "tasks/problem.hpp"

namespace propter::tasks {

/// A grounding that takes more steps counts as endless. If it is only huge, it is sampled rightly but slowly.
inline constexpr std::size_t patience_in_steps = 2'000'000;

[[nodiscard]] Answer estimate_lazily(Call& call, const Question& question, const Sampling& sampling);
void sample_lazily(Call& call, const Question& question, const Sampling& sampling, bool with_choices,
                   const std::function<void(const Sample&)>& visit);

}  // namespace propter::tasks
