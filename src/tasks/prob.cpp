#include "propter/prob.hpp"

#include <algorithm>

#include "circuit/evaluate.hpp"
#include "tasks/alternatives.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

Answer answer_from(const tasks::Problem& problem, std::span<const double> probabilities, Scaled evidence,
                   Budget& budget) {
  Answer answer{.evidence_probability = std::min(evidence.value(), 1.0),
                .log_evidence_probability = std::min(evidence.log(), 0.0)};
  if (evidence.is_zero()) return answer;
  for (std::size_t i = 0; i < probabilities.size(); ++i)
    answer.probabilities.emplace_back(problem.worlds.queries[i].name, probabilities[i]);
  std::ranges::sort(answer.probabilities,
                    [&](const auto& one, const auto& other) { return budget.poll(), one < other; });
  return answer;
}

/// One circuit, and a row of inputs for each alternative.
std::vector<Answer> answer_each(const tasks::Problem& problem, const std::vector<tasks::Alternative>& alternatives,
                                Budget& budget) {
  const ground::Program& program = problem.worlds.program;
  budget.enter("compiling");
  const circuit::Circuit circuit = compile::build_circuit(program, problem.goal, budget);

  budget.enter("evaluating");
  const std::size_t queries = problem.goal.queries.size();
  budget.reserve(alternatives.size() * queries * sizeof(AtomValues::value_type));
  std::vector<double> probabilities(alternatives.size() * queries);
  std::vector<Scaled> evidence(alternatives.size());
  const auto load = [&](std::size_t row, circuit::Strided<double> weights) {
    for (std::size_t i = 0; i < circuit.input_count; ++i) weights[i] = program.weights.items()[i];
    alternatives[row].select(program, weights);
  };
  circuit::evaluate(circuit, {.rows = evidence.size(), .load = load, .answers = probabilities, .evidence = evidence},
                    budget);
  if (std::ranges::all_of(evidence, &Scaled::is_zero)) throw tasks::impossible_evidence(problem.worlds, budget);

  std::vector<Answer> answers;
  for (std::size_t row = 0; row < alternatives.size(); ++row) {
    answers.push_back(
        answer_from(problem, std::span(probabilities).subspan(row * queries, queries), evidence[row], budget));
    answers.back().forced = alternatives[row].forced;
  }
  return answers;
}

}  // namespace

std::vector<Answer> prob(const Program& program, const Question& question, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::Problem problem = tasks::pose(call, question);
    const std::vector<tasks::Alternative> alternatives = tasks::alternatives(problem);
    if (!alternatives.front().forced.empty()) return answer_each(problem, alternatives, call.budget);
    const std::vector<Scaled> weights = tasks::weigh(problem, call.budget);
    return std::vector{answer_from(problem, tasks::conditional_probabilities(weights), weights.front(), call.budget)};
  });
}

}  // namespace propter
