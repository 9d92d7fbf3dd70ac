#include "tasks/single_forcings.hpp"

#include <algorithm>

#include "circuit/evaluate.hpp"
#include "tasks/attempt.hpp"
#include "tasks/problem.hpp"

namespace propter::tasks {
namespace {

class Turnings {
 public:
  Turnings(const ground::Program& program, std::span<const ground::Literal> evidence, ground::Literal outcome)
      : program_(program), question_{.evidence = {{~outcome}}, .after = {{outcome}}} {
    for (const ground::Literal seen : evidence) question_.evidence.push_back({seen});
  }

  void add_alone(ground::Literal forced, Budget& budget) {
    ground::Question question = question_;
    question.interventions.push_back(variable(forced));
    const Problem problem = pose({program_, std::move(question)}, Construction::single_world, budget);
    budget.enter("compiling");
    chances.push_back(compile::weigh(problem.worlds.program, problem.goal, budget).front());
  }

  /// False if the group is too much for one circuit.
  bool add_together(std::span<const ground::Literal> group, double seconds, Budget& budget) try {
    ground::Question question = question_;
    for (const ground::Literal forced : group) question.forcible.push_back(variable(forced));
    return finishes_within(seconds, budget, [&](Budget& share) {
      const Problem problem = pose({program_, question}, Construction::single_world, share);
      const auto& weights = problem.worlds.program.weights;
      const std::vector<Scaled> derivatives =
          circuit::derivatives(compile::build_circuit(problem.worlds.program, problem.goal, share), weights.items());
      for (const ground::ChoiceId setting : problem.worlds.forcible)
        chances.push_back(derivatives[weights.offset(setting)]);
    });
  } catch (const Diagnostic& diagnostic) {
    // Several switches at once may leave an atom undefined where no single one does.
    if (diagnostic.kind != "NegativeCycle") throw;
    return false;
  }

  std::vector<Scaled> chances;

 private:
  static ground::Variable variable(ground::Literal forced) { return {.values = {{.literals = {forced}}}}; }

  const ground::Program& program_;
  ground::Question question_;
};

}  // namespace

std::vector<Scaled> chances_of_turning(const ground::Program& program, std::span<const ground::Literal> evidence,
                                       ground::Literal outcome, std::span<const ground::Literal> forced,
                                       Budget& budget) {
  constexpr double least_patience = 0.05;
  constexpr std::size_t shrink = 6;
  Turnings turnings(program, evidence, outcome);
  std::size_t group_size = forced.size();
  double seconds_alone = 0;
  while (turnings.chances.size() < forced.size()) {
    const std::span<const ground::Literal> left = forced.subspan(turnings.chances.size());
    group_size = std::min(group_size, left.size());
    // The first is always done alone, to learn how long a group may take and still be a gain.
    if (turnings.chances.empty() || group_size <= 1)
      seconds_alone = seconds_for([&] { turnings.add_alone(left.front(), budget); });
    else if (!turnings.add_together(left.first(group_size),
                                    least_patience + seconds_alone * static_cast<double>(group_size) / 2, budget))
      group_size /= shrink;
    budget.count("compilations", 1);
  }
  return turnings.chances;
}

}  // namespace propter::tasks
