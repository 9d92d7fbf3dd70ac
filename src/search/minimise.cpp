// Closes in on the least cost from both sides in turn, since each side is hopeless on problems that are easy for the
// other. From above, it asks for ever cheaper models. From below, it collects sets of costs of which one must be
// paid (the OLL algorithm: Andres, Kaufmann, Matheis and Schaub 2012).
#include <algorithm>
#include <map>

#include "search/finder.hpp"
#include "search/search.hpp"

namespace propter::search {
namespace {

class Minimiser {
 public:
  Minimiser(const ground::Program& program, std::span<const ground::Addend> objective, Budget& budget,
            const Settings& settings)
      : finder_(program, budget, settings), solver_(finder_.solver()) {
    for (const auto& [literal, weight] : objective) {
      if (weight < 0) offset_ += weight;
      if (weight == 0) continue;
      costs_.push_back({finder_.lit(weight > 0 ? literal : ~literal), std::abs(weight)});
      unpaid_[costs_.back().lit].weight += costs_.back().weight;
      stratum_ = std::max(stratum_, costs_.back().weight);
    }
  }

  std::optional<Optimum> run(std::uint64_t first_turn) {
    prefer_cheap_values();
    if (!finder_.find()) return std::nullopt;
    note_model();
    for (std::uint64_t conflicts = std::max<std::uint64_t>(first_turn, 1); lower_ < upper_; conflicts *= 2) {
      raise_lower_bound(solver_.conflicts() + conflicts);
      cut_upper_bound(solver_.conflicts() + conflicts);
    }
    return Optimum{std::move(best_), upper_ + offset_};
  }

  [[nodiscard]] Bounds bounds() const {
    return {lower_ + offset_, best_.values.empty() ? std::nullopt : std::optional(upper_ + offset_)};
  }

 private:
  /// A cost that the lower bound does not include yet. It may stand for "at least `count` of a core hold".
  struct Unpaid {
    std::int64_t weight = 0;
    std::size_t core = 0, count = 0;
  };

  void prefer_cheap_values() {
    solver_.backtrack(0);
    for (const WeightedLit& cost : costs_) solver_.prefer(~cost.lit);
  }

  void note_model() {
    std::int64_t cost = 0;
    for (const WeightedLit& term : costs_) cost += solver_.is_true(term.lit) ? term.weight : 0;
    if (cost >= upper_) return;
    upper_ = cost;
    finder_.read(best_);
  }

  Outcome find_before(std::uint64_t deadline) {
    if (solver_.conflicts() >= deadline) return Outcome::undecided;
    const Outcome outcome = finder_.find(deadline - solver_.conflicts());
    if (outcome == Outcome::satisfiable) note_model();
    return outcome;
  }

  /// A new literal that must hold if the weights of the true terms reach `bound`.
  Lit reaching(std::vector<WeightedLit> terms, std::int64_t bound) {
    const Lit reached = lit_of(solver_.add_variables(1));
    auto [opposite, opposite_bound] = opposite_sum(std::move(terms), bound);
    solver_.add_sum_if(~reached, std::move(opposite), opposite_bound);
    return reached;
  }

  /// The step doubles with each success, so a wide range of costs takes few models.
  void cut_upper_bound(std::uint64_t deadline) {
    for (std::int64_t step = 1; lower_ < upper_;) {
      step = std::min(step, (upper_ - lower_ + 1) / 2);
      const std::int64_t too_dear = upper_ - step + 1;
      const Lit reached = reaching(costs_, too_dear);
      prefer_cheap_values();
      solver_.assume(~reached);
      const Outcome outcome = find_before(deadline);
      solver_.retract(0);
      // Once a model is cheaper, dearer ones are of no interest, and what was learnt under the bound stays useful.
      solver_.add_clause({outcome == Outcome::satisfiable ? ~reached : reached});
      if (outcome == Outcome::undecided) return;
      if (outcome == Outcome::unsatisfiable) lower_ = too_dear;
      step = outcome == Outcome::satisfiable ? 2 * step : 1;
    }
  }

  /// Assumes that no cost of the stratum's weight or more is paid, and takes in lighter ones once that succeeds.
  void raise_lower_bound(std::uint64_t deadline) {
    while (lower_ < upper_) {
      for (const auto& [lit, unpaid] : unpaid_)
        if (unpaid.weight >= stratum_) solver_.assume(~lit);
      const Outcome outcome = find_before(deadline);
      const std::vector<Lit> failed =
          outcome == Outcome::unsatisfiable ? solver_.failed_assumptions() : std::vector<Lit>{};
      solver_.retract(0);
      if (outcome == Outcome::undecided) return;
      if (outcome == Outcome::unsatisfiable)
        pay_for(failed);
      else if (!postponed_.empty())
        add_postponed_costs();
      else
        stratum_ /= 2;
    }
  }

  void pay_for(std::span<const Lit> failed) {
    PROPTER_CHECK(!failed.empty());
    std::int64_t weight = upper_;
    for (const Lit lit : failed) weight = std::min(weight, unpaid_.at(~lit).weight);
    paid_ += weight;
    lower_ = std::max(lower_, paid_);
    std::vector<WeightedLit> core;
    for (const Lit lit : failed) {
      core.push_back({~lit, 1});
      Unpaid& unpaid = unpaid_.at(~lit);
      if (unpaid.count > 0) postponed_.push_back({weight, unpaid.core, unpaid.count + 1});
      if ((unpaid.weight -= weight) == 0) unpaid_.erase(~lit);
    }
    postponed_.push_back({weight, cores_.size(), 2});
    cores_.push_back(std::move(core));
  }

  /// They wait until the other costs give no more cores, which keeps the cores small (Berg and Järvisalo 2017).
  void add_postponed_costs() {
    for (const Unpaid& cost : postponed_) {
      if (cost.count > cores_[cost.core].size()) continue;
      const auto [entry, is_new] = counters_.try_emplace({cost.core, cost.count});
      if (is_new) entry->second = reaching(cores_[cost.core], static_cast<std::int64_t>(cost.count));
      Unpaid& unpaid = unpaid_[entry->second];
      unpaid = {unpaid.weight + cost.weight, cost.core, cost.count};
    }
    postponed_.clear();
  }

  Finder finder_;
  Solver& solver_;
  std::vector<WeightedLit> costs_;  // all positive; `offset_` makes up for that
  std::int64_t offset_ = 0, lower_ = 0, upper_ = std::numeric_limits<std::int64_t>::max();
  Model best_;

  std::int64_t paid_ = 0, stratum_ = 0;
  std::map<Lit, Unpaid> unpaid_;
  std::vector<Unpaid> postponed_;
  std::vector<std::vector<WeightedLit>> cores_;
  std::map<std::pair<std::size_t, std::size_t>, Lit> counters_;
};

}  // namespace

std::optional<Optimum> minimise(const ground::Program& program, std::span<const ground::Addend> objective,
                                Budget& budget, const Settings& settings, Bounds* reached) {
  Minimiser minimiser(program, objective, budget, settings);
  try {
    return minimiser.run(settings.first_turn_conflicts);
  } catch (...) {
    if (reached != nullptr) *reached = minimiser.bounds();
    throw;
  }
}

}  // namespace propter::search
