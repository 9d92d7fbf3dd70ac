// The distributions that may stand in place of a probability, for sampling.
#pragma once

#include <functional>
#include <span>

#include "problog/terms.hpp"
#include "term/arithmetic.hpp"

namespace propter::problog {

[[nodiscard]] bool is_distribution(const Store& store, Term weight);
/// `bits` gives 64 random bits per call.
[[nodiscard]] Term draw_value(Store& store, Arithmetic& arithmetic, Term distribution,
                              const std::function<std::uint64_t()>& bits);

}  // namespace propter::problog
