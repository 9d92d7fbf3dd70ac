// The standard order of terms: variables, numbers, strings, atoms, compounds.
#pragma once

#include <compare>
#include <vector>

#include "term/store.hpp"

namespace propter::term {

[[nodiscard]] std::strong_ordering compare(const Store& store, Term one, Term other);
/// Sorts and drops repeats.
void sort_unique(const Store& store, std::vector<Term>& terms);

}  // namespace propter::term
