// Answers, laid out as ProbLog prints them.
#pragma once

#include "command.hpp"
#include "propter/prob.hpp"

namespace propter::cli {

/// The number of characters in UTF-8 text.
[[nodiscard]] std::size_t width_of(std::string_view text);
/// `3` becomes `3.0`, as Python prints a float.
[[nodiscard]] std::string with_point(std::string number);
[[nodiscard]] std::string joined(const std::vector<std::string>& items, std::string_view separator);
/// A printed program: as it is, or in JSON under "program".
void write_program(Console& console, std::string_view text);
using AtomTexts = std::vector<std::pair<std::string, std::string>>;
/// A line each: the atom aligned right, a colon, a tab, and the text.
void write_rows(Output& out, const AtomTexts& rows);
/// The same with 8 digits padded to `value_width`, and then the atom's remark if there are any.
void write_table(Output& out, const AtomValues& values, std::size_t value_width = 10,
                 const std::vector<std::string>& remarks = {});

}  // namespace propter::cli
