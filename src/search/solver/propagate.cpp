// Draws the consequences of the assignment. On a conflict, `conflict_` holds a clause that is false.
#include "search/solver/solver.hpp"

namespace propter::search {

bool Solver::propagate() {
  while (propagate_constraints()) {
    if (propagator_ == nullptr) return true;
    if (!propagator_->propagate()) return false;
    if (propagated_ == trail_.size()) return true;
    budget_.poll();
  }
  return false;
}

/// Long clauses are dearest, so each waits until the other constraints have nothing more to give.
bool Solver::propagate_constraints() {
  while (clauses_propagated_ < trail_.size()) {
    while (propagated_ < trail_.size())
      if (!visit_fixed_watches(~trail_[propagated_++])) return false;
    if (!visit_long_clauses(~trail_[clauses_propagated_++])) return false;
  }
  return true;
}

inline bool Solver::visit_fixed_watches(Lit falsified) {
  for (const Watch watch : watches_[falsified].fixed()) {
    const Value of_blocker = values_[watch.blocker];
    if (of_blocker == Value::yes) continue;
    if (of_blocker == Value::unknown) {
      assign(watch.blocker, Ref(Ref::binary, raw(falsified)));
    } else if (watch.ref.kind() == Ref::binary) {
      conflict_ = {falsified, watch.blocker};
      return false;
    } else if (watch.ref.kind() == Ref::group ? !propagate_at_most_one(groups_[watch.ref.index()], ~falsified)
                                              : !propagate_sum(watch.ref.index())) {
      return false;
    }
  }
  return true;
}

inline bool Solver::visit_long_clauses(Lit falsified) {
  WatchLists::List& list = watches_[falsified];
  const Value* const values = values_.data();
  Watch* kept = list.moving().data();
  const Watch *next = kept, *const end = list.items + list.size;
  bool consistent = true;
  while (next != end) {
    const Watch watch = *kept++ = *next++;
    if (values[raw(watch.blocker)] == Value::yes) continue;
    Clause clause = clauses_[watch.ref.index()];
    Lit* const lits = clause.begin();
    const Lit other{raw(lits[0]) ^ raw(lits[1]) ^ raw(falsified)};
    if (values[raw(other)] == Value::yes) {
      kept[-1].blocker = other;
      continue;
    }
    Lit* const spare = clause.find_spare([&](Lit lit) { return values[raw(lit)] != Value::no; });
    if (spare != nullptr && values[raw(*spare)] == Value::yes) {
      kept[-1].blocker = *spare;
      continue;
    }
    lits[0] = other;
    lits[1] = falsified;
    if (spare != nullptr) {
      std::swap(lits[1], *spare);
      watches_.add_moving(lits[1], {other, watch.ref});
      --kept;
    } else if (values[raw(other)] == Value::unknown) {
      assign(other, watch.ref);
    } else {
      conflict_.assign(lits, clause.end());
      note_use(clause);
      consistent = false;
      break;
    }
  }
  while (next != end) *kept++ = *next++;
  list.size = static_cast<std::uint32_t>(kept - list.items);
  return consistent;
}

bool Solver::propagate_at_most_one(Clause group, Lit chosen) {
  for (const Lit lit : group) {
    if (!is_assigned(lit)) {
      assign(~lit, Ref(Ref::binary, raw(~chosen)));
    } else if (is_true(lit) && lit != chosen) {
      conflict_ = {~chosen, ~lit};
      return false;
    }
  }
  return true;
}

bool Solver::propagate_sum(std::uint32_t term) {
  const std::uint32_t id = terms_[term].sum;
  Sum& sum = sums_[id];
  sum.slack -= terms_[term].weight;
  spent_terms_.push_back(term);
  const std::span<const Term> terms(terms_.data() + sum.first_term, sum.size);
  if (sum.slack < 0) {
    conflict_.clear();
    std::int64_t slack = sum.initial_slack;
    for (auto at = terms.begin(); slack >= 0; ++at)
      if (is_false(at->lit) && origins_[var_of(at->lit)].position < propagated_) {
        conflict_.push_back(at->lit);
        slack -= at->weight;
      }
    return false;
  }
  for (const Term& heavy : terms) {
    if (heavy.weight <= sum.slack) break;
    if (!is_assigned(heavy.lit)) assign(heavy.lit, Ref(Ref::sum, static_cast<std::size_t>(&heavy - terms_.data())));
  }
  return true;
}

bool Solver::imply(std::span<const Lit> lits, std::span<const Lit> because) {
  PROPTER_CHECK(stored_reasons_.size() < Ref::index_limit);
  const Ref reason(Ref::group, stored_reasons_.size());
  stored_reasons_.push_back(static_cast<Lit>(because.size()));
  stored_reasons_.append_range(because);
  for (const Lit lit : lits) {
    if (is_false(lit)) {
      conflict_.assign(because.begin(), because.end());
      conflict_.push_back(lit);
      return false;
    }
    if (!is_true(lit)) assign(lit, reason);
  }
  return true;
}

}  // namespace propter::search
