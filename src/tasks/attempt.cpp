#include "tasks/attempt.hpp"

#include "base/diagnostic.hpp"

namespace propter::tasks {

bool finishes_within(double seconds, Budget& budget, const std::function<void(Budget&)>& work) {
  Budget share({.timeout_seconds = seconds,
                .max_memory_bytes = budget.memory_limit(),
                .threads = budget.threads(),
                .on_progress = [&](const Progress&) { budget.poll(); }});
  try {
    work(share);
    return true;
  } catch (const Error& error) {
    if (error.failure != Failure::limit) throw;
  } catch (const Diagnostic& diagnostic) {
    if (diagnostic.failure != Failure::limit) throw;
  }
  return false;
}

}  // namespace propter::tasks
