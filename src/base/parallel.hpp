// Work shared among the threads that a budget allows.
#pragma once

#include <cstddef>
#include <functional>

#include "base/budget.hpp"

namespace propter {

/// Calls `work(item, worker)` for each item below `items`; `worker` is below `budget.threads()`, and 0 is the
/// calling thread. The first exception ends the loop and is rethrown.
void parallel_for(std::size_t items, Budget& budget, const std::function<void(std::size_t, unsigned)>& work);

}  // namespace propter
