// Interventions: from a program and a counterfactual question to one program and a plain conditional question.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "ground/program.hpp"
#include "ground/question.hpp"

namespace propter::causal {

enum class Method : std::uint8_t {
  single_world,  ///< DeepSWIP's surgery; an atom is copied only if it needs two values
  twin,          ///< every derived atom is copied
};

/// The world in which an atom has its value.
enum class World : std::uint8_t { both, actual, intervened };

struct Origin {
  ground::AtomId atom;  ///< in the program before the interventions; `none` for the machinery of a setting
  World world = World::both;
  bool forced = false;
};

/// The answer to query `i` is P(queries[i] | conditions and the program's constraints).
struct Counterfactual {
  /// Atoms and choices keep their ids, so weights line up; copies and `setting` choices come after them.
  /// An atom that the question does not need may have lost its rules.
  ground::Program program;
  IdVector<ground::AtomId, Origin> origins;

  std::vector<ground::NamedLiteral> queries;
  /// The evidence, then the `after` conditions, then one for each observable variable.
  std::vector<ground::NamedLiteral> conditions;

  /// The `setting` choice of each variable of the question: outcome `i` stands for `values[i]`.
  /// An intervention without `=*` has `none`; the others start with all weight on their first value.
  std::vector<ground::ChoiceId> interventions;
  /// These have one more outcome, on which they start: not observed, or not forced. A forcible variable that is set
  /// overrides the interventions, and the forcible variables before it.
  std::vector<ground::ChoiceId> observable;
  std::vector<ground::ChoiceId> forcible;
};

/// Linear time. Throws a diagnostic if two interventions force an atom both ways.
[[nodiscard]] Counterfactual intervene(ground::Program program, const ground::Question& question, Method method,
                                       Budget& budget);

/// The program with each of the literals made observable. The outcomes of its setting say that it holds, that it
/// does not, and nothing.
[[nodiscard]] Counterfactual make_observable(ground::Program program, std::span<const ground::Literal> literals,
                                             Budget& budget);

}  // namespace propter::causal
