#include <algorithm>
#include <cmath>

#include "causal/cut.hpp"
#include "circuit/evaluate.hpp"
#include "circuit/marginal_map.hpp"
#include "circuit/score_tables.hpp"
#include "ground/cones.hpp"
#include "propter/mpe.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

/// Queries and conditions that are independent of all others.
struct MapPart {
  const ground::Program& program;
  std::span<const ground::Literal> queries;
  std::span<const ground::Literal> conditions;
};

struct MapValues {
  circuit::Plan outcomes;  // 0 is true
  double log_joint = 0;    // of these values and the conditions
};

std::vector<ground::Literal> pick_literals(std::span<const ground::Literal> literals,
                                           std::span<const std::uint32_t> positions) {
  std::vector<ground::Literal> picked;
  for (const std::uint32_t position : positions) picked.push_back(literals[position]);
  return picked;
}

/// The logarithm of the probability of the slice's roots, for each combination of its settings. Empty if there are
/// many.
std::optional<circuit::ScoreTable> table_over_settings(const ground::Slice& slice, ground::ChoiceId first_setting,
                                                       Budget& budget) {
  constexpr std::size_t most_settings = 12;
  circuit::ScoreTable table;
  for (const ground::ChoiceId choice : slice.original_choices)
    if (choice >= first_setting) table.scope.push_back(raw(choice) - raw(first_setting));
  if (table.scope.size() > most_settings) return std::nullopt;

  const std::span<const double> weights = slice.program.weights.items();
  const std::size_t first_input = weights.size() - 2 * table.scope.size();
  const auto load = [&](std::size_t row, circuit::Strided<double> inputs) {
    for (std::size_t input = 0; input < first_input; ++input) inputs[input] = weights[input];
    for (std::size_t i = 0; i < 2 * table.scope.size(); ++i)
      inputs[first_input + i] = (row >> (i / 2)) % 2 == i % 2 ? 1 : 0;
  };
  std::vector<Scaled> joints(std::size_t{1} << table.scope.size());
  circuit::evaluate(compile::build_circuit(slice.program, {slice.roots}, budget),
                    {.rows = joints.size(), .load = load, .evidence = joints}, budget);
  for (const Scaled joint : joints) table.scores.push_back(joint.log());
  return table;
}

/// Sums out all else first, piece by piece, and then eliminates the queries. Empty if that needs large tables.
std::optional<MapValues> map_by_elimination(const MapPart& part, Budget& budget) {
  const causal::CutProgram cut = causal::cut_at(part.program, part.queries, part.conditions);
  const auto pieces = ground::independent_parts(cut.program, cut.conditions);
  ground::Cones cones(cut.program);
  std::vector<circuit::ScoreTable> tables;
  for (const ground::PartId piece : pieces.ids()) {
    auto table =
        table_over_settings(cones.slice(pick_literals(cut.conditions, pieces[piece])), cut.settings.front(), budget);
    if (!table) return std::nullopt;
    tables.push_back(std::move(*table));
  }

  budget.enter("maximising");
  circuit::DecisionSpace space(std::vector<std::uint32_t>(part.queries.size(), 2));
  const circuit::Elimination elimination(space, std::move(tables), std::vector<bool>(space.size()), budget);
  if (!elimination.remaining_decisions.empty()) return std::nullopt;
  MapValues best{circuit::Plan(space.size())};
  elimination.complete(best.outcomes);
  for (const circuit::ScoreTable& constant : elimination.remaining_tables) best.log_joint += constant.scores.front();
  return best;
}

/// The conditions must be possible.
MapValues map_by_search(const MapPart& part, Budget& budget) {
  const causal::Counterfactual observed = causal::make_observable(part.program, part.queries, budget);
  compile::Goal goal{{part.conditions.begin(), part.conditions.end()}};
  for (const ground::NamedLiteral& agreement : observed.conditions) goal.conditions.push_back(agreement.literal);
  const circuit::Circuit circuit = compile::build_circuit(observed.program, goal, budget);

  budget.enter("maximising");
  std::vector<double> weights(observed.program.weights.items().begin(), observed.program.weights.items().end());
  std::vector<circuit::InputRange> values;
  for (const ground::ChoiceId setting : observed.observable) {
    values.push_back({observed.program.weights.offset(setting), 2});
    weights[values.back().first + 2] = 0;  // "not observed" is no value
  }
  circuit::BestOutcomes best = circuit::marginal_map(circuit, values, std::move(weights), budget);
  return {std::move(best.outcomes), best.value.log()};
}

MapValues likeliest_values(const MapPart& part, Budget& budget) {
  if (part.queries.empty())
    return {{}, compile::weigh(part.program, {{part.conditions.begin(), part.conditions.end()}}, budget).front().log()};
  // Where a cycle through negation is broken only by the true values, a cut program would leave atoms undefined.
  try {
    if (std::optional<MapValues> best = map_by_elimination(part, budget)) return std::move(*best);
  } catch (const Diagnostic& diagnostic) {
    if (diagnostic.kind != "NegativeCycle") throw;
  }
  return map_by_search(part, budget);
}

}  // namespace

Likeliest map(const Program& program, const Question& question, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    tasks::Problem problem = tasks::pose_single(call, question, "map");
    std::vector<ground::Literal> roots = std::exchange(problem.goal.queries, {});
    const std::size_t query_count = roots.size();
    roots.append_range(problem.goal.conditions);
    Likeliest result{.log_probability = -tasks::weigh(problem, call.budget).front().log()};

    // Searched together, independent parts would multiply their effort.
    const auto parts = ground::independent_parts(problem.worlds.program, roots);
    ground::Cones cones(problem.worlds.program);
    for (const ground::PartId part : parts.ids()) {
      const ground::Slice slice = cones.slice(pick_literals(roots, parts[part]));
      const auto queries =
          static_cast<std::size_t>(std::ranges::lower_bound(parts[part], query_count) - parts[part].begin());
      const std::span own(slice.roots);
      const MapValues best = likeliest_values({slice.program, own.first(queries), own.subspan(queries)}, call.budget);
      for (std::size_t i = 0; i < queries; ++i)
        result.assignment.emplace_back(problem.worlds.queries[parts[part][i]].name, best.outcomes[i] == 0);
      result.log_probability += best.log_joint;
    }
    std::ranges::sort(result.assignment);
    result.log_probability = std::min(result.log_probability, 0.0);
    result.probability = std::exp(result.log_probability);
    return result;
  });
}

}  // namespace propter
