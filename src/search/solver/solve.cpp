// The search loop: decide, propagate, learn, go back.
#include <algorithm>

#include "search/solver/solver.hpp"

namespace propter::search {

void Solver::assume(Lit lit) {
  backtrack(assumptions_.size());
  assumptions_.push_back(lit);
}

void Solver::retract(std::size_t count) {
  backtrack(count);
  assumptions_.resize(count);
}

void Solver::follow(Lit lit) {
  assume(lit);
  open_level();
  assign(lit, no_reason);
  PROPTER_CHECK(level() == assumptions_.size() && propagate());
}

void Solver::open_level() {
  levels_.push_back({static_cast<std::uint32_t>(trail_.size()), static_cast<std::uint32_t>(spent_terms_.size()),
                     static_cast<std::uint32_t>(stored_reasons_.size()), order_.cursor()});
}

void Solver::backtrack(std::size_t to_level) {
  if (to_level >= level()) return;
  const Level kept = levels_[to_level];
  for (const Lit lit : std::span(trail_).subspan(kept.trail)) {
    values_[lit] = values_[~lit] = Value::unknown;
    phases_[var_of(lit)].saved = is_positive(lit);
    order_.release(var_of(lit));
  }
  for (const std::uint32_t term : std::span(spent_terms_).subspan(kept.spent_terms))
    sums_[terms_[term].sum].slack += terms_[term].weight;
  undone_since_restart_ += trail_.size() - kept.trail;
  trail_.resize(kept.trail);
  propagated_ = clauses_propagated_ = kept.trail;
  target_unchanged_ = std::min(target_unchanged_, trail_.size());
  spent_terms_.resize(kept.spent_terms);
  stored_reasons_.resize(kept.stored_reasons);
  order_.rewind(kept.order_cursor);
  levels_.resize(to_level);
  if (propagator_ != nullptr) propagator_->on_backtrack();
}

Var Solver::next_variable() {
  return order_.next([&](Var var) { return is_assigned(lit_of(var)); });
}

bool Solver::phase_of(Var var) const {
  const Mode mode = schedule_.mode();
  return mode == Mode::stable ? phases_[var].target : mode != Mode::sparse && phases_[var].saved;
}

void Solver::save_target_phases() {
  const std::size_t without_conflict = levels_.back().trail;
  if (without_conflict <= target_size_) return;
  for (std::size_t at = target_unchanged_; at < without_conflict; ++at)
    phases_[var_of(trail_[at])].target = is_positive(trail_[at]);
  target_size_ = target_unchanged_ = without_conflict;
}

void Solver::restart() {
  // Decisions that would be made again at once are kept.
  std::size_t kept = assumptions_.size();
  if (const Var next = next_variable(); next != none<Var> && schedule_.mode() == Mode::focused)
    while (kept < level() && order_.activity(var_of(decision(kept + 1))) > order_.activity(next)) ++kept;
  backtrack(kept);
  undone_since_restart_ = 0;
  target_size_ = 0;
  if (schedule_.on_restart() && schedule_.mode() == Mode::stable) {
    for (Phase& phase : phases_) phase.target = phase.saved;
    target_unchanged_ = 0;
  }
}

Outcome Solver::solve(std::uint64_t conflict_limit) {
  const std::uint64_t conflicts_before = conflicts();
  bool after_conflict = false;
  schedule_.on_search();
  while (!inconsistent_) {
    budget_.poll();
    if (!propagate()) {
      inconsistent_ = !resolve_conflict();
      after_conflict = true;
      continue;
    }
    if (std::exchange(after_conflict, false)) {
      if (conflicts() - conflicts_before >= conflict_limit) return Outcome::undecided;
      // On a large problem a restart is dear, so it waits until the search has done as much work as it will cost.
      if (schedule_.restart_due() && undone_since_restart_ >= trail_.size()) restart();
      if (schedule_.reduction_due()) forget_clauses();
      continue;
    }
    if (level() < assumptions_.size()) {
      const Lit assumed = assumptions_[level()];
      if (is_false(assumed)) return Outcome::unsatisfiable;
      open_level();
      if (!is_true(assumed)) assign(assumed, no_reason);
      continue;
    }
    const Var next = trail_.size() == variables() ? none<Var> : next_variable();
    if (next == none<Var>) return Outcome::satisfiable;
    open_level();
    assign(lit_of(next, phase_of(next)), no_reason);
  }
  return Outcome::unsatisfiable;
}

}  // namespace propter::search
