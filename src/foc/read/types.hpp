// Infers the types of variables, and gives every expression its type.
#pragma once

#include "foc/theory.hpp"

namespace propter::foc {

void check_formula(Theory& theory, Expression& formula);
void check_number_term(Theory& theory, Expression& term);
void check_types(Theory& theory, DefiningRule& rule);
void check_types(Theory& theory, Effect& law);

}  // namespace propter::foc
