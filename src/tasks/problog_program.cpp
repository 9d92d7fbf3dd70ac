#include "tasks/problog_program.hpp"

#include <algorithm>

#include "problog/listing.hpp"
#include "tasks/problem.hpp"

namespace propter::tasks {

const ProblogProgram& ProblogProgram::of(const Call& call, const char* question) {
  call.require(Language::problog, question);
  return static_cast<const ProblogProgram&>(call.program);
}

problog::Environment ProblogProgram::environment(Budget& budget) const {
  const auto infer = [&budget](const ground::Grounding& grounding) {
    const Problem problem = pose(grounding, Construction::single_world, budget);
    const std::vector<Scaled> weights = weigh(problem, budget);
    budget.enter("grounding");
    return conditional_probabilities(weights);
  };
  return {options.arguments, options.library_paths, options.on_write, options.on_debug, infer};
}

ground::Grounding ProblogProgram::ground(const Sources& with_request, const ground::Request& request,
                                         const Scope& scope, Budget& budget) const {
  const problog::Options reading{.file_queries = scope.file_queries,
                                 .file_conditions = scope.file_conditions,
                                 .learning = scope.learning,
                                 .decisions = scope.decisions};
  return problog::ground(clauses, with_request, request, reading, environment(budget), budget);
}

std::vector<std::string> ProblogProgram::networks() const {
  std::vector<std::string> names;
  for (const problog::NetworkUse& use : problog::list_networks(*clauses))
    if (!std::ranges::contains(names, use.network)) names.push_back(use.network);
  return names;
}

std::shared_ptr<Program::Data> load_problog(Sources& sources, std::span<const Span> texts, const LoadOptions& options,
                                            Budget& budget) {
  auto program = std::make_shared<ProblogProgram>(options);
  program->texts.assign(texts.begin(), texts.end());
  program->clauses = problog::load(sources, texts, program->environment(budget), budget);
  return program;
}

}  // namespace propter::tasks
