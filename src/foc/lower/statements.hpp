// Lowers laws, definitions and sentences to rules, choosers and denials.
#pragma once

#include <span>
#include <vector>

#include "foc/lower/formulas.hpp"

namespace propter::foc {

/// Whether the weight is a Real function that nothing gives or defines, which a network then stands for.
[[nodiscard]] bool is_network(const Theory& theory, const Expression& weight);

class StatementLowering {
 public:
  StatementLowering(Rulebook& book, const Universe& universe, FormulaLowering& formulas)
      : book_(book), logic_(book.logic), universe_(universe), theory_(universe.theory()), formulas_(formulas) {}

  /// A statement that may be blamed holds only while its selector does.
  void add_sentence(const Expression& sentence, bool blamed);
  void add_rule(const DefiningRule& rule, bool blamed);
  void add_law(const Effect& law, const OwnRelations& own, bool blamed);

 private:
  Condition selector(PremiseKind kind, Span span);
  void cause(const Expression& head, const Expression* value, Draft body, Span span);
  void free_head(const Expression& head, Condition assumed, Span span);
  void effect(const Effect& effect, const Draft& context, Span law);
  void create(const Effect& effect, std::span<const VariableId> variables, const Draft& context, Span law);
  Draft choose(Chooser chooser, const Draft& context, const Draft& qualification, Span law);
  void weigh(Chooser& chooser);
  void bind_network(Chooser& chooser);
  RelationId add_relation(Role role, std::span<const Slot> columns);

  Rulebook& book_;
  Logic& logic_;
  const Universe& universe_;
  const Theory& theory_;
  FormulaLowering& formulas_;
  const OwnRelations* causal_ = nullptr;
};

}  // namespace propter::foc
