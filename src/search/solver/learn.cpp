// Learns a clause from each conflict.
#include <algorithm>

#include "search/solver/solver.hpp"

namespace propter::search {
namespace {

/// A longer jump would throw away much work that has nothing to do with the conflict, so while repairing, the solver
/// goes back one level instead. The clause may later be unit unnoticed, which costs a conflict but no answer.
constexpr std::uint32_t longest_backjump = 100;
constexpr unsigned deepest_minimisation = 200;

}  // namespace

/// Visits the false literals that made `implied` true, for as long as `visit` returns true.
template <class Visit>
bool Solver::all_antecedents(Lit implied, Visit visit) {
  const Origin origin = origins_[var_of(implied)];
  const std::uint32_t index = origin.reason.index();
  switch (origin.reason.kind()) {
    case Ref::binary:
      return visit(Lit{index});
    case Ref::clause:
      return std::all_of(clauses_[index].begin() + 1, clauses_[index].end(), visit);
    case Ref::group:
      return std::ranges::all_of(std::span(stored_reasons_).subspan(index + 1, raw(stored_reasons_[index])), visit);
    case Ref::sum:
      break;
  }
  const Sum& sum = sums_[terms_[index].sum];
  std::int64_t slack = sum.initial_slack - terms_[index].weight;
  for (const Term* term = &terms_[sum.first_term]; slack >= 0; ++term) {
    if (!is_false(term->lit) || origins_[var_of(term->lit)].position > origin.position) continue;
    if (!visit(term->lit)) return false;
    slack -= term->weight;
  }
  return true;
}

inline void Solver::mark(Lit lit, Mark as) {
  marks_[var_of(lit)] = as;
  marked_.push_back(var_of(lit));
}

void Solver::clear_marks() {
  for (const Var var : marked_) marks_[var] = Mark::clear;
  marked_.clear();
}

/// Leaves the levels of `lits` stamped.
std::uint32_t Solver::glue_of(std::span<const Lit> lits) {
  if (level_stamps_.size() <= level()) level_stamps_.resize(level() + 1);
  ++stamp_;
  std::uint32_t glue = 0;
  for (const Lit lit : lits) glue += std::exchange(level_stamps_[level(lit)], stamp_) != stamp_ ? 1 : 0;
  return glue;
}

void Solver::note_use(Clause clause) {
  if (clause.glue() <= 2) return;
  const std::uint32_t glue = std::min(clause.glue(), glue_of({clause.begin(), clause.end()}));
  clause.set_quality(glue, glue <= 6 ? 2 : 1);
}

/// Returns false if the conflict needs no decision.
bool Solver::resolve_conflict() {
  std::uint32_t conflict_level = 0;
  for (const Lit lit : conflict_) conflict_level = std::max(conflict_level, level(lit));
  if (conflict_level == 0) return false;
  backtrack(conflict_level);
  if (schedule_.mode() == Mode::stable) save_target_phases();

  derive_first_uip_clause();
  const std::uint32_t glue = glue_of(learnt_);
  minimise_learnt_clause();
  clear_marks();
  schedule_.on_conflict(glue, levels_.back().trail);
  order_.decay(schedule_.decay());

  if (learnt_.size() == 1) {
    backtrack(0);
    assign(learnt_[0], no_reason);
    return true;
  }
  std::swap(learnt_[1],
            *std::max_element(learnt_.begin() + 1, learnt_.end(), [&](Lit a, Lit b) { return level(a) < level(b); }));
  const std::size_t unit_at = level(learnt_[1]), previous = level() - 1;
  const bool stay_near = schedule_.mode() == Mode::repairing && previous - unit_at > longest_backjump;
  backtrack(stay_near ? previous : std::max(unit_at, std::min(previous, assumptions_.size())));
  assign(learnt_[0], attach_clause(learnt_, glue));
  return true;
}

void Solver::derive_first_uip_clause() {
  learnt_.assign(1, Lit{});
  std::size_t unresolved = 0;
  const auto take = [&](Lit lit) {
    if (marks_[var_of(lit)] != Mark::clear || level(lit) == 0) return true;
    mark(lit, Mark::seen);
    order_.bump(var_of(lit));
    if (level(lit) == level())
      ++unresolved;
    else
      learnt_.push_back(lit);
    return true;
  };
  std::ranges::for_each(conflict_, take);
  for (auto latest = trail_.rbegin();; ++latest) {
    if (marks_[var_of(*latest)] == Mark::clear) continue;
    if (--unresolved == 0) {
      learnt_[0] = ~*latest;
      return;
    }
    if (const Ref reason = origins_[var_of(*latest)].reason; reason.kind() == Ref::clause)
      note_use(clauses_[reason.index()]);
    all_antecedents(*latest, take);
  }
}

void Solver::minimise_learnt_clause() {
  const auto follows_from_the_rest = [&](Lit lit) {
    return origins_[var_of(lit)].reason != no_reason &&
           all_antecedents(~lit, [&](Lit antecedent) { return is_redundant(antecedent, 0); });
  };
  learnt_.erase(std::remove_if(learnt_.begin() + 1, learnt_.end(), follows_from_the_rest), learnt_.end());
}

bool Solver::is_redundant(Lit lit, unsigned depth) {
  if (const Mark known = marks_[var_of(lit)]; known != Mark::clear) return known != Mark::needed;
  const Origin& origin = origins_[var_of(lit)];
  if (origin.level == 0) return true;
  if (origin.reason == no_reason || level_stamps_[origin.level] != stamp_ || depth > deepest_minimisation) return false;
  const bool redundant = all_antecedents(~lit, [&](Lit antecedent) { return is_redundant(antecedent, depth + 1); });
  mark(lit, redundant ? Mark::redundant : Mark::needed);
  return redundant;
}

std::vector<Lit> Solver::failed_assumptions() {
  if (inconsistent_) return {};
  std::vector<Lit> failed{assumptions_[level()]};
  const auto take = [&](Lit lit) {
    if (marks_[var_of(lit)] == Mark::clear && level(lit) > 0) mark(lit, Mark::seen);
    return true;
  };
  take(failed[0]);
  for (std::size_t next = 0; next < marked_.size(); ++next) {
    const Origin& origin = origins_[marked_[next]];
    if (origin.reason == no_reason)
      failed.push_back(trail_[origin.position]);
    else
      all_antecedents(trail_[origin.position], take);
  }
  clear_marks();
  return failed;
}

}  // namespace propter::search
