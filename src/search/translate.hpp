// From a ground program to clauses and sums: its completion, with constants folded and equivalent atoms merged.
#pragma once

#include "ground/program.hpp"
#include "search/solver/solver.hpp"

namespace propter::search {

struct Translation {
  IdVector<ground::AtomId, Lit> of_atom;
  IdVector<ground::RuleId, Lit> of_body;
  /// The completion alone is exact unless a cycle is left. These say what kinds of literal such cycles have.
  bool cycle_has_positive_literal = false;
  bool cycle_has_negation = false;

  Lit operator()(ground::Literal literal) const {
    return literal.positive() ? of_atom[literal.atom()] : ~of_atom[literal.atom()];
  }
};

/// The solver must be new.
[[nodiscard]] Translation translate(const ground::Program& program,
                                    const FlatLists<ground::AtomId, ground::RuleId>& rules_of, Solver& solver,
                                    Budget& budget);

/// The terms, negated, and the bound that they reach exactly when the given ones fall short of `bound`.
[[nodiscard]] std::pair<std::vector<WeightedLit>, std::int64_t> opposite_sum(std::vector<WeightedLit> terms,
                                                                             std::int64_t bound);

}  // namespace propter::search
