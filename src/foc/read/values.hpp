// Reads the values that stand in tables and questions: numbers, elements and constructed terms.
#pragma once

#include <cstddef>
#include <string>

#include "foc/read/lexer.hpp"
#include "foc/read/lexicon.hpp"

namespace propter::foc {

/// With its sign. Its type is Int or Real.
[[nodiscard]] Element read_number(Lexer& lexer, Reals& reals);
/// Throws unless the value is in the type.
[[nodiscard]] Value read_value(Lexer& lexer, const Lexicon& lexicon, TypeId type);
/// `ann`, `'New York'` or `rgb(t,u)`, as `Type::elements` spells it.
[[nodiscard]] std::string read_element_spelling(Lexer& lexer, std::size_t depth = 0);

/// Throws once `depth` is past `max_nesting`.
void check_nesting(std::size_t depth, Span span);

}  // namespace propter::foc
