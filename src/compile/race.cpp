#include "compile/race.hpp"

#include <malloc.h>

#include <algorithm>
#include <functional>

#include "compile/branching/branching_solver.hpp"
#include "compile/diagrams/diagram_solver.hpp"
#include "compile/diagrams/totality.hpp"
#include "compile/direct/direct_solver.hpp"
#include "compile/prepare/network.hpp"
#include "compile/tables/table_solver.hpp"

namespace propter::compile {
namespace {

/// Asks each query by itself, as one more condition. Queries that are easy alone may be hard together.
class QueryByQuery final : public Solver {
 public:
  QueryByQuery(std::shared_ptr<const Problem> problem, Method method, Workspace& workspace)
      : problem_(std::move(problem)), method_(method), workspace_(workspace) {}

  bool advance(Work allowance) override {
    if (!current_) start_next();
    const Work before = current_->spent;
    const bool done = current_->advance(allowance);
    spent += current_->spent - before;
    if (!done) return false;
    answers.push_back(current_->answers[0]);
    current_.reset();
    spent_on_finished_ = spent;
    return answers.size() > problem_->queries.size();
  }

  [[nodiscard]] Work next_step() const override { return current_ ? current_->next_step() : 0; }
  [[nodiscard]] Work expected_rest() const override {
    if (answers.size() < 2) return unknown_work;
    const auto left = static_cast<double>(problem_->queries.size() + 1 - answers.size());
    return std::max(spent_on_finished_ / static_cast<double>(answers.size() - 1), spent - spent_on_finished_) * left;
  }

 private:
  void start_next() {
    const auto query = std::span(problem_->queries).first(answers.size()).last(answers.empty() ? 0 : 1);
    const ProblemView view{problem_->program, problem_->weights, query, {}, true};
    current_ = make_race(simplify(view, workspace_.terms, workspace_.budget), method_, workspace_);
    spent += 5 * static_cast<double>(problem_->program.rules.size());
  }

  std::shared_ptr<const Problem> problem_;
  Method method_;
  Workspace& workspace_;
  std::unique_ptr<Solver> current_;
  Work spent_on_finished_ = 0;
};

/// The entrant that expects to finish first gets the time. Since estimates can be far off, each of the others
/// keeps a small share of it; one that is not yet set up is set up only once its share covers that.
class Race final : public Solver {
 public:
  Race(Problem problem, Method method, Workspace& workspace)
      : problem_(std::make_shared<const Problem>(std::move(problem))),
        workspace_(workspace),
        setup_(1000 + 40 * static_cast<double>(problem_->program.rules.size())) {
    const bool two_valued = always_two_valued(problem_->program, workspace.budget);
    const auto tables = [this](TableOrder order) {
      return [=, this] { return make_table_solver(leaves(), order, workspace_); };
    };
    const bool automatic = method == Method::automatic;
    if (two_valued && (automatic || method == Method::tree)) enter(tables(TableOrder::tree), 1.0 / 8, 0);
    if (two_valued && (automatic || method == Method::forward)) enter(tables(TableOrder::sweep), 1.0 / 8, 0);
    if (two_valued && (automatic || method == Method::branching))
      enter([this] { return make_branching_solver(problem_, workspace_); }, 1.0 / 12, setup_);
    if (automatic || method == Method::direct)
      enter([this] { return make_direct_solver(problem_, workspace_); }, 1.0 / 2, 2 * setup_);
    if (two_valued && automatic && problem_->queries.size() > 1)
      enter([=, this] { return std::make_unique<QueryByQuery>(problem_, method, workspace_); }, 1.0 / 16, 2 * setup_);
    // Where another method is asked for, diagrams are only the last resort.
    const double share = automatic || method == Method::diagrams ? 1.0 / 48 : 1e-100;
    for (const ChoiceOrder order : {ChoiceOrder::breadth_first, ChoiceOrder::causes_first, ChoiceOrder::effects_first})
      enter([=, this] { return make_diagram_solver(problem_, order, workspace_); }, share, setup_);
  }

  bool advance(Work allowance) override {
    for (const Work until = spent + allowance;;) {
      if (step(choose(), std::max(until - spent, 0.0))) return true;
      if (spent + next_step() >= until) return false;
    }
  }

