// Which choices share the weights that are to be learnt.
#pragma once

#include <span>
#include <vector>

#include "problog/engine/engine.hpp"

namespace propter::problog {

/// Every `t(...)` clause in the order of the program, also one with no instance. `choices` are by their ground ids.
[[nodiscard]] std::vector<ground::LearntClause> learnt_clauses(Engine& engine, std::span<const ChoiceInstance> choices,
                                                               const Options& options);

}  // namespace propter::problog
