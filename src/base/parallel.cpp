#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace propter {

void parallel_for(std::size_t items, Budget& budget, const std::function<void(std::size_t, unsigned)>& work) {
  std::atomic<std::size_t> next{0};
  const auto run = [&](unsigned worker) {
    try {
      for (std::size_t item = next++; item < items; item = next++) {
        budget.poll();
        work(item, worker);
      }
    } catch (...) {
      next = items;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  const std::size_t workers = items < 2 ? 1 : std::min<std::size_t>(items, budget.threads());
  for (unsigned worker = 1; worker < workers; ++worker) others.push_back(std::async(std::launch::async, run, worker));
  run(0);
  for (auto& other : others) other.get();
}

}  // namespace propter
