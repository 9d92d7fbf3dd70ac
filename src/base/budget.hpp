// The time and memory that one call may spend, and the figures that it reports.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "propter/limits.hpp"

namespace propter {

/// Past a limit, `poll` and `reserve` throw an `Error` with `Failure::limit`. Both are safe on any thread.
class Budget {
 public:
  explicit Budget(Limits limits = {});
  ~Budget();
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  /// One relaxed load, so every long loop can afford it.
  void poll() {
    if (ticks_->load(std::memory_order_relaxed) != seen_.load(std::memory_order_relaxed)) [[unlikely]]
      check();
  }
  /// Call before taking a large block of memory at once.
  void reserve(std::size_t bytes);

  [[nodiscard]] std::size_t memory_limit() const;
  [[nodiscard]] std::size_t memory_left() const;
  [[nodiscard]] unsigned threads() const;

  /// Ends the current stage's clock and starts that of `stage`, a string literal such as "grounding".
  void enter(std::string_view stage);
  /// Adds to a figure of `--stats`.
  void count(std::string_view figure, double amount);
  /// Passes the message to `Limits::on_warning`, once.
  void warn(const std::string& message);

 private:
  void check();

  struct State;
  std::unique_ptr<State> state_;
  const std::atomic<unsigned>* ticks_;
  std::atomic<unsigned> seen_;
};

}  // namespace propter
