// A conflict-driven clause-learning solver with native at-most-one and weight constraints. It knows nothing of rules.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "search/solver/literal.hpp"
#include "search/solver/order.hpp"
#include "search/solver/schedule.hpp"
#include "search/solver/storage.hpp"

namespace propter::search {

/// Reasoning from outside, which the solver calls on whenever its own has nothing more to give.
class Propagator {
 public:
  virtual ~Propagator() = default;
  /// May call `Solver::imply`. Returns false if that did.
  virtual bool propagate() = 0;
  virtual void on_backtrack() = 0;
};

enum class Outcome : std::uint8_t { satisfiable, unsatisfiable, undecided };

class Solver {
 public:
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

  explicit Solver(Budget& budget);

  // The problem (constraints.cpp). Adding to it takes back all decisions, but keeps the assumptions.

  /// Returns the first of them.
  Var add_variables(std::size_t count);
  void add_clause(std::span<const Lit> lits);
  void add_clause(std::initializer_list<Lit> lits) { add_clause(std::span(lits.begin(), lits.size())); }
  void add_at_most_one(std::span<const Lit> lits);
  /// The weights, all positive, of the true terms sum to at least `bound`.
  void add_sum(std::vector<WeightedLit> terms, std::int64_t bound);
  /// `condition` implies that sum.
  void add_sum_if(Lit condition, std::vector<WeightedLit> terms, std::int64_t bound);
  void attach(Propagator& propagator) { propagator_ = &propagator; }

  /// What follows from `lit` by one clause of two literals, sorted.
  void list_implied(Lit lit, std::vector<Lit>& implied);
  /// Lists what the solver knows, with its best learnt clauses, for another solver.
  void export_problem(const std::function<void(std::span<const Lit>)>& clause,
                      const std::function<void(std::span<const WeightedLit>, std::int64_t bound)>& sum);

  // The search (solve.cpp). Assumption i is the decision of level i + 1, and stays until it is retracted.

  void assume(Lit lit);
  /// Keeps the first `count` assumptions.
  void retract(std::size_t count);
  /// Makes the next decision of the current assignment an assumption.
  void adopt_decision() { assumptions_.push_back(decision(assumptions_.size() + 1)); }
  /// Assumes a literal of some model of the assumptions, and propagates it.
  void follow(Lit lit);
  [[nodiscard]] std::span<const Lit> assumptions() const { return assumptions_; }

  Outcome solve(std::uint64_t conflict_limit = unlimited);
  /// After `satisfiable`: the search will go on to other models, and not come back to this one.
  void leave_model() { schedule_.on_enumerated_model(); }
  /// After `unsatisfiable`: how many of the first assumptions are enough for that.
  [[nodiscard]] std::size_t failed_prefix() const { return inconsistent_ ? 0 : level() + 1; }
  /// After `unsatisfiable`: some assumptions that cannot all hold.
  [[nodiscard]] std::vector<Lit> failed_assumptions();

  void backtrack(std::size_t to_level);
  /// Decisions on this variable, which must have no value or a fixed one, try `lit` first.
  void prefer(Lit lit) { phases_[var_of(lit)].saved = is_positive(lit); }
  /// The same, and the variable is decided early.
  void favour(Lit lit) {
    prefer(lit);
    order_.bump(var_of(lit));
    order_.release(var_of(lit));
  }

  // The assignment.

  [[nodiscard]] std::size_t variables() const { return origins_.size(); }
  [[nodiscard]] bool is_true(Lit lit) const { return values_[lit] == Value::yes; }
  [[nodiscard]] bool is_false(Lit lit) const { return values_[lit] == Value::no; }
  [[nodiscard]] bool is_assigned(Lit lit) const { return values_[lit] != Value::unknown; }
  [[nodiscard]] std::uint32_t level() const { return static_cast<std::uint32_t>(levels_.size()); }
  [[nodiscard]] std::uint32_t level(Lit lit) const { return origins_[var_of(lit)].level; }
  [[nodiscard]] Lit decision(std::size_t of_level) const { return trail_[levels_[of_level - 1].trail]; }
  [[nodiscard]] std::span<const Lit> trail() const { return trail_; }
  [[nodiscard]] std::uint64_t conflicts() const { return schedule_.conflicts(); }

