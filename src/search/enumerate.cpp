// Walks the tree of the shown atoms' values depth first. The path is the solver's assumptions, so no clause is
// needed to keep a model from coming twice, and below the path the solver searches as it likes.
#include <algorithm>

#include "search/finder.hpp"
#include "search/search.hpp"

namespace propter::search {
namespace {

class Path {
 public:
  Path(Finder& finder, std::span<const ground::AtomId> shown)
      : solver_(finder.solver()), is_shown_(solver_.variables(), false) {
    for (const ground::AtomId atom : shown) {
      const Lit lit = finder.lit(atom);
      if (!is_shown_[var_of(lit)]) shown_.push_back(lit);
      is_shown_[var_of(lit)] = true;
    }
  }

  /// Goes down along the solver's model until the path fixes every shown atom.
  void descend() {
    while (depth() < solver_.level() && is_shown_[var_of(solver_.decision(depth() + 1))]) solver_.adopt_decision();
    if (depth() < solver_.level()) {
      unfixed_.clear();
      for (const Lit lit : shown_)
        if (solver_.level(lit) > depth()) unfixed_.push_back(solver_.is_true(lit) ? lit : ~lit);
      solver_.backtrack(depth());
      for (const Lit lit : unfixed_)
        if (!solver_.is_assigned(lit)) solver_.follow(lit);
    }
    is_second_branch_.resize(depth(), false);
  }

  /// Leaves the subtree under the first `steps` steps for the next one. Returns false if there is none.
  bool advance(std::size_t steps) {
    while (steps > 0 && is_second_branch_[steps - 1]) --steps;
    if (steps == 0) return false;
    const Lit first_branch = solver_.assumptions()[steps - 1];
    solver_.retract(steps - 1);
    solver_.assume(~first_branch);
    is_second_branch_.resize(steps);
    is_second_branch_.back() = true;
    return true;
  }

  /// Is it plain, with no more search, that the solver's model is the last?
  [[nodiscard]] bool is_at_last_leaf() const {
    return !std::ranges::contains(is_second_branch_, false) &&
           std::ranges::all_of(shown_, [&](Lit lit) { return solver_.level(lit) <= depth(); });
  }

  [[nodiscard]] std::size_t depth() const { return solver_.assumptions().size(); }

 private:
  Solver& solver_;
  IdVector<Var, bool> is_shown_;
  std::vector<Lit> shown_, unfixed_;
  std::vector<bool> is_second_branch_;
};

}  // namespace

bool enumerate(const ground::Program& program, std::span<const ground::AtomId> shown,
               const std::function<bool(const Model&)>& visit, Budget& budget, const Settings& settings) {
  Finder finder(program, budget, settings);
  Path path(finder, shown);
  Model model;
  while (true) {
    if (!finder.find()) {
      if (!path.advance(finder.solver().failed_prefix())) return true;
      continue;
    }
    finder.read(model);
    if (!visit(model)) return path.is_at_last_leaf();
    finder.solver().leave_model();
    path.descend();
    if (!path.advance(path.depth())) return true;
  }
}

}  // namespace propter::search
