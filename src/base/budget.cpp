#include "base/budget.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <mutex>
#include <set>
#include <thread>

#include "base/format.hpp"
#include "propter/error.hpp"

namespace propter {
namespace {

using Clock = std::chrono::steady_clock;

/// Counts up every 10 ms while any budget lives. Budgets share it because starting a thread for each
/// would cost more than evaluating a small circuit.
class Ticker {
 public:
  static const std::atomic<unsigned>* join() {
    static const int registered = pthread_atfork(nullptr, nullptr, [] { state = 0; });
    static_cast<void>(registered);
    if ((state.fetch_add(one_user) & running) == 0 && (state.fetch_or(running) & running) == 0)
      std::thread(run).detach();
    return &ticks;
  }
  static void leave() { state -= one_user; }

 private:
  static void run() {
    for (unsigned idle = running; !state.compare_exchange_strong(idle, 0); idle = running) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      ++ticks;
    }
  }

  static constexpr unsigned running = 1;
  static constexpr unsigned one_user = 2;
  static inline std::atomic<unsigned> state{0};
  static inline std::atomic<unsigned> ticks{0};
};

std::size_t read_number(const char* path, const char* pattern) {
  std::size_t number = 0;
  if (std::FILE* file = std::fopen(path, "r")) {
    if (std::fscanf(file, pattern, &number) != 1) number = 0;
    std::fclose(file);
  }
  return number;
}

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t resident_bytes() { return read_number("/proc/self/statm", "%*u %zu") * page_bytes(); }

std::size_t default_memory_limit() {
  static const std::size_t limit = [] {
    const std::size_t machine = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
    const std::size_t container = read_number("/sys/fs/cgroup/memory.max", "%zu");
    return (container == 0 ? machine : std::min(machine, container)) / 4 * 3;
  }();
  return limit;
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

}  // namespace

struct Budget::State {
  Limits limits;
  std::thread::id owner = std::this_thread::get_id();
  Clock::time_point start = Clock::now();
  Clock::time_point stage_start = start;
  std::string_view stage;
  std::set<std::string> warnings;
  std::recursive_mutex mutex;
  std::exception_ptr stopped;  // once one thread has stopped the call, every thread stops

  [[nodiscard]] std::size_t memory_limit() const {
    return limits.max_memory_bytes != 0 ? limits.max_memory_bytes : default_memory_limit();
  }
  [[nodiscard]] std::string during() const { return stage.empty() ? "" : formatted(" while {}", stage); }
  [[nodiscard]] Error out_of_memory() const {
    return {Failure::limit, "MemoryLimit",
            formatted("reached the memory limit of {} MiB{}", memory_limit() >> 20U, during())};
  }
};

Budget::Budget(Limits limits) : state_(std::make_unique<State>()), ticks_(Ticker::join()), seen_(ticks_->load()) {
  state_->limits = std::move(limits);
}

Budget::~Budget() {
  try {
    enter({});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): out of memory, the last stage goes untimed
  }
  Ticker::leave();
}

void Budget::check() {
  const std::lock_guard lock(state_->mutex);
  if (state_->stopped) std::rethrow_exception(state_->stopped);
  const Limits& limits = state_->limits;
  const Progress progress{state_->stage, seconds_since(state_->start), resident_bytes()};
  // Freeing memory ends this failure, so it does not stop the call for good.
  if (progress.memory_bytes > state_->memory_limit()) throw state_->out_of_memory();
  try {
    if (limits.timeout_seconds > 0 && progress.seconds > limits.timeout_seconds)
      throw Error(Failure::limit, "Timeout",
                  formatted("reached the time limit of {} s{}", limits.timeout_seconds, state_->during()));
    if (limits.on_progress && std::this_thread::get_id() == state_->owner) limits.on_progress(progress);
  } catch (...) {
    state_->stopped = std::current_exception();
    throw;
  }
  seen_ = ticks_->load();
}

void Budget::reserve(std::size_t bytes) {
  constexpr std::size_t worth_a_look = std::size_t{4} << 20U;
  if (bytes >= worth_a_look && bytes > memory_left()) {
    const std::lock_guard lock(state_->mutex);
    throw state_->out_of_memory();
  }
}

std::size_t Budget::memory_limit() const { return state_->memory_limit(); }

std::size_t Budget::memory_left() const {
  const std::size_t limit = state_->memory_limit();
  return limit - std::min(limit, resident_bytes());
}

unsigned Budget::threads() const {
  if (state_->limits.threads != 0) return state_->limits.threads;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

void Budget::enter(std::string_view stage) {
  const std::lock_guard lock(state_->mutex);
  if (state_->limits.statistics != nullptr && !state_->stage.empty())
    count(formatted("{} seconds", state_->stage), seconds_since(state_->stage_start));
  state_->stage = stage;
  state_->stage_start = Clock::now();
}

void Budget::warn(const std::string& message) {
  const std::lock_guard lock(state_->mutex);
  if (state_->limits.on_warning && state_->warnings.insert(message).second) state_->limits.on_warning(message);
}

void Budget::count(std::string_view figure, double amount) {
  Statistics* statistics = state_->limits.statistics;
  if (statistics == nullptr) return;
  const std::lock_guard lock(state_->mutex);
  const auto entry =
      std::find_if(statistics->begin(), statistics->end(), [&](const auto& known) { return known.first == figure; });
  if (entry == statistics->end())
    statistics->emplace_back(figure, amount);
  else
    entry->second += amount;
}

}  // namespace propter
