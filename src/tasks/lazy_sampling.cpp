#include "tasks/lazy_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "problog/sampler.hpp"
#include "sample/sample.hpp"
#include "tasks/problog_program.hpp"

namespace propter::tasks {
namespace {

struct LazyCount {
  std::uint64_t accepted = 0;
  std::uint64_t drawn = 0;
};

/// Stops early if too few of the worlds fit the evidence.
LazyCount draw_lazily(Call& call, const Question& question, const Sampling& sampling, bool with_choices,
                      const std::function<void(const problog::SampledWorld&)>& take) {
  const ProblogProgram& program = ProblogProgram::of(call, "listing the choices of a sample");
  const ground::Request request = request_of(call, question);
  const problog::Environment environment = program.environment(call.budget);
  call.budget.enter("sampling");
  problog::Sampler sampler(program.clauses, call.sources, request, {.file_queries = question.file_queries}, environment,
                           call.budget, sampling.seed);
  LazyCount count;
  for (; count.accepted < sampling.samples && !sample::is_hopeless(count.accepted, count.drawn); ++count.drawn) {
    call.budget.poll();
    const problog::SampledWorld world = sampler.draw(with_choices);
    if (!world.accepted) continue;
    ++count.accepted;
    take(world);
  }
  call.budget.count("worlds drawn", static_cast<double>(count.drawn));
  return count;
}

void view_sorted(const std::vector<problog::SampledAtom>& atoms, std::vector<SampledAtom>& views) {
  views.clear();
  for (const problog::SampledAtom& atom : atoms) views.push_back({atom.name, atom.holds, atom.value});
  std::ranges::stable_sort(views, {}, &SampledAtom::name);
}

}  // namespace

Answer estimate_lazily(Call& call, const Question& question, const Sampling& sampling) {
  std::map<std::string, std::uint64_t> holding;
  const LazyCount count = draw_lazily(call, question, sampling, false, [&](const problog::SampledWorld& world) {
    for (const problog::SampledAtom& query : world.queries) holding[query.name] += query.holds ? 1 : 0;
  });
  const auto samples = static_cast<double>(count.accepted);
  sample::require_enough(samples, sampling.samples, count.drawn);
  const double evidence = samples / static_cast<double>(count.drawn);
  Answer answer{.evidence_probability = evidence, .log_evidence_probability = std::log(evidence), .samples = samples};
  for (const auto& [query, worlds] : holding) {
    const sample::Proportion found = sample::wilson_interval(static_cast<double>(worlds) / samples, samples);
    answer.probabilities.emplace_back(query, found.value);
    answer.intervals.push_back({found.low, found.high});
  }
  return answer;
}

void sample_lazily(Call& call, const Question& question, const Sampling& sampling, bool with_choices,
                   const std::function<void(const Sample&)>& visit) {
  Sample shown;
  const LazyCount count = draw_lazily(call, question, sampling, with_choices, [&](const problog::SampledWorld& world) {
    view_sorted(world.queries, shown.queries);
    view_sorted(world.choices, shown.choices);
    if (with_choices) shown.probability = world.probability;
    visit(shown);
  });
  if (count.accepted < sampling.samples)
    throw sample::too_few_samples(static_cast<double>(count.accepted), count.drawn);
}

}  // namespace propter::tasks
