// Drops the learnt clauses that have been of least use, and closes the gaps that they leave in the arena.
#include <algorithm>

#include "search/solver/solver.hpp"

namespace propter::search {

void Solver::forget_clauses() {
  schedule_.on_reduction();
  const auto is_reason = [&](std::uint32_t at) {
    const Lit first = *clauses_[at].begin();
    return is_true(first) && origins_[var_of(first)].reason == Ref(Ref::clause, at);
  };
  std::vector<std::uint32_t> idle;
  for (const std::uint32_t at : learnt_clauses_) {
    Clause clause = clauses_[at];
    if (clause.grace() > 0 && !schedule_.clauses_age_fast())
      clause.set_quality(clause.glue(), clause.grace() - 1);
    else if (clause.glue() > 2 && !is_reason(at))
      idle.push_back(at);
  }
  std::ranges::stable_sort(idle, std::greater{},
                           [&](std::uint32_t at) { return std::pair(clauses_[at].glue(), clauses_[at].size()); });
  idle.resize(idle.size() * 3 / 4);
  if (idle.empty()) return;

  // From the first gap on, each clause's cursor holds its new place for a moment.
  constexpr auto dropped = none<std::uint32_t>;
  for (const std::uint32_t at : idle) clauses_[at].set_cursor(dropped);
  const std::uint32_t first_gap = std::ranges::min(idle);
  std::uint32_t new_end = first_gap;
  for (std::uint32_t at = first_gap; at < clauses_.end(); at = clauses_.after(at)) {
    if (clauses_[at].cursor() == dropped) continue;
    clauses_[at].set_cursor(new_end);
    new_end += clauses_.after(at) - at;
  }
  const auto new_place = [&](std::uint32_t at) { return at < first_gap ? at : clauses_[at].cursor(); };
  const auto survives = [&](Ref& ref) {
    if (ref.kind() != Ref::clause) return true;
    const std::uint32_t at = new_place(ref.index());
    ref = Ref(Ref::clause, at);
    return at != dropped;
  };

  for (const Lit lit : trail_) survives(origins_[var_of(lit)].reason);
  for (const Lit lit : values_.ids()) {
    WatchLists::List& list = watches_[lit];
    std::uint32_t kept = list.fixed_size;
    for (Watch watch : list.moving())
      if (survives(watch.ref)) list.items[kept++] = watch;
    list.size = kept;
  }
  std::ranges::transform(learnt_clauses_, learnt_clauses_.begin(), new_place);
  std::erase(learnt_clauses_, dropped);
  for (std::uint32_t at = first_gap, next = 0; at < clauses_.end(); at = next) {
    next = clauses_.after(at);
    const std::uint32_t to = clauses_[at].cursor();
    if (to == dropped) continue;
    clauses_[at].set_cursor(2);
    clauses_.move_down(at, to);
  }
  clauses_.truncate(new_end);
}

}  // namespace propter::search
