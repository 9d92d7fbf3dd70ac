// What the interventions put in the place of an atom's own causes.
#pragma once

#include <span>
#include <vector>

#include "causal/intervene.hpp"

namespace propter::causal {

/// A forced atom holds if one of `causes` does, or if `guard` and one of its own rules do.
struct Mechanism {
  ground::AtomId atom;
  Span span;
  std::vector<std::vector<ground::Literal>> causes;
  bool keeps_rules = true;
  std::vector<ground::Literal> guard;

  /// Forced to one value, whatever the settings.
  [[nodiscard]] bool always_false() const { return !keeps_rules && causes.empty(); }
  [[nodiscard]] bool always_true() const { return !causes.empty() && causes.front().empty(); }
};

class Mechanisms {
 public:
  /// Adds the `setting` choices of the interventions and of the forcible variables to `result`.
  Mechanisms(Counterfactual& result, const ground::Question& question);

  /// Null for an atom that nothing forces.
  [[nodiscard]] const Mechanism* of(ground::AtomId atom) const {
    return raw(atom) < index_.size() && index_[atom] != none<std::uint32_t> ? &all_[index_[atom]] : nullptr;
  }
  [[nodiscard]] std::span<const Mechanism> all() const { return all_; }

 private:
  Mechanism& mechanism(ground::AtomId atom, Span span);
  void fix(const ground::Program& program, const ground::Variable& variable);
  void switch_by(const ground::Program& program, const ground::Variable& variable, ground::ChoiceId setting);

  std::vector<Mechanism> all_;
  IdVector<ground::AtomId, std::uint32_t> index_;
};

/// A choice among the variable's values and, if it is `optional`, none of them.
ground::ChoiceId add_setting(ground::Program& program, const ground::Variable& variable, bool optional);

}  // namespace propter::causal
