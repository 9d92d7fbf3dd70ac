// Expectation maximisation, sped up by extrapolation.
#pragma once

#include "propter/lfi.hpp"
#include "tasks/learning/example_circuits.hpp"
#include "tasks/learning/parameters.hpp"

namespace propter::tasks {

struct Fitted {
  Shares shares;
  double log_likelihood = 0;
  std::size_t iterations = 0;
};

/// The likelihood never falls. `options` says when to stop.
[[nodiscard]] Fitted maximise_likelihood(const ExampleCircuits& examples, const Parameters& parameters, Shares start,
                                         const LearningOptions& options);

}  // namespace propter::tasks