  /// For the propagator: each of `lits` holds since all of `because` are false. Returns false on a conflict.
  bool imply(std::span<const Lit> lits, std::span<const Lit> because);

 private:
  static constexpr Ref no_reason{Ref::binary, raw(false_lit)};

  struct Origin {
    Ref reason;
    std::uint32_t level, position;
  };
  /// The sizes to go back to.
  struct Level {
    std::uint32_t trail, spent_terms, stored_reasons, order_cursor;
  };
  struct Phase {
    bool saved = false;
    bool target = false;  ///< in the longest assignment without a conflict
  };
  /// Its terms are sorted by falling weight. The slack is the weight that may still become false.
  struct Sum {
    std::int64_t slack, initial_slack;
    std::uint32_t first_term, size;
  };
  struct Term {
    Lit lit;
    std::uint32_t sum;
    std::int64_t weight;
  };
  enum class Mark : std::uint8_t { clear, seen, redundant, needed };

  // constraints.cpp
  void add_unit(Lit lit);
  Ref attach_clause(std::span<const Lit> lits, std::uint32_t glue);
  void attach_at_most_one(std::span<const Lit> lits);
  void attach_sum(std::vector<WeightedLit>& terms, std::int64_t slack);
  void simplify_sum(std::vector<WeightedLit>& terms, std::int64_t& bound);

  // propagate.cpp
  void assign(Lit lit, Ref reason) {
    values_[lit] = Value::yes;
    values_[~lit] = Value::no;
    origins_[var_of(lit)] = {reason, level(), static_cast<std::uint32_t>(trail_.size())};
    trail_.push_back(lit);
  }
  bool propagate();
  bool propagate_constraints();
  bool visit_fixed_watches(Lit falsified);
  bool visit_long_clauses(Lit falsified);
  bool propagate_at_most_one(Clause group, Lit chosen);
  bool propagate_sum(std::uint32_t term);

  // learn.cpp
  template <class Visit>
  bool all_antecedents(Lit implied, Visit visit);
  bool resolve_conflict();
  void derive_first_uip_clause();
  void minimise_learnt_clause();
  bool is_redundant(Lit lit, unsigned depth);
  void mark(Lit lit, Mark as);
  void clear_marks();
  std::uint32_t glue_of(std::span<const Lit> lits);
  void note_use(Clause clause);

  // forget.cpp
  void forget_clauses();

  // solve.cpp
  void open_level();
  Var next_variable();
  [[nodiscard]] bool phase_of(Var var) const;
  void save_target_phases();
  void restart();

  Budget& budget_;
  Propagator* propagator_ = nullptr;
  bool inconsistent_ = false;

  Arena clauses_, groups_;
  std::vector<std::uint32_t> learnt_clauses_;
  std::vector<Sum> sums_;
  std::vector<Term> terms_;
  WatchLists watches_;  ///< visited when the literal becomes false

  IdVector<Lit, Value> values_;
  IdVector<Var, Origin> origins_;
  std::vector<Lit> trail_;
  std::size_t propagated_ = 0, clauses_propagated_ = 0;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> spent_terms_;  ///< those whose weight has been taken from their sum's slack
  std::vector<Lit> stored_reasons_;         ///< each is a count and then its literals
  std::vector<Lit> assumptions_;

  VariableOrder order_;
  IdVector<Var, Phase> phases_;
  std::size_t target_size_ = 0, target_unchanged_ = 0;
  Schedule schedule_;
  std::uint64_t undone_since_restart_ = 0;

  std::vector<Lit> conflict_, learnt_, scratch_;
  IdVector<Var, Mark> marks_;
  std::vector<Var> marked_;
  std::vector<std::uint64_t> level_stamps_;
  std::uint64_t stamp_ = 0;
};

}  // namespace propter::search
