// How much one call may spend, and what it reports while it runs.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace propter {

/// Named figures in the order of their first mention. Stages appear as "NAME seconds".
using Statistics = std::vector<std::pair<std::string, double>>;

struct Progress {
  std::string_view stage;
  double seconds = 0;
  std::size_t memory_bytes = 0;
};

struct Limits {
  double timeout_seconds = 0;        ///< 0 is no limit
  std::size_t max_memory_bytes = 0;  ///< of the whole process; 0 is three quarters of the machine's
  unsigned threads = 0;              ///< 0 is one per core
  /// Called many times a second on the calling thread. It may throw to cancel the call.
  std::function<void(const Progress&)> on_progress;
  /// Told of input that is valid, but probably not what was meant.
  std::function<void(const std::string&)> on_warning;
  /// If set, receives the call's figures, also when the call fails.
  Statistics* statistics = nullptr;
};

}  // namespace propter
