// Reads the elements of a type.
#pragma once

#include "base/budget.hpp"
#include "foc/read/lexicon.hpp"
#include "foc/read/outline.hpp"

namespace propter::foc {

/// A type may be listed again, as a printed model does: with the same elements, and any that were created.
void read_listing(TypeId type, const Interpretation& listing, Lexicon& lexicon, Budget& budget);

}  // namespace propter::foc
