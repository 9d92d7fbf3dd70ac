// When the solver restarts, and when it forgets learnt clauses.
#pragma once

#include <cmath>
#include <cstdint>

namespace propter::search {

/// Alternates, for ever longer, between a focused mode that restarts as soon as the learnt clauses get worse, which
/// suits refutations, and a stable one that restarts by the Luby sequence, which suits finding a model (Oh 2015).
class Schedule {
 public:
  void on_conflict(std::uint32_t glue) {
    ++conflicts_;
    const double warm_up = 1.0 / static_cast<double>(conflicts_);
    recent_glue_ += (glue - recent_glue_) * std::fmax(warm_up, 1.0 / 32);
    usual_glue_ += (glue - usual_glue_) * std::fmax(warm_up, 1.0 / 8192);
  }
  [[nodiscard]] std::uint64_t conflicts() const { return conflicts_; }
  [[nodiscard]] bool stable() const { return stable_; }

  [[nodiscard]] bool restart_due() const {
    if (conflicts_ >= mode_ends_) return true;
    const std::uint64_t since = conflicts_ - last_restart_;
    return stable_ ? since >= luby_unit * luby_ : since >= 2 && recent_glue_ > 1.1 * usual_glue_;
  }
  /// Returns whether the mode has changed.
  bool on_restart() {
    last_restart_ = conflicts_;
    if (stable_) next_luby();
    if (conflicts_ < mode_ends_) return false;
    stable_ = !stable_;
    if (!stable_) mode_length_ *= 2;
    mode_ends_ = conflicts_ + mode_length_;
    return true;
  }

  [[nodiscard]] bool reduction_due() const { return conflicts_ >= next_reduction_; }
  void on_reduction() {
    next_reduction_ = conflicts_ + 1000 + static_cast<std::uint64_t>(10 * std::sqrt(static_cast<double>(conflicts_)));
  }

 private:
  static constexpr std::uint64_t luby_unit = 512;

  /// Knuth's reluctant doubling.
  void next_luby() {
    if ((luby_round_ & -luby_round_) == luby_) {
      ++luby_round_;
      luby_ = 1;
    } else {
      luby_ *= 2;
    }
  }

  std::uint64_t conflicts_ = 0, last_restart_ = 0, next_reduction_ = 2000;
  std::uint64_t mode_length_ = 1000, mode_ends_ = 1000;
  std::uint64_t luby_round_ = 1, luby_ = 1;
  double recent_glue_ = 0, usual_glue_ = 0;
  bool stable_ = false;
};

}  // namespace propter::search
