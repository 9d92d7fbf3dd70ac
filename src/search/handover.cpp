#include "search/handover.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <exception>
#include <utility>

namespace propter::search {
namespace {

/// A sum becomes a unary counter up to its bound or its slack, whichever is less. Past this, that is too wide.
constexpr std::int64_t widest_counter = 16;

int to_dimacs(Lit lit) { return (is_positive(lit) ? 1 : -1) * static_cast<int>(raw(var_of(lit)) + 1); }

std::int64_t slack_of(std::span<const WeightedLit> terms, std::int64_t bound) {
  for (const WeightedLit& term : terms) bound -= term.weight;
  return -bound;
}

class Cadical final : CaDiCaL::Terminator {
 public:
  Cadical(std::size_t variables, Budget& budget) : last_variable_(static_cast<int>(variables)), budget_(budget) {
    solver_.set("quiet", 1);
    solver_.set("phase", 0);
    solver_.reserve(last_variable_);
    solver_.connect_terminator(this);
  }

  void add_clause(std::span<const Lit> lits) {
    budget_.poll();
    for (const Lit lit : lits) solver_.add(to_dimacs(lit));
    solver_.add(0);
  }

  /// A sequential counter (Sinz 2005). Counter j says that the terms so far have weight above j, counting the true
  /// ones towards the bound or the false ones against the slack.
  void add_sum(std::span<const WeightedLit> terms, std::int64_t bound) {
    const std::int64_t slack = slack_of(terms, bound);
    const bool count_true = bound <= slack;
    const std::int64_t width = count_true ? bound : slack + 1;
    const int top = to_dimacs(true_lit);
    std::vector<int> before(width, -top), after(width);
    for (const auto& [lit, weight] : terms) {
      budget_.poll();
      for (std::int64_t j = 0; j < width; ++j) {
        after[j] = ++last_variable_;
        const int enough_with_it = j < weight ? top : before[j - weight];
        if (count_true) {
          add({-after[j], before[j], to_dimacs(lit)});
          add({-after[j], before[j], enough_with_it});
        } else {
          add({after[j], -before[j]});
          add({after[j], to_dimacs(lit), -enough_with_it});
        }
      }
      before.swap(after);
    }
    add({count_true ? before.back() : -before.back()});
  }

  Outcome solve(std::span<const Lit> assumptions, std::uint64_t conflict_limit) {
    for (const Lit lit : assumptions) solver_.assume(to_dimacs(lit));
    if (std::in_range<int>(conflict_limit)) solver_.limit("conflicts", static_cast<int>(conflict_limit));
    constexpr int satisfiable = 10, unsatisfiable = 20;
    const int status = solver_.solve();
    if (interruption_) std::rethrow_exception(interruption_);
    return status == satisfiable     ? Outcome::satisfiable
           : status == unsatisfiable ? Outcome::unsatisfiable
                                     : Outcome::undecided;
  }
  bool holds(Var var) { return solver_.val(to_dimacs(lit_of(var))) > 0; }
  bool failed(Lit assumption) { return solver_.failed(to_dimacs(assumption)); }

 private:
  void add(std::initializer_list<int> clause) {
    for (const int lit : clause) solver_.add(lit);
    solver_.add(0);
  }

  /// No exception may pass through CaDiCaL.
  bool terminate() override {
    try {
      if (!interruption_) budget_.poll();
    } catch (...) {
      interruption_ = std::current_exception();
    }
    return interruption_ != nullptr;
  }

  CaDiCaL::Solver solver_;
  int last_variable_;
  Budget& budget_;
  std::exception_ptr interruption_;
};

}  // namespace

bool consult_cadical(Solver& solver, std::uint64_t conflict_limit, Budget& budget) {
  std::int64_t widest = 0;
  solver.export_problem(
      [](auto) {},
      [&](auto terms, std::int64_t bound) { widest = std::max(widest, std::min(bound, slack_of(terms, bound) + 1)); });
  if (widest > widest_counter) return false;

  Cadical cadical(solver.variables(), budget);
  solver.export_problem([&](auto clause) { cadical.add_clause(clause); },
                        [&](auto terms, std::int64_t bound) { cadical.add_sum(terms, bound); });
  const Outcome outcome = cadical.solve(solver.assumptions(), conflict_limit);
  if (outcome == Outcome::undecided) return false;
  if (outcome == Outcome::satisfiable) {
    for (const Var var : IdRange<Var>(0, solver.variables())) solver.prefer(lit_of(var, cadical.holds(var)));
  } else {
    std::vector<Lit> clause;
    for (const Lit lit : solver.assumptions())
      if (cadical.failed(lit)) clause.push_back(~lit);
    solver.add_clause(clause);
  }
  return true;
}

}  // namespace propter::search
