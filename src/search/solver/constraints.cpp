// Takes in constraints, each simplified by what is already fixed and stored in its cheapest form.
#include <algorithm>
#include <array>

#include "search/solver/solver.hpp"

namespace propter::search {

Solver::Solver(Budget& budget) : budget_(budget) { assign(lit_of(add_variables(1)), no_reason); }

Var Solver::add_variables(std::size_t count) {
  const std::size_t first = variables(), total = first + count;
  PROPTER_CHECK(2 * total < Ref::index_limit);
  constexpr std::size_t bytes_per_variable = 64;
  if (count > 1) budget_.reserve(count * bytes_per_variable);
  values_.resize(2 * total);
  watches_.resize(2 * total);
  origins_.resize(total);
  phases_.resize(total);
  marks_.resize(total);
  order_.resize(total);
  return static_cast<Var>(first);
}

void Solver::add_unit(Lit lit) {
  if (inconsistent_ || is_true(lit)) return;
  if (!is_false(lit)) assign(lit, no_reason);
  inconsistent_ = is_false(lit) || !propagate_constraints();
}

void Solver::add_clause(std::span<const Lit> lits) {
  budget_.poll();
  backtrack(0);
  scratch_.clear();
  for (const Lit lit : lits) {
    if (is_true(lit)) return;
    if (!is_false(lit)) scratch_.push_back(lit);
  }
  std::ranges::sort(scratch_);
  scratch_.erase(std::unique(scratch_.begin(), scratch_.end()), scratch_.end());
  if (std::ranges::adjacent_find(scratch_, [](Lit a, Lit b) { return a == ~b; }) != scratch_.end()) return;
  if (scratch_.size() < 2)
    add_unit(scratch_.empty() ? false_lit : scratch_[0]);
  else
    attach_clause(scratch_, 0);
}

/// Watches the first two literals, and returns the clause as a reason for the first.
Ref Solver::attach_clause(std::span<const Lit> lits, std::uint32_t glue) {
  if (lits.size() == 2) {
    const Ref reason(Ref::binary, raw(lits[1]));
    watches_.add_fixed(lits[0], {lits[1], reason});
    watches_.add_fixed(lits[1], {lits[0], reason});
    return reason;
  }
  const Ref ref(Ref::clause, clauses_.add(lits, glue));
  if (glue > 0) learnt_clauses_.push_back(ref.index());
  watches_.add_moving(lits[0], {lits[1], ref});
  watches_.add_moving(lits[1], {lits[0], ref});
  return ref;
}

void Solver::add_at_most_one(std::span<const Lit> lits) {
  std::vector<WeightedLit> left_false;
  left_false.reserve(lits.size());
  for (const Lit lit : lits) left_false.push_back({~lit, 1});
  add_sum(std::move(left_false), std::ssize(lits) - 1);
}

void Solver::attach_at_most_one(std::span<const Lit> lits) {
  if (lits.size() <= 4) {
    for (std::size_t i = 0; i < lits.size(); ++i)
      for (std::size_t j = 0; j < i; ++j) add_clause({~lits[i], ~lits[j]});
    return;
  }
  const Ref ref(Ref::group, groups_.add(lits, 0));
  for (const Lit lit : lits) watches_.add_fixed(~lit, {false_lit, ref});
}

/// Leaves each unfixed variable at most once, with a weight that does not exceed the bound.
void Solver::simplify_sum(std::vector<WeightedLit>& terms, std::int64_t& bound) {
  if (!std::ranges::is_sorted(terms, {}, &WeightedLit::lit)) std::ranges::sort(terms, {}, &WeightedLit::lit);
  std::size_t kept = 0;
  for (WeightedLit term : terms) {
    if (is_true(term.lit)) bound -= term.weight;
    if (is_assigned(term.lit)) continue;
    if (kept > 0 && var_of(terms[kept - 1].lit) == var_of(term.lit)) {
      const WeightedLit other = terms[--kept];
      if (other.lit == term.lit) {
        term.weight += other.weight;
      } else {
        bound -= std::min(term.weight, other.weight);
        term = {term.weight > other.weight ? term.lit : other.lit, std::abs(term.weight - other.weight)};
      }
    }
    if (term.weight > 0) terms[kept++] = term;
  }
  terms.resize(kept);
  for (WeightedLit& term : terms) term.weight = std::min(term.weight, bound);
}

void Solver::add_sum_if(Lit condition, std::vector<WeightedLit> terms, std::int64_t bound) {
  backtrack(0);
  if (is_false(condition)) return;
  simplify_sum(terms, bound);
  if (bound <= 0) return;
  std::int64_t total = 0;
  for (const WeightedLit& term : terms) total += term.weight;
  if (total < bound) return add_unit(~condition);
  if (total == bound) {
    for (const WeightedLit& term : terms) add_clause({~condition, term.lit});
    return;
  }
  terms.push_back({~condition, bound});
  add_sum(std::move(terms), bound);
}

void Solver::add_sum(std::vector<WeightedLit> terms, std::int64_t bound) {
  budget_.poll();
  backtrack(0);
  simplify_sum(terms, bound);
  if (bound <= 0) return;
  std::int64_t slack = -bound, lightest = bound, heaviest = 0;
  for (const WeightedLit& term : terms) {
    slack += term.weight;
    lightest = std::min(lightest, term.weight);
    heaviest = std::max(heaviest, term.weight);
  }
  if (slack < 0) return add_unit(false_lit);

  const bool any_one_suffices = lightest == bound;
  const bool one_may_fail = heaviest <= slack && slack < 2 * lightest;
  if (!any_one_suffices && !one_may_fail) return attach_sum(terms, slack);
  std::vector<Lit> lits;
  lits.reserve(terms.size());
  for (const WeightedLit& term : terms) lits.push_back(any_one_suffices ? term.lit : ~term.lit);
  if (any_one_suffices)
    add_clause(lits);
  else
    attach_at_most_one(lits);
}

void Solver::attach_sum(std::vector<WeightedLit>& terms, std::int64_t slack) {
  PROPTER_CHECK(terms_.size() + terms.size() < Ref::index_limit);
  std::ranges::stable_sort(terms, std::greater{}, &WeightedLit::weight);
  const auto id = static_cast<std::uint32_t>(sums_.size());
  sums_.push_back({slack, slack, static_cast<std::uint32_t>(terms_.size()), static_cast<std::uint32_t>(terms.size())});
  for (const WeightedLit& term : terms) {
    watches_.add_fixed(term.lit, {false_lit, Ref(Ref::sum, terms_.size())});
    terms_.push_back({term.lit, id, term.weight});
  }
  for (const WeightedLit& term : terms)
    if (term.weight > slack) add_unit(term.lit);
}

void Solver::list_implied(Lit lit, std::vector<Lit>& implied) {
  implied.clear();
  for (const Watch& watch : watches_[~lit].fixed())
    if (watch.ref.kind() == Ref::binary) implied.push_back(watch.blocker);
  std::ranges::sort(implied);
}

void Solver::export_problem(const std::function<void(std::span<const Lit>)>& clause,
                            const std::function<void(std::span<const WeightedLit>, std::int64_t)>& sum) {
  backtrack(0);
  for (const Lit& lit : trail_) clause({&lit, 1});
  for (const Lit lit : values_.ids())
    for (const Watch& watch : watches_[lit].fixed())
      if (watch.ref.kind() == Ref::binary && lit < watch.blocker) clause(std::array{lit, watch.blocker});
  for (std::uint32_t at = 0; at < clauses_.end(); at = clauses_.after(at))
    if (clauses_[at].glue() <= 3) clause({clauses_[at].begin(), clauses_[at].end()});

  std::vector<WeightedLit> terms;
  for (std::uint32_t at = 0; at < groups_.end(); at = groups_.after(at)) {
    terms.clear();
    for (const Lit lit : groups_[at]) terms.push_back({~lit, 1});
    sum(terms, std::ssize(terms) - 1);
  }
  for (const Sum& stored : sums_) {
    terms.clear();
    std::int64_t bound = -stored.initial_slack;
    for (const Term& term : std::span(terms_).subspan(stored.first_term, stored.size)) {
      terms.push_back({term.lit, term.weight});
      bound += term.weight;
    }
    simplify_sum(terms, bound);
    if (bound > 0) sum(terms, bound);
  }
}

}  // namespace propter::search
