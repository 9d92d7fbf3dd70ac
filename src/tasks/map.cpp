#include <algorithm>

#include "circuit/evaluate.hpp"
#include "circuit/marginal_map.hpp"
#include "ground/cones.hpp"
#include "propter/mpe.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

/// The slice's first roots are the queries, and the others are conditions. Outcome 0 is true; the value is
/// conditional. Empty if the conditions are impossible.
std::optional<circuit::BestOutcomes> likeliest_values(ground::Slice slice, std::size_t queries, Budget& budget) {
  const causal::Counterfactual observed =
      causal::make_observable(std::move(slice.program), std::span(slice.roots).first(queries), budget);
  compile::Goal goal{{slice.roots.begin() + static_cast<std::ptrdiff_t>(queries), slice.roots.end()}};
  for (const ground::NamedLiteral& agreement : observed.conditions) goal.conditions.push_back(agreement.literal);
  const circuit::Circuit circuit = compile::build_circuit(observed.program, goal, budget);

  std::vector<double> weights(observed.program.weights.items().begin(), observed.program.weights.items().end());
  const Scaled evidence = circuit::outputs(circuit, weights).front();
  std::vector<circuit::InputRange> values;
  for (const ground::ChoiceId setting : observed.observable) {
    values.push_back({observed.program.weights.offset(setting), 2});
    weights[values.back().first + 2] = 0;  // "not observed" is no value
  }
  std::optional<circuit::BestOutcomes> best = circuit::marginal_map(circuit, values, std::move(weights), budget);
  if (best) best->value = best->value / evidence;
  return best;
}

}  // namespace

Likeliest map(const Program& program, const Question& question, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::Problem problem = tasks::pose_single(call, question, "map");
    call.budget.enter("maximising");
    std::vector<ground::Literal> roots = problem.goal.queries;
    roots.insert(roots.end(), problem.goal.conditions.begin(), problem.goal.conditions.end());

    // Searched together, independent parts would multiply their effort.
    const auto parts = ground::independent_parts(problem.worlds.program, roots);
    ground::Cones cones(problem.worlds.program);
    Assignment assignment;
    Scaled probability(1);
    for (const ground::PartId part : parts.ids()) {
      std::vector<ground::Literal> own_roots;
      for (const std::uint32_t root : parts[part]) own_roots.push_back(roots[root]);
      const auto queries = static_cast<std::size_t>(
          std::ranges::count_if(parts[part], [&](std::uint32_t root) { return root < problem.goal.queries.size(); }));
      const auto best = likeliest_values(cones.slice(own_roots), queries, call.budget);
      if (!best) throw tasks::impossible_evidence(problem.worlds, call.budget);
      for (std::size_t i = 0; i < queries; ++i)
        assignment.emplace_back(problem.worlds.queries[parts[part][i]].name, best->outcomes[i] == 0);
      probability *= best->value;
    }
    std::ranges::sort(assignment);
    return Likeliest{assignment, std::min(probability.value(), 1.0), std::min(probability.log(), 0.0)};
  });
}

}  // namespace propter
