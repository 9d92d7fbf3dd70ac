#include "propter/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "circuit/evaluate.hpp"
#include "ground/choice_names.hpp"
#include "ground/dependencies.hpp"
#include "stats/error_bound.hpp"
#include "tasks/alternatives.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

using ChoiceSet = IdVector<ground::ChoiceId, bool>;
using ChoiceErrors = IdVector<ground::ChoiceId, double>;

/// Finds the choices that literals depend on.
class ChoiceReach {
 public:
  explicit ChoiceReach(const ground::Program& program) : program_(program), graph_(ground::dependencies(program)) {}

  [[nodiscard]] ChoiceSet from(std::initializer_list<std::span<const ground::NamedLiteral>> groups,
                               bool and_constraints = false) const {
    std::vector<ground::AtomId> roots;
    for (const auto group : groups)
      for (const ground::NamedLiteral& named : group) roots.push_back(named.literal.atom());
    if (and_constraints)
      for (const ground::Literal literal : program_.constraints.items()) roots.push_back(literal.atom());
    const ground::AtomSet reached = ground::reachable(graph_, roots);
    ChoiceSet choices(program_.choices.size());
    for (const ground::AtomId atom : program_.atoms.ids())
      if (reached[atom] && program_.atoms[atom].kind == ground::AtomKind::outcome)
        choices[program_.choice_of(atom)] = true;
    return choices;
  }

 private:
  const ground::Program& program_;
  ground::AtomGraph graph_;
};

ChoiceErrors errors_of_choices(const tasks::Call& call, const tasks::Problem& problem,
                               std::span<const std::string> names,
                               const std::vector<std::pair<std::string, double>>& errors) {
  const ground::Program& program = problem.worlds.program;
  const std::vector<std::string> networks = call.program.networks();
  ChoiceErrors result(program.choices.size());
  for (const auto& [name, error] : errors) {
    if (!(error >= 0 && error <= 1))
      throw Error(Failure::usage, "UsageError", formatted("the error of {} must be from 0 to 1, not {}", name, error));
    bool known = std::ranges::count(networks, name) > 0;
    for (const ground::NeuralCall& use : problem.neural_calls)
      if (use.network == name) result[use.choice] = error;
    for (const ground::ChoiceId choice : program.choices.ids()) {
      if (std::ranges::count(names.subspan(program.weights.offset(choice), program.outcome_count(choice)), name) == 0)
        continue;
      result[choice] = error;
      known = true;
    }
    if (!known || name.empty())
      throw Error(Failure::input, "UnknownNetwork",
                  formatted("{} is neither a network nor a choice of this question", name));
  }
  return result;
}

/// The answers and their gradients with respect to every weight; the last gradient is that of log P(evidence).
struct Derivatives {
  Derivatives(const tasks::Problem& problem, Budget& budget) : answers(problem.goal.queries.size()) {
    const ground::Program& program = problem.worlds.program;
    const circuit::Circuit circuit = compile::build_circuit(program, problem.goal, budget);
    budget.enter("differentiating");
    const std::size_t directions = answers.size() + 1;
    budget.reserve(3 * directions * circuit.input_count * sizeof(double));
    gradients.resize(directions);
    const std::vector<std::uint32_t> sizes = circuit::choice_sizes(program.weights);
    circuit::Batch batch{
        .rows = 1, .answers = answers, .evidence = {&evidence, 1}, .directions = directions, .choice_sizes = sizes};
    batch.load = [&](std::size_t, circuit::Strided<double> weights) {
      for (std::size_t i = 0; i < circuit.input_count; ++i) weights[i] = program.weights.items()[i];
    };
    batch.seed = [&](std::size_t, std::size_t direction, std::span<double> upstream) {
      upstream[(direction + 1) % directions] = 1;
    };
    batch.store = [&](const circuit::Gradient& found) {
      gradients[found.direction].assign(found.values.begin(), found.values.end());
    };
    circuit::evaluate(circuit, batch, budget);
    if (evidence.is_zero()) throw tasks::impossible_evidence(problem.worlds, budget);
    // A gradient is a difference of two terms of about this size. What rounding leaves of equal terms is no slope.
    for (std::size_t query = 0; query < answers.size(); ++query)
      for (std::size_t input = 0; input < circuit.input_count; ++input)
        if (std::abs(gradients[query][input]) <= 4e-15 * answers[query] * (1 + std::abs(gradients.back()[input])))
          gradients[query][input] = 0;
  }

  std::vector<double> answers;
  Scaled evidence;
  std::vector<std::vector<double>> gradients;
};

class Analysis {
 public:
  Analysis(const tasks::Problem& problem, Budget& budget)
      : problem_(problem), program_(problem.worlds.program), reach_(program_), derivatives_(problem, budget) {}

