#include "compile/compile.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/format.hpp"
#include "compile/prepare/closure.hpp"
#include "compile/prepare/thresholds.hpp"
#include "compile/race.hpp"

namespace propter::compile {
namespace {

std::vector<NodeId> input_nodes(const ground::Program& program, bool recording) {
  std::vector<NodeId> nodes;
  nodes.reserve(program.weights.items().size());
  for (const ground::ChoiceId id : program.choices.ids()) {
    const ground::Choice& choice = program.choices[id];
    const bool fixed = !recording || (!choice.varies && choice.kind == ground::ChoiceKind::weighted);
    for (const double weight : program.weights[id])
      nodes.push_back(fixed && weight == 0 ? circuit::zero
                                           : circuit::Circuit::input(static_cast<std::uint32_t>(nodes.size())));
  }
  return nodes;
}

void explain_width(Error& error, const ground::Program& program, std::span<const ground::Label> widest) {
  constexpr std::size_t most_shown = 4;
  std::map<std::string, std::size_t> counts;
  for (const ground::Label label : widest)
    if (program.names && label != none<ground::Label>) ++counts[program.names->predicate(label)];
  std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater<>(), [](const auto& entry) { return entry.second; });
  std::string shown;
  for (const auto& [predicate, count] : std::span(ranked).first(std::min(ranked.size(), most_shown)))
    shown += formatted("{}{} of {}", shown.empty() ? ": " : ", ", count, predicate);
  if (!widest.empty())
    error.notes.push_back(
        {formatted("the narrowest order found must track {} atoms at once{}", widest.size(), shown), {}});
  error.help = "for an estimate with 95% intervals, add --samples 100000";
}

/// Empty if it would take more than `most`.
std::vector<NodeId> solve(const ground::Program& program, const Goal& goal, Terms& terms, Budget& budget, Method method,
                          Work most = unknown_work) {
  budget.enter("compiling");
  Workspace workspace{terms, budget};
  try {
    std::optional<ground::Program> lowered;
    if (!program.thresholds.empty()) {
      std::vector<ground::AtomId> roots;
      for (const auto* literals : {&goal.conditions, &goal.queries})
        for (const ground::Literal literal : *literals) roots.push_back(literal.atom());
      lowered = without_thresholds(program, std::move(roots), budget);
    }
    const std::vector<NodeId> inputs = input_nodes(program, terms.records());
    const auto simplified = [&] {
      return simplify({lowered ? *lowered : program, inputs, goal.conditions, goal.queries}, terms, budget);
    };
    Problem problem = simplified();
    if (auto linear = with_linear_closures(lowered ? *lowered : program, problem.nonlinear, budget)) {
      lowered = std::move(linear);
      problem = simplified();
    }
    budget.count("rules compiled", static_cast<double>(problem.program.rules.size()));
    const std::unique_ptr<Solver> race = make_race(std::move(problem), method, workspace);
    while (!race->advance(most - race->spent))
      if (race->spent + race->next_step() >= most) return {};
    return std::move(race->answers);
  } catch (Error& error) {
    if (error.kind == "Timeout" || error.kind == "MemoryLimit") explain_width(error, program, workspace.widest);
    throw;
  }
}

}  // namespace

circuit::Circuit build_circuit(const ground::Program& program, const Goal& goal, Budget& budget, Method method) {
  Terms terms = Terms::recording(program.weights.items().size());
  circuit::Circuit circuit = terms.extract(solve(program, goal, terms, budget, method));
  budget.count("circuit products", static_cast<double>(circuit.sums.items().size()));
  return circuit;
}

std::optional<circuit::Circuit> try_circuit(const ground::Program& program, const Goal& goal, double work,
                                            Budget& budget) {
  Terms terms = Terms::recording(program.weights.items().size());
  const std::vector<NodeId> outputs = solve(program, goal, terms, budget, Method::automatic, work);
  if (outputs.empty()) return std::nullopt;
  return terms.extract(outputs);
}

std::vector<Scaled> weigh(const ground::Program& program, const Goal& goal, Budget& budget, Method method) {
  Terms terms = Terms::evaluating(program.weights.items());
  std::vector<Scaled> values;
  for (const NodeId node : solve(program, goal, terms, budget, method)) values.push_back(terms.value(node));
  return values;
}

}  // namespace propter::compile
