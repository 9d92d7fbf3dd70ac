// Which variable to decide next: the one most active in recent conflicts (VSIDS).
#pragma once

#include <cstdint>
#include <vector>

#include "search/solver/literal.hpp"

namespace propter::search {

/// Only variables that have been in a conflict enter the heap. The others are taken in the order of their numbers,
/// so a large and easy problem never pays for it.
class VariableOrder {
 public:
  void resize(std::size_t vars) { place_.resize(vars, untouched); }

  void bump(Var var) {
    if (raw(var) >= activity_.size()) activity_.resize(place_.size());
    if ((activity_[var] += increment_) > 1e150) rescale();
    if (place_[var] == untouched)
      place_[var] = popped;
    else if (place_[var] != popped)
      sift_up(var, place_[var]);
  }
  void decay(double factor) { increment_ /= factor; }

  /// Call when a variable loses its value.
  void release(Var var) {
    if (place_[var] != popped) return;
    heap_.push_back(var);
    sift_up(var, static_cast<std::uint32_t>(heap_.size() - 1));
  }

  /// `none<Var>` if all have values.
  template <class IsAssigned>
  Var next(IsAssigned is_assigned) {
    for (; !heap_.empty(); pop())
      if (!is_assigned(heap_.front())) return heap_.front();
    for (; cursor_ < place_.size(); ++cursor_)
      if (!is_assigned(Var{cursor_})) return Var{cursor_};
    return none<Var>;
  }

  [[nodiscard]] double activity(Var var) const { return raw(var) < activity_.size() ? activity_[var] : 0; }
  /// All variables before the cursor have values. Backtracking puts it back to where it was.
  [[nodiscard]] std::uint32_t cursor() const { return cursor_; }
  void rewind(std::uint32_t to) { cursor_ = to; }

 private:
  static constexpr std::uint32_t untouched = none<std::uint32_t>, popped = untouched - 1;

  void put(Var var, std::uint32_t at) {
    heap_[at] = var;
    place_[var] = at;
  }
  void sift_up(Var var, std::uint32_t at) {
    for (; at > 0 && activity_[heap_[(at - 1) / 2]] < activity_[var]; at = (at - 1) / 2) put(heap_[(at - 1) / 2], at);
    put(var, at);
  }
  void pop() {
    place_[heap_.front()] = popped;
    const Var last = heap_.back();
    heap_.pop_back();
    if (heap_.empty()) return;
    std::uint32_t at = 0;
    for (std::uint32_t child = 1; child < heap_.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap_.size() && activity_[heap_[child + 1]] > activity_[heap_[child]]) ++child;
      if (activity_[heap_[child]] <= activity_[last]) break;
      put(heap_[child], at);
    }
    put(last, at);
  }
  void rescale() {
    for (double& value : activity_) value *= 1e-150;
    increment_ *= 1e-150;
  }

  IdVector<Var, double> activity_;
  IdVector<Var, std::uint32_t> place_;
  std::vector<Var> heap_;
  double increment_ = 1;
  std::uint32_t cursor_ = 0;
};

}  // namespace propter::search
