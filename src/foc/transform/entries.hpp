// What the passes share: causal entries of the shape `All x [φ]: C`, and new symbols.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "foc/theory.hpp"

namespace propter::foc {

using Context = std::vector<VariableId>;

/// With no variables it is written `C <- φ`, and with no condition either, `C`.
struct CausalEntry {
  Context context;
  Expression relevance;
  Effect effect;

  [[nodiscard]] static CausalEntry of(Effect law);
  [[nodiscard]] Effect law() &&;
};

[[nodiscard]] inline bool opens_entry(const Effect& law) {
  return law.kind == EffectKind::all || law.kind == EffectKind::conditional;
}

[[nodiscard]] Context extended(Context context, std::span<const VariableId> more);
/// Leaves out parts that are `true`, and takes in the parts of conjunctions.
[[nodiscard]] Expression conjoined(std::vector<Expression> parts);
/// With no variables, just the body.
[[nodiscard]] Expression quantified_over(Op quantifier, Context variables, Expression body);

/// Declares predicates under names that the theory does not use.
class NewPredicates {
 public:
  explicit NewPredicates(Theory& theory);

  /// Declares `stem` and the least free number over the variables' types, and applies it to them.
  [[nodiscard]] Expression atom(const std::string& stem, std::span<const VariableId> arguments);
  /// Adds a number only if the name is taken.
  [[nodiscard]] SymbolId declare(const std::string& name, std::vector<TypeId> arguments);

 private:
  Theory& theory_;
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> last_number_;
};

/// The names of the types, the symbols and the elements.
[[nodiscard]] std::set<std::string> names_in_use(const Theory& theory);

}  // namespace propter::foc