  /// `before` are the choices that the queries depended on before the interventions.
  [[nodiscard]] Sensitivity start(const ChoiceSet& before, std::vector<std::string> names) const {
    const auto conditions = std::span(problem_.worlds.conditions);
    const std::size_t observed = problem_.question.evidence.size();
    const ChoiceSet after = reach_.from({problem_.worlds.queries, conditions.subspan(observed)});
    const ChoiceSet behind_evidence = reach_.from({conditions.first(observed)}, true);
    const Scaled evidence = std::min(derivatives_.evidence, Scaled(1));
    Sensitivity result{{}, {}, evidence.value(), evidence.log(), (Scaled(1) / evidence).value()};
    for_each_head([&](ground::ChoiceId choice, std::uint32_t input) {
      const bool cut = before[choice] && !after[choice];
      const Influence influence = !cut                      ? Influence::kept
                                  : behind_evidence[choice] ? Influence::evidence_only
                                                            : Influence::removed;
      result.choices.push_back({std::move(names[input]), program_.weights.items()[input], influence});
    });
    return result;
  }

  [[nodiscard]] QuerySensitivity of_query(std::size_t query) const {
    QuerySensitivity result{problem_.worlds.queries[query].name, std::min(derivatives_.answers[query], 1.0)};
    const std::vector<double>& gradient = derivatives_.gradients[query];
    for_each_head([&](ground::ChoiceId choice, std::uint32_t input) {
      const bool is_fact = program_.choices[choice].has_rest && program_.outcome_count(choice) == 2;
      result.gradients.push_back(gradient[input] - (is_fact ? gradient[input + 1] : 0));
    });
    result.ranking.resize(result.gradients.size());
    std::iota(result.ranking.begin(), result.ranking.end(), 0);
    std::ranges::stable_sort(result.ranking, std::greater(),
                             [&](std::uint32_t i) { return std::abs(result.gradients[i]); });
    return result;
  }

  [[nodiscard]] Interval bound(std::size_t query, double answer, const ChoiceErrors& errors) const {
    const auto asked = std::span(problem_.worlds.queries).subspan(query, 1);
    if (std::ranges::count(reach_.from({asked}), true) == 0) return {answer, answer};
    const ChoiceSet relevant = reach_.from({asked, problem_.worlds.conditions}, true);
    std::vector<stats::DoubtfulChoice> doubtful;
    for (const ground::ChoiceId choice : errors.ids()) {
      if (errors[choice] == 0 || !relevant[choice]) continue;
      const auto part = [&](std::span<const double> gradient) {
        return gradient.subspan(program_.weights.offset(choice), program_.outcome_count(choice));
      };
      doubtful.push_back({errors[choice], program_.weights[choice], part(derivatives_.gradients[query]),
                          part(derivatives_.gradients.back())});
    }
    return stats::bound_answer(answer, derivatives_.evidence.value(), doubtful);
  }

 private:
  void for_each_head(auto visit) const {
    for (const ground::ChoiceId id : program_.choices.ids()) {
      if (program_.choices[id].kind == ground::ChoiceKind::setting) continue;
      const std::uint32_t heads = program_.outcome_count(id) - (program_.choices[id].has_rest ? 1 : 0);
      for (std::uint32_t head = 0; head < heads; ++head) visit(id, program_.weights.offset(id) + head);
    }
  }

  const tasks::Problem& problem_;
  const ground::Program& program_;
  ChoiceReach reach_;
  Derivatives derivatives_;
};

}  // namespace

Sensitivity sensitivity(const Program& program, const Question& question,
                        const std::vector<std::pair<std::string, double>>& errors, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    ground::Grounding grounding = tasks::ground_question(call, question);
    tasks::refuse_alternatives(grounding.question, "sensitivity");
    // An outcome of weight 0 has a derivative too.
    for (ground::Choice& choice : grounding.program.choices) choice.varies = true;
    ChoiceSet before = ChoiceReach(grounding.program).from({grounding.question.queries, grounding.question.after});
    const tasks::Problem problem = tasks::pose(std::move(grounding), question.construction, call.budget);
    before.resize(problem.worlds.program.choices.size());
    std::vector<std::string> names = ground::choice_names(problem.worlds.program);
    const ChoiceErrors choice_errors = errors_of_choices(call, problem, names, errors);

    const Analysis analysis(problem, call.budget);
    Sensitivity result = analysis.start(before, std::move(names));
    for (std::size_t query = 0; query < problem.goal.queries.size(); ++query) {
      call.budget.poll();
      QuerySensitivity& found = result.queries.emplace_back(analysis.of_query(query));
      if (!errors.empty()) found.interval = analysis.bound(query, found.probability, choice_errors);
    }
    std::ranges::sort(result.queries, {}, &QuerySensitivity::query);
    return result;
  });
}

}  // namespace propter
