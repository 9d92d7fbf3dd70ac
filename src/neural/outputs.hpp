// From what a network returns to probabilities.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "propter/networks.hpp"

namespace propter::neural {

/// How far from 1 a network's row may sum. Single precision misses it by about 1e-7, and printed tables by more.
inline constexpr double row_tolerance = 1e-3;

/// Calibrates `row` and scales it to a sum of 1; or says, after "the outputs", what is wrong with it.
/// A fact's row has one entry.
[[nodiscard]] std::optional<std::string> to_probabilities(std::span<double> row, bool is_fact, const Binding& binding);

/// The help that goes with such a problem.
[[nodiscard]] std::string logits_help(std::string_view network, const Binding& binding);

}  // namespace propter::neural
