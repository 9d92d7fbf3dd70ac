#include "propter/sample.hpp"

#include <algorithm>
#include <numeric>

#include "problog/sampler.hpp"
#include "sample/sample.hpp"
#include "tasks/alternatives.hpp"
#include "tasks/creation_depth.hpp"
#include "tasks/lazy_sampling.hpp"
#include "tasks/problog_program.hpp"

namespace propter {
namespace {

/// Nothing for a ProbLog program that must be run one world at a time.
std::optional<tasks::Problem> pose_for_sampling(tasks::Call& call, const Question& question, const Sampling& sampling) {
  if (sampling.samples == 0) throw Error(Failure::usage, "UsageError", "the number of samples must be at least 1");
  const bool is_problog = call.program.language == Language::problog;
  if (is_problog && problog::needs_sampler(*tasks::ProblogProgram::of(call, "sampling").clauses)) return std::nullopt;
  try {
    return tasks::pose(call, question, {.max_steps = tasks::patience_in_steps});
  } catch (const Diagnostic& obstacle) {
    if (obstacle.kind != "EndlessGrounding") throw;
  }
  return is_problog ? std::nullopt : std::optional(tasks::pose_deep_enough(call, question, sampling));
}

sample::Request request_for(const tasks::Problem& problem, const Sampling& sampling, Budget& budget) {
  const auto compile_conditions = [&] {
    constexpr double about_a_second = 1e8;
    auto circuit = compile::try_circuit(problem.worlds.program, {problem.goal.conditions, {}}, about_a_second, budget);
    budget.enter("sampling");
    return circuit;
  };
  budget.enter("sampling");
  return {problem.goal.conditions, problem.goal.queries, sampling.samples, sampling.seed, {}, compile_conditions};
}

std::vector<std::uint32_t> queries_by_name(const tasks::Problem& problem) {
  std::vector<std::uint32_t> order(problem.worlds.queries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::uint32_t query) -> const std::string& { return problem.worlds.queries[query].name; });
  return order;
}

/// All alternatives share the seed, so their differences are less noisy than they are.
std::vector<Answer> estimate_alternatives(tasks::Problem& problem, const Sampling& sampling, Budget& budget) {
  ground::Program& program = problem.worlds.program;
  const std::vector<std::uint32_t> order = queries_by_name(problem);
  std::vector<Answer> answers;
  for (const tasks::Alternative& alternative : tasks::alternatives(problem)) {
    alternative.select(program, program.weights.items());
    const sample::Estimates found = sample::estimate(program, request_for(problem, sampling, budget), budget);
    budget.count("worlds drawn", static_cast<double>(found.drawn));
    Answer& answer = answers.emplace_back(Answer{alternative.forced, {}, found.evidence.value(), found.evidence.log()});
    if (answer.impossible()) continue;
    answer.samples = found.effective;
    for (const std::uint32_t query : order) {
      answer.probabilities.emplace_back(problem.worlds.queries[query].name, found.queries[query].value);
      answer.intervals.push_back({found.queries[query].low, found.queries[query].high});
    }
  }
  if (std::ranges::all_of(answers, &Answer::impossible)) throw tasks::impossible_evidence(problem.worlds, budget);
  return answers;
}

void list_worlds(const tasks::Problem& problem, const Sampling& sampling, Budget& budget,
                 const std::function<void(const Sample&)>& visit) {
  tasks::refuse_alternatives(problem.question, "sample");
  const std::vector<std::uint32_t> order = queries_by_name(problem);
  Sample world;
  for (const std::uint32_t query : order) world.queries.push_back({problem.worlds.queries[query].name});
  const auto show = [&](std::span<const char> holds) {
    for (std::size_t i = 0; i < order.size(); ++i) world.queries[i].holds = holds[order[i]] != 0;
    visit(world);
  };
  if (!sample::draw_worlds(problem.worlds.program, request_for(problem, sampling, budget), budget, show))
    throw tasks::impossible_evidence(problem.worlds, budget);
}

}  // namespace

std::vector<Answer> prob_by_sampling(const Program& program, const Question& question, const Sampling& sampling,
                                     const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    std::optional<tasks::Problem> problem = pose_for_sampling(call, question, sampling);
    return problem ? estimate_alternatives(*problem, sampling, call.budget)
                   : std::vector{tasks::estimate_lazily(call, question, sampling)};
  });
}

void sample_worlds(const Program& program, const Question& question, const Sampling& sampling, bool with_choices,
                   const std::function<void(const Sample&)>& visit, const Limits& limits) {
  tasks::run(program, limits, [&](tasks::Call& call) {
    const auto problem = with_choices ? std::nullopt : pose_for_sampling(call, question, sampling);
    problem ? list_worlds(*problem, sampling, call.budget, visit)
            : tasks::sample_lazily(call, question, sampling, with_choices, visit);
  });
}

}  // namespace propter
