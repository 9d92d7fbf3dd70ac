#include "tasks/creation_depth.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "sample/sample.hpp"
#include "tasks/alternatives.hpp"

namespace propter::tasks {
namespace {

constexpr std::size_t most_generations = 4096;
constexpr std::size_t most_atoms = 1'000'000;

/// The share of worlds that are cut off, actually or after the interventions. It is taken both with and without the
/// conditions, since a world that is cut off may seem to break them.
double share_cut_off(ground::Grounding grounding, const Sampling& sampling, Budget& budget) {
  ground::Question& question = grounding.question;
  const std::size_t observed = question.evidence.size();
  question.queries = {{question.cut_off}};
  question.evidence.push_back({question.cut_off});
  Problem problem = pose(std::move(grounding), Construction::single_world, budget);
  std::vector<ground::Literal>& conditions = problem.goal.conditions;
  const std::array cut_off{conditions[observed], problem.goal.queries[0]};
  conditions.erase(conditions.begin() + static_cast<std::ptrdiff_t>(observed));

  budget.enter("sampling");
  double share = 0;
  const auto measure = [&](ground::Program& program, std::span<const ground::Literal> given) {
    for (const Alternative& alternative : alternatives(problem)) {
      alternative.select(program, program.weights.items());
      const sample::Request pilot{given, cut_off, std::max<std::uint64_t>(sampling.samples, 10000), ~sampling.seed};
      for (const sample::Proportion found : sample::estimate(program, pilot, budget).queries)
        share = std::max(share, found.value);
    }
  };
  ground::Program unconstrained = problem.worlds.program;
  unconstrained.constraints = {};
  measure(unconstrained, {});
  if (share == 0) measure(problem.worlds.program, conditions);
  return share;
}

}  // namespace

Problem pose_deep_enough(Call& call, const Question& question, const Sampling& sampling) {
  for (std::size_t depth = 2;; depth += depth / 2) {
    ground::Grounding grounding = ground_question(call, question, {.creation_depth = depth});
    const double share = share_cut_off(grounding, sampling, call.budget);
    if (share == 0) return pose(std::move(grounding), question.construction, call.budget);
    if (depth < most_generations && grounding.program.atoms.size() < most_atoms) continue;
    throw Error(
        Failure::limit, "EndlessGrounding",
        formatted("{:.3g}% of the sampled worlds still create objects after {} generations", 100 * share, depth),
        std::nullopt, "bound the creation, for example by a Time argument");
  }
}

}  // namespace propter::tasks
