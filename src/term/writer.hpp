// Terms as text, spelt as ProbLog spells them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "term/operators.hpp"
#include "term/store.hpp"

namespace propter::term {

struct Style {
  std::span<const Term> values;  ///< of the variables; `none<Term>` or a missing entry for an unbound one
  Term names = nil;              ///< a list of the variables' names; the others are X2, X3, ...
  bool exact = false;            ///< floats with all their digits, not 15
  bool brief = false;            ///< cut long text short, for a message
  unsigned priority = 1200;      ///< operators that bind more loosely get brackets
};

/// The text reads back as the same term.
[[nodiscard]] std::string to_text(const Store& store, const Operators& operators, Term term, const Style& style = {});
[[nodiscard]] std::vector<std::string> item_texts(const Store& store, const Operators& operators, Term list,
                                                  const Style& style = {});

}  // namespace propter::term
