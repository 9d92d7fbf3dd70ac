// Parses what a theory block holds: sentences, definitions and causal blocks.
#pragma once

#include "base/budget.hpp"
#include "foc/read/lexer.hpp"
#include "foc/read/lexicon.hpp"

namespace propter::foc {

/// Reads one, checks its types, and adds it to the lexicon's theory.
void read_statement(Lexer lexer, Lexicon& lexicon, Budget& budget);

}  // namespace propter::foc
