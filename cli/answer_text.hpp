// Answers, laid out as ProbLog prints them.
#pragma once

#include "output.hpp"
#include "propter/prob.hpp"

namespace propter::cli {

/// The number of characters in UTF-8 text.
[[nodiscard]] std::size_t width_of(std::string_view text);
/// A line each: the atom aligned right, a colon, a tab, and 8 digits padded to `value_width`.
void write_table(Output& out, const AtomValues& values, std::size_t value_width = 10);

}  // namespace propter::cli
