#include "propter/materialize.hpp"

#include <set>

#include "problog/listing.hpp"
#include "tasks/problem.hpp"
#include "tasks/problog_program.hpp"

namespace propter {

std::string materialize(const Program& program, const Question& question, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::ProblogProgram& source = tasks::ProblogProgram::of(call, "materialize");
    const ground::Grounding grounding = tasks::ground_question(call, question);
    std::vector<problog::NetworkOutput> outputs;
    std::set<std::pair<std::string, CallTerms>> seen;
    for (const ground::NeuralCall& neural : grounding.neural_calls) {
      if (!seen.emplace(neural.network, neural.inputs).second) continue;
      const auto weights =
          grounding.program.weights[neural.choice].first(std::max<std::size_t>(neural.outcomes.size(), 1));
      outputs.push_back({neural.network, neural.inputs, {weights.begin(), weights.end()}});
    }
    return problog::materialize(*source.clauses, call.sources, outputs, call.budget);
  });
}

}  // namespace propter
