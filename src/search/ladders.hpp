// Sums of a few numbers, each spelt as a ladder of literals "at least v".
//
// As a plain sum, `start(a) + 3 =< start(b)` propagates next to nothing, since the solver does not know that each rung
// implies those below it. As one clause per rung, it moves the bounds as a scheduler would.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/translate.hpp"

namespace propter::search {

class Ladders {
 public:
  Ladders(const ground::Program& program, const FlatLists<ground::AtomId, ground::RuleId>& rules_of,
          const Translation& names, Solver& solver)
      : program_(program), rules_of_(rules_of), names_(names), solver_(solver) {}

  /// States that `name` holds exactly when the sum reaches the bound, if it is such a sum. Returns whether it is.
  bool state(Lit name, std::span<const ground::Addend> addends, std::int64_t bound);

 private:
  /// Each rung implies the one before it.
  using Ladder = std::vector<ground::Addend>;

  [[nodiscard]] bool derives(ground::Literal body, ground::Literal head) const;
  [[nodiscard]] bool implies(ground::Literal one, ground::Literal other) const;
  [[nodiscard]] std::vector<Ladder> split(std::span<const ground::Addend> addends) const;
  void rule_out_passed_values(const Ladder& ladder);
  void require(std::span<const Ladder> ladders, std::int64_t bound);

  const ground::Program& program_;
  const FlatLists<ground::AtomId, ground::RuleId>& rules_of_;
  const Translation& names_;
  Solver& solver_;
  IdVector<ground::AtomId, bool> visited_;
  std::vector<std::int64_t> heights_;  // of the last ladder's rungs
  std::vector<Lit> clause_;
};

}  // namespace propter::search