  [[nodiscard]] Work next_step() const override { return entrants_[choose()].next_step(); }
  [[nodiscard]] Work expected_rest() const override { return entrants_[favourite()].expected_rest(); }

 private:
  using Factory = std::function<std::unique_ptr<Solver>()>;
  struct Entrant {
    Factory make;
    double share;
    Work setup;
    std::unique_ptr<Solver> solver;

    [[nodiscard]] Work expected_rest() const { return solver ? solver->expected_rest() : unknown_work; }
    [[nodiscard]] Work next_step() const { return solver ? solver->next_step() : 0; }
    [[nodiscard]] Work used() const { return setup + (solver ? solver->spent : 0); }
    /// An estimate far beyond what anyone will wait for is no reason to be favoured.
    [[nodiscard]] double current_share(bool favoured) const {
      const Work rest = expected_rest();
      if (rest == unknown_work) return share;
      if (rest > 1e40) return share / 32;
      if (rest > 1e14) return share / 4;
      if (rest > 1e10) return share;
      return favoured ? 1 : share / 2;
    }
  };

  void enter(Factory make, double share, Work setup) { entrants_.push_back({std::move(make), share, setup, nullptr}); }

  std::shared_ptr<const Leaves> leaves() {
    if (std::exchange(leaves_tried_, true) && !leaves_) throw OutOfReach();
    if (!leaves_) {
      leaves_ = std::make_shared<const Leaves>(
          build_leaves(build_network(*problem_, workspace_.budget), *problem_, workspace_));
      spent += setup_;
    }
    return leaves_;
  }

  [[nodiscard]] std::size_t favourite() const {
    return std::ranges::min_element(entrants_, {}, &Entrant::expected_rest) - entrants_.begin();
  }

  /// Whoever is furthest behind its share, once its next step is counted.
  [[nodiscard]] std::size_t choose() const {
    const std::size_t best = favourite();
    const Work rest = entrants_[best].expected_rest();
    // Setting up another method would cost more than finishing this one.
    if (rest < 8 * setup_ && entrants_[best].used() < 16 * setup_) return best;
    const auto claim = [&](const Entrant& entrant) {
      return (entrant.used() + entrant.next_step()) / entrant.current_share(&entrant == &entrants_[best]);
    };
    return std::ranges::min_element(entrants_, {}, claim) - entrants_.begin();
  }

  bool step(std::size_t index, Work allowance) {
    Entrant& entrant = entrants_[index];
    const Work before = entrant.solver ? entrant.used() : 0;
    try {
      bool done = false;
      if (entrant.solver)
        done = entrant.solver->advance(std::min(allowance, std::max(before / 8, setup_)));
      else
        entrant.solver = entrant.make();
      spent += entrant.used() - before;
      if (done) answers = std::move(entrant.solver->answers);
      return done;
    } catch (const OutOfReach&) {
      retire(index);
    } catch (const Error& error) {
      if (error.kind != "MemoryLimit" || entrants_.size() == 1) throw;
      retire(index);
    }
    return false;
  }

  void retire(std::size_t index) {
    entrants_.erase(entrants_.begin() + static_cast<std::ptrdiff_t>(index));
    malloc_trim(0);  // the memory limit counts pages, whether or not they are in use
    if (entrants_.empty()) throw Error(Failure::limit, "MemoryLimit", "no exact method can hold this problem");
  }

  std::shared_ptr<const Problem> problem_;
  Workspace& workspace_;
  Work setup_;  // about what one pass of preparation costs
  std::vector<Entrant> entrants_;
  std::shared_ptr<const Leaves> leaves_;
  bool leaves_tried_ = false;
};

}  // namespace

std::unique_ptr<Solver> make_race(Problem problem, Method method, Workspace& workspace) {
  // Alone, a query is best taken as a condition: the methods can then drop the worlds in which it fails.
  if (problem.queries.size() == 1 && problem.program.constraints.empty())
    return std::make_unique<QueryByQuery>(std::make_shared<const Problem>(std::move(problem)), method, workspace);
  return std::make_unique<Race>(std::move(problem), method, workspace);
}

}  // namespace propter::compile
