// Creation, said with ordinary symbols: an element exists if it is initial, or once it has been caused to be created.
#pragma once

#include <map>
#include <vector>

#include "foc/transform/entries.hpp"

namespace propter::foc {

class Existence {
 public:
  /// Declares the two predicates of each type that some `New` creates, and notes which elements the theory names.
  Existence(Theory& theory, NewPredicates& predicates);

  /// That all these variables exist.
  [[nodiscard]] Expression of(std::span<const VariableId> variables) const;
  /// Each quantifier and aggregate then ranges over what exists.
  [[nodiscard]] Expression restricted(Expression formula) const;
  [[nodiscard]] Expression created(VariableId variable) const;

  /// `creates` says that the instance `context` of a `New` is the one to create its last argument.
  void note_creator(Context context, Expression creates);
  /// Each element has one creator or is initial, and does come to exist.
  void add_sentences();

 private:
  struct Creator {
    Context context;
    Expression creates;
  };
  struct GrowingType {
    SymbolId initial, created;
    VariableId variable;
    std::set<Value> named;
    std::vector<Creator> creators;
  };

  void add_sentences(TypeId type, GrowingType& growing);

  Theory& theory_;
  std::map<TypeId, GrowingType> growing_;
};

/// How many values of the variables satisfy the formula. With no variables, 1 or 0.
[[nodiscard]] Expression number_of(Context variables, Expression formula);
[[nodiscard]] Expression compared_to_one(Expression number, Op comparison);

}  // namespace propter::foc
