#include "compile/diagrams/diagram_solver.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::compile {
namespace {

constexpr Work work_per_diagram_step = 4;

std::vector<ground::AtomId> goal_atoms(const Problem& problem) {
  std::vector<ground::AtomId> atoms;
  for (const auto literals : {std::span(problem.queries), problem.program.constraints.items()})
    for (const ground::Literal literal : literals) atoms.push_back(literal.atom());
  return atoms;
}

class DiagramSolver final : public Solver {
 public:
  DiagramSolver(std::shared_ptr<const Problem> problem, ChoiceOrder order, Workspace& workspace)
      : problem_(std::move(problem)),
        workspace_(workspace),
        model_(problem_->program, goal_atoms(*problem_), order, workspace.budget) {}

  bool advance(Work allowance) override {
    Diagrams& diagrams = model_.diagrams();
    // Each pause repeats a little work, which growing slices keep a small share.
    diagrams.pause_at = diagrams.steps + std::max(allowance, spent / 8) / work_per_diagram_step;
    try {
      model_.build();
      if (!std::exchange(checked_, true)) require_two_values();
      conjoin();
    } catch (const Diagrams::Paused&) {
      spent = diagrams.steps * work_per_diagram_step;
      return false;
    }
    spent = diagrams.steps * work_per_diagram_step;
    for (const Diagram root : roots_) answers.push_back(weigh(root));
    workspace_.budget.count("solved by decision diagrams", 1);
    return true;
  }

 private:
  void require_two_values() const {
    const ground::Program& program = problem_->program;
    for (const ground::AtomId atom : goal_atoms(*problem_)) {
      if (model_.two_valued(atom)) continue;
      const ground::AtomId origin = model_.undefined_origin(atom);
      throw Diagnostic("NegativeCycle",
                       formatted("{} depends on its own negation, and in some worlds is neither true nor false",
                                 program.name(origin)),
                       std::ranges::find(program.rules, origin, &ground::Rule::head)->span,
                       "make sure that in every world some condition breaks the cycle");
    }
  }

  void conjoin() {
    Diagrams& diagrams = model_.diagrams();
    const auto& constraints = problem_->program.constraints;
    if (roots_.empty()) {
      while (conditions_.size() < constraints.size()) {
        Diagram clause = bottom;
        for (const ground::Literal literal : constraints[static_cast<ground::ConstraintId>(conditions_.size())])
          clause = diagrams.either(clause, model_.holds(literal));
        conditions_.push_back(clause);
      }
      for (; conjoined_ + 1 < conditions_.size(); conjoined_ += 2)
        conditions_.push_back(diagrams.both(conditions_[conjoined_], conditions_[conjoined_ + 1]));
      roots_.push_back(conditions_.empty() ? top : conditions_.back());
    }
    while (roots_.size() <= problem_->queries.size())
      roots_.push_back(diagrams.both(roots_[0], model_.holds(problem_->queries[roots_.size() - 1])));
  }

  /// A diagram and its negation are weighed apart, since subtracting would lose small probabilities.
  NodeId weigh(Diagram root) {
    const Diagrams& diagrams = model_.diagrams();
    std::vector<Diagram> pending{root};
    std::vector<Product> products;
    while (!pending.empty()) {
      workspace_.budget.poll();
      const Diagram diagram = pending.back();
      if (weights_.contains(diagram)) {
        pending.pop_back();
        continue;
      }
      const auto outcomes = problem_->weights_of(model_.choice_at(diagrams.level(diagram)));
      products.clear();
      for (std::uint32_t value = 0; value < outcomes.size(); ++value) {
        const Diagram child = diagrams.child(diagram, value);
        if (const auto known = weights_.find(child); known != weights_.end())
          products.push_back({outcomes[value], known->second});
        else
          pending.push_back(child);
      }
      if (products.size() == outcomes.size()) weights_.emplace(diagram, workspace_.terms.sum(products));
    }
    return weights_.at(root);
  }

  std::shared_ptr<const Problem> problem_;
  Workspace& workspace_;
  SymbolicModel model_;
  bool checked_ = false;
  std::vector<Diagram> conditions_;  // one per constraint, then merged pairwise
  std::size_t conjoined_ = 0;
  std::vector<Diagram> roots_;
  boost::unordered_flat_map<Diagram, NodeId> weights_{{bottom, circuit::zero}, {top, circuit::one}};
};

}  // namespace

std::unique_ptr<Solver> make_diagram_solver(std::shared_ptr<const Problem> problem, ChoiceOrder order,
                                            Workspace& workspace) {
  return std::make_unique<DiagramSolver>(std::move(problem), order, workspace);
}

}  // namespace propter::compile
