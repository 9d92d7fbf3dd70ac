// Many counterfactuals that differ only in the one literal that is forced.
#pragma once

#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/scaled.hpp"
#include "ground/program.hpp"

namespace propter::tasks {

/// For each literal of `forced`: P(evidence and ~outcome, and outcome had that literal alone been forced).
///
/// Each literal gets a switch, and one circuit has them all. With every switch off the probability is 0, and it is
/// linear in each, so one backward pass gives all the answers. If that circuit is too wide, groups share one each.
[[nodiscard]] std::vector<Scaled> chances_of_turning(const ground::Program& program,
                                                     std::span<const ground::Literal> evidence, ground::Literal outcome,
                                                     std::span<const ground::Literal> forced, Budget& budget);

}  // namespace propter::tasks
