#include "propter/symbolic.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "circuit/evaluate.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

IdVector<circuit::NodeId, std::string> node_expressions(const circuit::Circuit& circuit,
                                                        std::span<const double> weights, Budget& budget) {
  constexpr std::size_t most_bytes = 16'000'000;
  IdVector<circuit::NodeId, std::string> texts{"0", "1"};
  for (const double weight : weights) texts.push_back(formatted("{:.15g}", weight));
  std::size_t bytes = 0;
  for (const circuit::SumId sum : circuit.sums.ids()) {
    budget.poll();
    std::string text;
    for (const auto [left, right] : circuit.sums[sum]) {
      bytes += texts[left].size() + texts[right].size();
      if (bytes > most_bytes)
        throw Error(Failure::limit, "InputTooLarge", "the expressions would take more than 16 MB", std::nullopt,
                    "`propter sensitivity` shows how an answer depends on each probability");
      if (!text.empty()) text += " + ";
      text += left == circuit::one    ? texts[right]
              : right == circuit::one ? texts[left]
                                      : texts[left] + "*" + texts[right];
    }
    texts.push_back(text.empty() ? "0" : circuit.sums[sum].size() == 1 ? text : "(" + text + ")");
  }
  return texts;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> symbolic(const Program& program, const Question& question,
                                                          const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::Problem problem = tasks::pose_single(call, question, "a symbolic answer");
    const std::span<const double> weights = problem.worlds.program.weights.items();
    call.budget.enter("compiling");
    const circuit::Circuit circuit = compile::build_circuit(problem.worlds.program, problem.goal, call.budget);
    if (circuit::outputs(circuit, weights).front().is_zero())
      throw tasks::impossible_evidence(problem.worlds, call.budget);

    const auto texts = node_expressions(circuit, weights, call.budget);
    const std::string divisor = circuit.outputs[0] == circuit::one ? "" : " / (" + texts[circuit.outputs[0]] + ")";
    std::vector<std::pair<std::string, std::string>> answers;
    for (std::size_t i = 0; i < problem.worlds.queries.size(); ++i) {
      call.budget.poll();
      answers.emplace_back(problem.worlds.queries[i].name, texts[circuit.outputs[1 + i]] + divisor);
    }
    std::ranges::sort(answers);
    return answers;
  });
}

}  // namespace propter
