#include "tasks/alternatives.hpp"

#include "base/format.hpp"

namespace propter::tasks {

std::vector<Alternative> alternatives(const Problem& problem) {
  constexpr std::size_t most = 1'000'000;
  std::vector<Alternative> all(1);
  for (std::size_t i = 0; i < problem.question.interventions.size(); ++i) {
    const ground::Variable& variable = problem.question.interventions[i];
    const ground::ChoiceId setting = problem.worlds.interventions[i];
    if (setting == none<ground::ChoiceId>) continue;
    if (all.size() * variable.values.size() > most)
      throw Diagnostic("InputTooLarge", "the interventions with =* ask for more than a million answers", variable.span);
    std::vector<Alternative> longer;
    for (const Alternative& start : all)
      for (std::uint32_t value = 0; value < variable.values.size(); ++value) {
        Alternative& next = longer.emplace_back(start);
        next.forced.emplace_back(variable.name, variable.values[value].name);
        next.outcomes.push_back(problem.worlds.program.outcome(setting, value));
      }
    all = std::move(longer);
  }
  return all;
}

void refuse_alternatives(const ground::Question& grounded, const char* question) {
  for (const ground::Variable& variable : grounded.interventions)
    if (variable.swept) {
      Diagnostic refusal("UsageError", formatted("{} needs one value for {}", question, variable.name), variable.span,
                         formatted("write {}={}, for example", variable.name, variable.values.front().name));
      refusal.failure = Failure::usage;
      throw refusal;
    }
}

}  // namespace propter::tasks
