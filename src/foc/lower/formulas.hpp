// Lowers formulas and terms.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "foc/lower/rulebook.hpp"

namespace propter::foc {

/// A query in the making. A term adds what computes its value, so that a term with no value leaves no solution.
struct Draft {
  std::vector<Slot> locals;
  std::vector<Condition> parts;
  bool determined = true;
};

/// What a definition, or the causal theory, reads in place of the shared relations.
struct OwnRelations {
  std::map<SymbolId, RelationId> symbols;
  std::map<TypeId, RelationId> existence;
};

class FormulaLowering {
 public:
  FormulaLowering(Rulebook& book, const Universe& universe, const Reading& reading);

  /// Until the next call.
  void read_with(const OwnRelations* own) { own_ = own; }

  Condition formula(const Expression& expression);
  Term term(const Expression& expression, Draft& draft);
  Slot slot(const Expression& expression, Draft& draft);
  std::vector<Slot> slots(std::span<const Expression> expressions, Draft& draft);
  /// Gives the variables new slots, which range over the elements that exist.
  void bind(std::span<const VariableId> variables, Draft& draft);
  void bind(VariableId variable, Slot slot) { slot_of_[variable] = slot; }
  /// `left op right` as a linear node, with the conditions under which both have a value.
  Condition linear(Op op, const Expression& left, const Expression& right, Draft& draft);
  /// The term's value, as a collection.
  Collection value_of(const Expression& expression, Op op = Op::conditional);

  [[nodiscard]] RelationId relation(SymbolId symbol) const;
  [[nodiscard]] bool is_settled(const Expression& expression) const;

 private:
  /// How many function applications, conditionals and aggregates of a term may vary between models.
  struct Unknowns {
    std::size_t leaves = 0;
    bool aggregate = false;
  };
  void count_unknowns(const Expression& term, Unknowns& unknowns) const;
  [[nodiscard]] bool is_own(SymbolId symbol) const { return own_ != nullptr && own_->symbols.contains(symbol); }
  [[nodiscard]] bool is_total(const Expression& term) const;
  [[nodiscard]] bool is_partial(SymbolId symbol) const;
  /// Whether every value of the argument lies in the type that the symbol takes there.
  [[nodiscard]] bool fits(const Expression& call, std::size_t i) const;
  [[nodiscard]] bool is_real(const Expression& term) const { return theory_.sort(term.type) == Sort::real; }

  Condition close(Draft& draft, Condition last);
  Condition application(const Expression& atom);
  Condition comparison(const Expression& expression);
  Condition flat_comparison(Op op, const Expression& left, const Expression& right);
  Condition has_value(const Expression& term);
  Term graph_value(const Expression& expression, Draft& draft);
  Term arithmetic(const Expression& expression, std::span<const Expression> operands, Draft& draft);
  Term computed(const Expression& expression, std::vector<Collection> collections, Draft& draft);
  Collection aggregate(const Expression& expression, Draft& draft);
  void add_linear(const Expression& expression, const Term& factor, Node& sum, Draft& draft);

  Rulebook& book_;
  Logic& logic_;
  const Universe& universe_;
  const Theory& theory_;
  bool open_domain_;
  IdVector<VariableId, Slot> slot_of_;
  std::map<SymbolId, RelationId> enumerated_;
  const OwnRelations* own_ = nullptr;
};

}  // namespace propter::foc
