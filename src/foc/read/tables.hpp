// Reads what a structure says of a symbol, and keeps all that is said of it consistent.
#pragma once

#include "base/budget.hpp"
#include "foc/read/lexicon.hpp"
#include "foc/read/outline.hpp"

namespace propter::foc {

[[nodiscard]] Table read_table(SymbolId symbol, const Interpretation& interpretation, const Lexicon& lexicon,
                               Budget& budget);

/// Sorts the table and merges it into the symbol's. Throws where two values disagree, or a function that is given in
/// full lacks one.
void give(Theory& theory, SymbolId symbol, Table table);

}  // namespace propter::foc
