// Whole clauses as text.
#pragma once

#include <string>

#include "problog/terms.hpp"
#include "term/writer.hpp"

namespace propter::problog {

/// Without the brackets that a conjunction has as a term.
[[nodiscard]] std::string body_text(const Store& store, const Operators& operators, Term body, Style style);
/// A fact, rule or directive, with its period.
[[nodiscard]] std::string clause_text(const Store& store, const Operators& operators, Term clause, const Style& style);

}  // namespace propter::problog
