// Orders the parts of a clause into a join: from the guards, with equalities solved, never over a needless product.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "foc/instantiate/clauses.hpp"

namespace propter::foc {

enum class StepKind : std::uint8_t {
  lookup,    ///< an atom whose arguments are all bound
  test,      ///< any other part whose slots are all bound
  assign,    ///< `slot` is `term`
  scan,      ///< the rows of an atom that fit its bound arguments
  range,     ///< `slot` takes each value of its domain within the bounds
  generate,  ///< `slot` takes each value that a `value` or `candidate` node offers
};

struct Step {
  struct Column {
    std::uint32_t index;
    Slot slot;
    bool repeats = false;            ///< an earlier column binds the slot
    const Domain* within = nullptr;  ///< if the column holds values that the slot may not take
  };
  struct Bound {
    Op op;  ///< `slot op term`
    Term term;
  };

  StepKind kind;
  Condition part = Logic::truth;
  bool recursive = false;
  bool cached = false;  ///< the part does not read all that is bound, so it is met again
  bool delta = false;   ///< a scan of only the newest rows

  Relation* relation = nullptr;
  Relation::Index* index = nullptr;  ///< none for a scan of all rows
  std::vector<Slot> key;
  std::vector<Column> columns;

  Slot slot = none<Slot>;
  const Domain* domain = nullptr;
  Term term;
  std::vector<Bound> bounds;
};

using Plan = std::vector<Step>;

/// `delta` is the part to start from, for semi-naive evaluation. Throws if an infinite type would have to be listed.
[[nodiscard]] Plan plan_join(const Clause& clause, std::optional<std::size_t> delta, Expansion& expansion,
                             const Knowledge& knowledge);

}  // namespace propter::foc
