// Sampling of FO(C) theories that may create objects for ever.
#pragma once

#include "propter/sample.hpp"
#include "tasks/problem.hpp"

namespace propter::tasks {

/// Grounds more and more generations of `New`, until a pilot run of the same size meets no world that needs another.
/// What is left out is then far smaller than the sampling error.
[[nodiscard]] Problem pose_deep_enough(Call& call, const Question& question, const Sampling& sampling);

}  // namespace propter::tasks
