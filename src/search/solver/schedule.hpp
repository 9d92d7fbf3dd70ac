// How the solver searches at each moment: which values it tries, when it restarts, and when it forgets clauses.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace propter::search {

enum class Mode : std::uint8_t {
  /// For large, loose problems: keeps all the values that it can, and never restarts. Each search starts so, and goes
  /// on so for as long as it keeps getting further.
  repairing,
  /// For plans and other chains of effects: tries false first, whatever a variable was before.
  sparse,
  /// For refutations: restarts as soon as the learnt clauses get worse.
  focused,
  /// For rare models: heads for the longest assignment that had no conflict (Biere and Fleury 2020).
  stable,
};

/// After `repairing`, the other modes take turns that get ever longer.
class Schedule {
 public:
  [[nodiscard]] std::uint64_t conflicts() const { return conflicts_; }
  [[nodiscard]] Mode mode() const { return repairing_ ? Mode::repairing : turn_; }

  /// How much of a variable's activity outlasts a conflict.
  [[nodiscard]] double decay() const { return repairing_ || turn_ == Mode::sparse ? 0.95 : 0.975; }

  void on_search() {
    repairing_ = true;
    most_assigned_ = 0;
    last_advance_ = conflicts_;
  }

  void on_conflict(std::uint32_t glue, std::size_t assigned) {
    ++conflicts_;
    if (assigned > most_assigned_) last_advance_ = conflicts_;
    most_assigned_ = std::max(most_assigned_, assigned);
    const double warm_up = 1.0 / static_cast<double>(conflicts_);
    recent_glue_ += (glue - recent_glue_) * std::max(warm_up, 1.0 / 32);
    usual_glue_ += (glue - usual_glue_) * std::max(warm_up, 1.0 / 8192);
  }

  [[nodiscard]] bool restart_due() const {
    if (repairing_) return conflicts_ - last_advance_ >= patience;
    const std::uint64_t since = conflicts_ - last_restart_;
    if (turn_ == Mode::focused) return since >= 2 && (recent_glue_ > 1.1 * usual_glue_ || since >= 1000);
    return since >= luby_ * (turn_ == Mode::sparse ? 100 : 512);
  }

  /// Returns whether the mode has changed.
  bool on_restart() {
    const Mode before = mode();
    last_restart_ = conflicts_;
    if (std::exchange(repairing_, false)) return true;
    next_luby();
    if (conflicts_ >= turn_ends_) next_turn();
    return mode() != before;
  }

  void on_enumerated_model() { models_plentiful_until_ = conflicts_ + 1000; }
  /// While models keep coming, what was learnt is mostly about subtrees that are done, and only slows propagation.
  [[nodiscard]] bool clauses_age_fast() const { return conflicts_ < models_plentiful_until_; }

  [[nodiscard]] bool reduction_due() const {
    return conflicts_ >= (clauses_age_fast() ? last_reduction_ + 200 : next_reduction_);
  }
  void on_reduction() {
    last_reduction_ = conflicts_;
    next_reduction_ = conflicts_ + 600 + static_cast<std::uint64_t>(7 * std::sqrt(static_cast<double>(conflicts_)));
  }

 private:
  static constexpr std::uint64_t patience = 100;

  void next_turn() {
    turn_ = turn_ == Mode::sparse ? Mode::stable : turn_ == Mode::stable ? Mode::focused : Mode::sparse;
    if (turn_ == Mode::sparse) turn_length_ *= 2;
    turn_ends_ = conflicts_ + turn_length_;
    luby_round_ = luby_ = 1;
  }

  /// Knuth's reluctant doubling.
  void next_luby() {
    if ((luby_round_ & -luby_round_) == luby_) {
      ++luby_round_;
      luby_ = 1;
    } else {
      luby_ *= 2;
    }
  }

  std::uint64_t conflicts_ = 0, last_restart_ = 0;
  std::uint64_t last_reduction_ = 0, next_reduction_ = 2000, models_plentiful_until_ = 0;
  bool repairing_ = true;
  std::size_t most_assigned_ = 0;
  std::uint64_t last_advance_ = 0;
  Mode turn_ = Mode::sparse;
  std::uint64_t turn_length_ = 5000, turn_ends_ = 5000;
  std::uint64_t luby_round_ = 1, luby_ = 1;
  double recent_glue_ = 0, usual_glue_ = 0;
};

}  // namespace propter::search
