// For work that is worth a try, but has a slower and surer alternative.
#pragma once

#include <chrono>
#include <functional>

#include "base/budget.hpp"

namespace propter::tasks {

/// Runs `work` with a share of the budget. False if it ran into a limit.
bool finishes_within(double seconds, Budget& budget, const std::function<void(Budget&)>& work);

template <class Work>
[[nodiscard]] double seconds_for(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace propter::tasks
