#include "propter/explain.hpp"

#include <algorithm>

#include "ground/choice_names.hpp"
#include "ground/cones.hpp"
#include "ground/proofs.hpp"
#include "problog/listing.hpp"
#include "tasks/problem.hpp"
#include "tasks/problog_program.hpp"

namespace propter {
namespace {

class Explainer {
 public:
  Explainer(const tasks::Problem& problem, Scaled evidence)
      : program_(problem.worlds.program),
        conditions_(problem.goal.conditions),
        evidence_(evidence),
        cones_(program_),
        names_(ground::choice_names(program_)) {}

  void add_proofs(Explanation& explanation, ground::Literal query, std::size_t most, Budget& budget) {
    std::vector<ground::Literal> roots{query};
    roots.append_range(conditions_);
    ground::Slice slice = cones_.slice(roots);
    const ground::AtomId goal = slice.program.add_atom();
    slice.program.add_rule(goal, slice.roots);

    const ground::Proofs found = ground::disjoint_proofs(slice.program, goal, most, budget);
    explanation.complete = found.complete;
    for (const ground::Proof& proof : found.proofs) {
      Proof& named = explanation.proofs.emplace_back(Proof{.probability = (proof.probability / evidence_).value()});
      for (const ground::Literal outcome : proof.outcomes) {
        const ground::ChoiceId choice = slice.original_choices[slice.program.choice_of(outcome.atom())];
        named.choices.emplace_back(
            names_[program_.weights.offset(choice) + slice.program.outcome_index(outcome.atom())], outcome.positive());
      }
    }
    std::ranges::stable_sort(explanation.proofs, std::greater(), &Proof::probability);
  }

 private:
  const ground::Program& program_;
  std::span<const ground::Literal> conditions_;
  Scaled evidence_;
  ground::Cones cones_;
  std::vector<std::string> names_;
};

}  // namespace

Explanations explain(const Program& program, const Question& question, std::size_t most_proofs, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::ProblogProgram& text = tasks::ProblogProgram::of(call, "explain");
    const tasks::Problem problem = tasks::pose_single(call, question, "explain");
    const std::vector<Scaled> weights = tasks::weigh(problem, call.budget);
    const std::vector<double> probabilities = tasks::conditional_probabilities(weights);

    call.budget.enter("listing proofs");
    Explanations result;
    for (problog::ListedClause& clause : problog::list_clauses(*text.clauses, call.sources, call.budget))
      result.clauses.push_back(std::move(clause.text));
    Explainer explainer(problem, weights.front());
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
      Explanation& explanation =
          result.queries.emplace_back(Explanation{problem.worlds.queries[i].name, probabilities[i]});
      if (!weights[1 + i].is_zero())
        explainer.add_proofs(explanation, problem.goal.queries[i], most_proofs, call.budget);
    }
    std::ranges::sort(result.queries, {}, &Explanation::query);
    return result;
  });
}

}  // namespace propter
