// The steps that all probabilistic questions share, in either language: ground, intervene, set the goal.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/scaled.hpp"
#include "causal/intervene.hpp"
#include "compile/compile.hpp"
#include "tasks/call.hpp"

namespace propter::tasks {

[[nodiscard]] ground::Request request_of(Call& call, const Question& question, const Scope& scope = {});
/// Neural choices are left with even weights.
[[nodiscard]] ground::Grounding ground_structure(Call& call, const Question& question, const Scope& scope = {});
/// Neural choices get their networks' outputs.
[[nodiscard]] ground::Grounding ground_question(Call& call, const Question& question, const Scope& scope = {});

/// A question in the form that the back ends take.
struct Problem {
  causal::Counterfactual worlds;
  compile::Goal goal;         ///< the literals of `worlds.conditions` and `worlds.queries`
  ground::Question question;  ///< as grounded: the variables and values behind the settings
  std::vector<ground::NeuralCall> neural_calls;
};

[[nodiscard]] Problem pose(ground::Grounding grounding, Construction construction, Budget& budget);
[[nodiscard]] Problem pose(Call& call, const Question& question, const Scope& scope = {});

/// For a command with a single answer: refuses `=*`, and turns the program's constraints into conditions.
[[nodiscard]] Problem pose_single(Call& call, const Question& question, const char* name, const Scope& scope = {});

/// P(conditions), then P(query and conditions) for each query, under the program's own weights.
/// Throws if the conditions are impossible.
[[nodiscard]] std::vector<Scaled> weigh(const Problem& problem, Budget& budget);
/// The answers, from such weights.
[[nodiscard]] std::vector<double> conditional_probabilities(std::span<const Scaled> weights);

/// For conditions that have probability 0 under the program's own weights: names a minimal set of them that conflict.
[[nodiscard]] Diagnostic impossible_evidence(const causal::Counterfactual& worlds, Budget& budget);

/// For a query that is neither true nor false in a world that has been found.
[[nodiscard]] Diagnostic undefined_query(const ground::NamedLiteral& query);

}  // namespace propter::tasks
