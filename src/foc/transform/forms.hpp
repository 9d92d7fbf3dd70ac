// The normal forms of "Inference in the FO(C) Modelling Language" (Bogaerts, Vennekens, Denecker and Van den Bussche).
// Each pass keeps the models on the theory's own vocabulary. The results are for printing: their binders may share
// variables, which the grounder does not expect.
#pragma once

#include <functional>

#include "base/budget.hpp"
#include "foc/theory.hpp"

namespace propter::foc {

struct Classification {
  bool creation_free = true;
  bool deterministic = true;
  bool nesting_normal_form = true;
  bool definition_form = true;
};

[[nodiscard]] Classification classify(const Theory& theory);

/// Replaces the smallest compound effect whose span `is_wanted` by a new atom, which then causes that effect.
/// Returns false if no span is wanted.
[[nodiscard]] bool unnest(Theory& theory, const std::function<bool(Span)>& is_wanted);

/// NestNF: each entry is `All x [φ]: C`, where the parts of C are atoms.
void to_nesting_normal_form(Theory& theory, Budget& budget);

/// DefF: each entry is `All x [φ]: atom`. The choices become open symbols, bound by sentences. For a fixed domain.
void to_definition_form(Theory& theory, Budget& budget);

/// FO(ID): the entries of DefF become the rules of one definition.
void to_inductive_definition(Theory& theory, Budget& budget);

}  // namespace propter::foc
