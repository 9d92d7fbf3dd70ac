// Interventions `VARIABLE=*`, which ask for one answer per value.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tasks/problem.hpp"

namespace propter::tasks {

/// One combination of values.
struct Alternative {
  std::vector<std::pair<std::string, std::string>> forced;  ///< the names of each variable and its value
  std::vector<ground::AtomId> outcomes;                     ///< of the `setting` choices

  /// Sets the settings' entries in a row that is laid out as `program.weights.items()`.
  template <class Row>
  void select(const ground::Program& program, Row row) const {
    for (const ground::AtomId outcome : outcomes) {
      const ground::ChoiceId setting = program.choice_of(outcome);
      for (std::uint32_t i = 0; i < program.outcome_count(setting); ++i)
        row[program.weights.offset(setting) + i] = i == program.outcome_index(outcome) ? 1 : 0;
    }
  }
};

/// The last variable changes fastest. Without `=*` there is one, which is empty.
[[nodiscard]] std::vector<Alternative> alternatives(const Problem& problem);
/// For the questions that have a single answer. `question` is the command's name.
void refuse_alternatives(const ground::Question& grounded, const char* question);

}  // namespace propter::tasks
