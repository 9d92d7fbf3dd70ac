#include "propter/materialize.hpp"

#include <set>

#include "base/format.hpp"
#include "neural/neural.hpp"
#include "problog/listing.hpp"
#include "tasks/problem.hpp"
#include "tasks/problog_program.hpp"

namespace propter {
namespace {

/// For a program that is asked nothing.
std::vector<ground::NeuralCall> every_known_call(const problog::Program& program, const Networks& networks) {
  std::vector<ground::NeuralCall> calls;
  for (const problog::NetworkUse& use : problog::list_networks(program)) {
    if (use.kind == problog::NetworkUse::Kind::embedding) continue;
    const std::vector<CallTerms> known = neural::known_calls(networks, use.network, use.input_count);
    if (known.empty())
      throw Diagnostic("NetworkError", formatted("nothing says which inputs to run the network {} on", use.network),
                       use.span, "ask a query with -q, or bind the network with --outputs, or --network and --input");
    for (const CallTerms& terms : known) calls.push_back({{}, use.network, terms, use.outcomes});
  }
  return calls;
}

}  // namespace

std::string materialize(const Program& program, const Question& question, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const problog::Program& clauses = *tasks::ProblogProgram::of(call, "materialize").clauses;
    const ground::Grounding grounding = tasks::ground_structure(call, question);
    const std::vector<ground::NeuralCall> calls =
        grounding.question.queries.empty() ? every_known_call(clauses, question.networks) : grounding.neural_calls;
    const auto chances = neural::run_networks(calls, {}, question.networks, call.budget);
    std::vector<problog::NetworkOutput> outputs;
    std::set<std::pair<std::string, CallTerms>> seen;
    for (const std::uint32_t index : chances.ids()) {
      const ground::NeuralCall& asked = calls[index];
      if (!seen.emplace(asked.network, asked.inputs).second) continue;
      const auto heads = chances[index].first(std::max<std::size_t>(asked.outcomes.size(), 1));
      outputs.push_back({asked.network, asked.inputs, {heads.begin(), heads.end()}});
    }
    return problog::materialize(clauses, call.sources, outputs, call.budget);
  });
}

}  // namespace propter
