#include "propter/dt.hpp"

#include <algorithm>
#include <map>

#include "circuit/strategy.hpp"
#include "ground/choice_names.hpp"
#include "ground/cones.hpp"
#include "tasks/alternatives.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

/// Numbers the decisions, and reads off the rules how each bears on a payoff.
class Decisions {
 public:
  Decisions(const ground::Program& program, std::span<const ground::Literal> conditions)
      : program_(program), cones_(program), index_(program.choices.size(), none<std::uint32_t>) {
    under_evidence_ = best_values(conditions);
    for (auto& [decision, best_value] : under_evidence_) best_value = none<std::uint32_t>;
  }

  circuit::Payoff payoff(ground::Literal literal, double gain) {
    const ground::Literal wanted = gain < 0 ? ~literal : literal;
    BestValues best = under_evidence_;
    best.merge(best_values({&wanted, 1}));
    circuit::Payoff result{gain};
    for (const auto& [decision, best_value] : best) result.depends_on.push_back({decision, best_value});
    return result;
  }

  std::vector<ground::ChoiceId> choices;

 private:
  using BestValues = std::map<std::uint32_t, std::uint32_t>;

  /// A decision has a best value if every path from it to the roots asks for that value.
  BestValues best_values(std::span<const ground::Literal> roots) {
    BestValues best;
    for (const ground::Literal literal : cones_.support(roots)) {
      if (program_.atoms[literal.atom()].kind != ground::AtomKind::outcome) continue;
      const ground::ChoiceId choice = program_.choice_of(literal.atom());
      if (program_.choices[choice].kind != ground::ChoiceKind::decision) continue;
      if (index_[choice] == none<std::uint32_t>) {
        index_[choice] = static_cast<std::uint32_t>(choices.size());
        choices.push_back(choice);
      }
      std::uint32_t value = program_.outcome_index(literal.atom());
      if (!literal.positive()) value = program_.outcome_count(choice) == 2 ? 1 - value : none<std::uint32_t>;
      std::uint32_t& agreed = best.try_emplace(index_[choice], value).first->second;
      if (agreed != value) agreed = none<std::uint32_t>;
    }
    return best;
  }

  const ground::Program& program_;
  ground::Cones cones_;
  IdVector<ground::ChoiceId, std::uint32_t> index_;
  BestValues under_evidence_;
};

/// The utilities take the place of the queries.
tasks::Problem pose_utilities(tasks::Call& call, const Question& question) {
  call.require(Language::problog, "dt");
  ground::Grounding grounding = tasks::ground_question(call, question, {.file_queries = false, .decisions = true});
  tasks::refuse_alternatives(grounding.question, "dt");
  grounding.question.queries.clear();
  for (const ground::Utility& utility : grounding.question.utilities)
    grounding.question.queries.push_back(utility.condition);
  ground::Program& program = grounding.program;
  for (const ground::ChoiceId choice : program.choices.ids())
    if (program.choices[choice].kind == ground::ChoiceKind::decision) {
      program.choices[choice].varies = true;
      std::ranges::fill(program.weights[choice], 1.0 / program.outcome_count(choice));
    }
  return tasks::pose(std::move(grounding), question.construction, call.budget);
}

Assignment name_decisions(const ground::Program& program, std::span<const circuit::InputRange> decisions,
                          const circuit::Plan& plan) {
  std::vector<std::string> names = ground::choice_names(program);
  Assignment assignment;
  for (std::size_t i = 0; i < decisions.size(); ++i)
    for (std::uint32_t value = 0; value < decisions[i].count; ++value)
      if (std::string& name = names[decisions[i].first + value]; !name.empty())
        assignment.emplace_back(std::move(name), plan[i] == value);
  std::ranges::sort(assignment);
  return assignment;
}

}  // namespace

Strategy dt(const Program& program, const Question& question, DecisionSearch search, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::Problem problem = pose_utilities(call, question);
    const ground::Program& grounded = problem.worlds.program;
    call.budget.enter("compiling");
    const circuit::Circuit circuit = compile::build_circuit(grounded, problem.goal, call.budget);

    call.budget.enter("maximising");
    circuit::DecisionProblem choosing{circuit, grounded.weights.items()};
    choosing.exact = search == DecisionSearch::exact;
    Decisions decisions(grounded, problem.goal.conditions);
    for (std::size_t i = 0; i < problem.goal.queries.size(); ++i) {
      call.budget.poll();
      choosing.payoffs.push_back(decisions.payoff(problem.goal.queries[i], problem.question.utilities[i].value));
    }
    for (const ground::ChoiceId choice : decisions.choices)
      choosing.decisions.push_back(circuit::inputs_of(grounded.weights, choice));
    if (choosing.payoffs.empty())
      throw Diagnostic("GroundingError", "there is no utility to maximise", {},
                       "add a clause such as utility(dry, 10).");
    std::optional<circuit::Strategy> best;
    try {
      best = circuit::best_strategy(choosing, call.budget);
    } catch (Error& error) {
      if (choosing.exact) error.help = "for a strategy that no single change improves, add --search local";
      throw;
    }
    if (!best) throw tasks::impossible_evidence(problem.worlds, call.budget);
    return Strategy{name_decisions(grounded, choosing.decisions, best->plan), best->score};
  });
}

}  // namespace propter
