// The most probable world, and the most probable values of the queries.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "propter/program.hpp"

namespace propter {

/// Ground atoms with a truth value each, sorted by the atom's text.
using Assignment = std::vector<std::pair<std::string, bool>>;

struct Likeliest {
  Assignment assignment;
  double probability = 1;  ///< it may underflow to 0; its logarithm does not
  double log_probability = 0;
};

/// The most probable outcomes of all the choices that the queries or the evidence reach. The assignment has the
/// queries' values in that world, after the interventions; with no query, it has the choices. The probability is that
/// of the world, not divided by that of the evidence.
[[nodiscard]] Likeliest mpe(const Program& program, const Question& question = {}, const Limits& limits = {});

/// Marginal MAP: the most probable values of the queries together, after the interventions, with everything else
/// summed out. The probability is theirs, given the evidence.
[[nodiscard]] Likeliest map(const Program& program, const Question& question = {}, const Limits& limits = {});

}  // namespace propter
