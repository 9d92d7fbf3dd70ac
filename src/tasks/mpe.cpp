#include "propter/mpe.hpp"

#include <algorithm>

#include "circuit/max_product.hpp"
#include "ground/choice_names.hpp"
#include "ground/dependencies.hpp"
#include "ground/well_founded.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

ground::AtomSet reached_by_goal(const tasks::Problem& problem) {
  std::vector<ground::AtomId> roots;
  roots.reserve(problem.goal.conditions.size() + problem.goal.queries.size());
  for (const ground::Literal literal : problem.goal.conditions) roots.push_back(literal.atom());
  for (const ground::Literal literal : problem.goal.queries) roots.push_back(literal.atom());
  return ground::reachable(ground::dependencies(problem.worlds.program), roots);
}

/// The likeliest steps of a race need not give its likeliest winner.
void refuse_steps(const ground::Program& program, const ground::AtomSet& reached) {
  for (const ground::ChoiceId id : program.choices.ids())
    if (program.choices[id].is_step && reached[program.outcome(id, 0)])
      throw Diagnostic("Unsupported", "mpe needs the entrants of this Select to be certain", program.choices[id].span,
                       "`propter map -q ATOM` gives the likeliest values of the atoms that you name");
}

/// As in ProbLog, the outcomes of a choice that the question cannot tell apart count as one.
/// The first that has weight stands for them, since the circuit may leave out those that have none.
std::vector<double> merge_unreached(const ground::Program& program, const ground::AtomSet& reached) {
  FlatLists<ground::ChoiceId, double> merged = program.weights;
  for (const ground::ChoiceId choice : program.choices.ids()) {
    double* first = nullptr;
    for (std::uint32_t i = 0; i < program.outcome_count(choice); ++i) {
      double& weight = merged[choice][i];
      if (reached[program.outcome(choice, i)] || weight == 0) continue;
      if (first == nullptr)
        first = &weight;
      else
        *first += std::exchange(weight, 0);
    }
  }
  return {merged.items().begin(), merged.items().end()};
}

Assignment values_of_choices(const ground::Program& program, const ground::AtomSet& reached,
                             std::span<const std::uint32_t> world) {
  std::vector<std::string> names = ground::choice_names(program);
  Assignment assignment;
  for (const ground::ChoiceId choice : program.choices.ids())
    for (std::uint32_t i = 0; i < program.outcome_count(choice); ++i)
      if (std::string& name = names[program.weights.offset(choice) + i];
          reached[program.outcome(choice, i)] && !name.empty())
        assignment.emplace_back(std::move(name), world[raw(choice)] == i);
  return assignment;
}

Assignment values_of_queries(const causal::Counterfactual& worlds, std::span<const std::uint32_t> world,
                             Budget& budget) {
  const ground::Program& program = worlds.program;
  const auto picked = [&](ground::AtomId outcome) {
    return world[raw(program.choice_of(outcome))] == program.outcome_index(outcome) ? ground::Truth::yes
                                                                                    : ground::Truth::no;
  };
  const ground::WellFoundedModel model = ground::well_founded_model(program, picked, budget);
  Assignment assignment;
  for (const ground::NamedLiteral& query : worlds.queries) {
    if (model.value(query.literal) == ground::Truth::undefined) throw tasks::undefined_query(query);
    assignment.emplace_back(query.name, model.holds(query.literal));
  }
  return assignment;
}

}  // namespace

Likeliest mpe(const Program& program, const Question& question, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::Problem problem = tasks::pose_single(call, question, "mpe");
    const ground::Program& grounded = problem.worlds.program;
    const ground::AtomSet reached = reached_by_goal(problem);
    refuse_steps(grounded, reached);
    call.budget.enter("compiling");
    const circuit::Circuit circuit = compile::build_circuit(grounded, {problem.goal.conditions}, call.budget);

    call.budget.enter("maximising");
    const std::vector<double> weights = merge_unreached(grounded, reached);
    std::vector<circuit::InputRange> choices;
    for (const ground::ChoiceId choice : grounded.choices.ids())
      choices.push_back(circuit::inputs_of(grounded.weights, choice));
    const auto world = circuit::heaviest_world(circuit, choices, weights, call.budget);
    if (!world) {
      Diagnostic impossible = tasks::impossible_evidence(problem.worlds, call.budget);
      impossible.kind = "UnsatisfiableError";
      throw impossible;
    }

    Scaled weight(1);
    for (std::size_t i = 0; i < choices.size(); ++i) weight *= Scaled(weights[choices[i].first + (*world)[i]]);
    Likeliest result{problem.goal.queries.empty() ? values_of_choices(grounded, reached, *world)
                                                  : values_of_queries(problem.worlds, *world, call.budget),
                     weight.value(), weight.log()};
    std::ranges::sort(result.assignment);
    return result;
  });
}

}  // namespace propter
