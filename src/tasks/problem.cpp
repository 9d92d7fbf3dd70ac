#include "tasks/problem.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "neural/neural.hpp"
#include "tasks/alternatives.hpp"

namespace propter::tasks {

ground::Request request_of(Call& call, const Question& question, const Scope& scope) {
  return {.queries = call.add_texts("--query", question.queries),
          .evidence = call.add_texts("--evidence", question.evidence),
          .interventions = call.add_texts("--intervene", question.interventions),
          .after = call.add_texts("--after", question.after),
          .observable = call.add_texts("<observed>", scope.observable),
          .forcible = call.add_texts("<forced>", scope.forcible),
          .keep_all = scope.keep_all,
          .max_steps = scope.max_steps,
          .creation_depth = scope.creation_depth};
}

ground::Grounding ground_structure(Call& call, const Question& question, const Scope& scope) {
  call.budget.enter("grounding");
  const ground::Request request = request_of(call, question, scope);
  Scope wanted = scope;
  wanted.file_queries &= question.file_queries;
  ground::Grounding grounding = call.program.ground(call.sources, request, wanted, call.budget);
  if (!question.networks.bindings.empty()) neural::require_declared(question.networks, call.program.networks());
  call.budget.count("ground atoms", static_cast<double>(grounding.program.atoms.size() - 1));
  call.budget.count("ground rules", static_cast<double>(grounding.program.rules.size()));
  call.budget.count("ground choices", static_cast<double>(grounding.program.choices.size()));
  return grounding;
}

ground::Grounding ground_question(Call& call, const Question& question, const Scope& scope) {
  ground::Grounding grounding = ground_structure(call, question, scope);
  neural::fill_weights(grounding, question.networks, call.budget);
  return grounding;
}

Problem pose(ground::Grounding grounding, Construction construction, Budget& budget) {
  budget.enter("intervening");
  const auto method = construction == Construction::twin ? causal::Method::twin : causal::Method::single_world;
  Problem problem{.worlds = causal::intervene(std::move(grounding.program), grounding.question, method, budget),
                  .question = std::move(grounding.question),
                  .neural_calls = std::move(grounding.neural_calls)};
  for (const auto& condition : problem.worlds.conditions) problem.goal.conditions.push_back(condition.literal);
  for (const auto& query : problem.worlds.queries) problem.goal.queries.push_back(query.literal);
  return problem;
}

Problem pose(Call& call, const Question& question, const Scope& scope) {
  return pose(ground_question(call, question, scope), question.construction, call.budget);
}

Problem pose_single(Call& call, const Question& question, const char* name, const Scope& scope) {
  Problem problem = pose(call, question, scope);
  refuse_alternatives(problem.question, name);
  causal::Counterfactual& worlds = problem.worlds;
  for (ground::NamedLiteral& constraint : ground::take_constraints(worlds.program)) {
    problem.goal.conditions.push_back(constraint.literal);
    worlds.conditions.push_back(std::move(constraint));
  }
  worlds.origins.resize(worlds.program.atoms.size(), {none<ground::AtomId>});
  return problem;
}

std::vector<Scaled> weigh(const Problem& problem, Budget& budget) {
  budget.enter("compiling");
  std::vector<Scaled> weights = compile::weigh(problem.worlds.program, problem.goal, budget);
  if (weights.front().is_zero()) throw impossible_evidence(problem.worlds, budget);
  return weights;
}

std::vector<double> conditional_probabilities(std::span<const Scaled> weights) {
  std::vector<double> answers;
  answers.reserve(weights.size() - 1);
  for (const Scaled joint : weights.subspan(1)) answers.push_back(std::min((joint / weights.front()).value(), 1.0));
  return answers;
}

Diagnostic undefined_query(const ground::NamedLiteral& query) {
  return {"NegativeCycle", formatted("a cycle through negation leaves {} undefined in some world", query.name),
          query.span};
}

}  // namespace propter::tasks
