// A whole theory as text that reads back to the same meaning.
#pragma once

#include <string>

#include "base/budget.hpp"
#include "foc/theory.hpp"

namespace propter::foc {

/// One vocabulary, the theory `T` and the structure `S`.
[[nodiscard]] std::string theory_text(const Theory& theory, Budget& budget);

}  // namespace propter::foc
