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

bool Solver::propagate_constraints() {
  while (propagated_ < trail_.size())
    if (!visit_watches(~trail_[propagated_++])) return false;
  return true;
}

inline bool Solver::visit_watches(Lit falsified) {
  WatchLists::List& list = watches_[falsified];
  const Value* const values = values_.data();
  const Watch *next = list.begin(), *const end = list.end();
  Watch* kept = list.begin();
  bool consistent = true;
  while (next != end) {
    const Watch watch = *kept++ = *next++;
    const Value of_blocker = values[raw(watch.blocker)];
    if (of_blocker == Value::yes) continue;

    if (watch.ref.kind() == Ref::binary) {
      if (of_blocker == Value::unknown) {
        assign(watch.blocker, Ref(Ref::binary, raw(falsified)));
        continue;
      }
      conflict_ = {falsified, watch.blocker};
    } else if (watch.ref.kind() == Ref::clause) {
      Clause clause = clauses_[watch.ref.index()];
      Lit* const lits = clause.begin();
      const Lit other{raw(lits[0]) ^ raw(lits[1]) ^ raw(falsified)};
      if (values[raw(other)] == Value::yes) {
        kept[-1].blocker = other;
        continue;
      }
      Lit *const middle = lits + clause.cursor(), *const last = clause.end();
      Lit* spare = middle;
      while (spare != last && values[raw(*spare)] == Value::no) ++spare;
      if (spare == last) {
        for (spare = lits + 2; spare != middle && values[raw(*spare)] == Value::no;) ++spare;
        if (spare == middle) spare = nullptr;
      }
      lits[0] = other;
      if (spare != nullptr) {
        clause.set_cursor(static_cast<std::uint32_t>(spare - lits));
        lits[1] = std::exchange(*spare, falsified);
        watches_.add(lits[1], {other, watch.ref});
        --kept;
        continue;
      }
      lits[1] = falsified;
      if (values[raw(other)] == Value::unknown) {
        assign(other, watch.ref);
        continue;
      }
      conflict_.assign(lits, last);
      note_use(clause);
    } else if (watch.ref.kind() == Ref::group ? propagate_at_most_one(groups_[watch.ref.index()], ~falsified)
                                              : propagate_sum(watch.ref.index())) {
      continue;
    }
    consistent = false;
    break;
  }
  while (next != end) *kept++ = *next++;
  list.size = static_cast<std::uint32_t>(kept - list.begin());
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
  stored_reasons_.insert(stored_reasons_.end(), because.begin(), because.end());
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
