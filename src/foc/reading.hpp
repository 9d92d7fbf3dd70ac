// How a theory is to be read for one question.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "foc/theory.hpp"

namespace propter::foc {

/// What becomes a premise: something that search may assume, and so can blame.
enum class Blame : std::uint8_t {
  nothing,
  outcomes,    ///< what the structure says of symbols that are caused or defined
  everything,  ///< sentences, laws, rules and facts
};

/// An atom, or a function with its value.
struct Fact {
  SymbolId symbol;
  std::vector<Value> row;
};

struct Reading {
  /// The listed elements are initial, and each `New` makes a fresh one.
  bool open_domain = false;
  /// No element is created that would need more than this many created ones, itself included.
  std::size_t creation_depth = 0;
  /// Nor more than this many that need another created one.
  std::size_t max_descendants = ~std::size_t{0};
  /// The rules say all that they can without the constraints, and any choice may pick nothing. See `cut_off_search`.
  bool unconstrained = false;
  /// Choices have their chances, and only constraints speak of the actual world alone.
  bool probabilistic = false;
  /// One model of each shape is enough, so interchangeable elements may be created in a fixed order.
  bool break_symmetry = false;
  /// Every atom that is caused or defined gets a ground atom and rules of its own, however certain.
  bool keep_all = false;
  /// These get them too, even if exogenous or never caused.
  std::vector<Fact> forcible;
  Blame blame = Blame::nothing;

  std::optional<Expression> goal;       ///< one more sentence
  std::optional<Expression> objective;  ///< a number term, which every model gives a value
  std::vector<Expression> formulas;     ///< closed; each gets a literal
};

}  // namespace propter::foc
