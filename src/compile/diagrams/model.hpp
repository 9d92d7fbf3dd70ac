// The well-founded model of a problem in all its worlds at once, as decision diagrams over the choices.
#pragma once

#include <deque>
#include <vector>

#include "base/components.hpp"
#include "compile/diagrams/diagrams.hpp"
#include "compile/prepare/problem.hpp"
#include "ground/dependencies.hpp"

namespace propter::compile {

/// No order of the choices suits every program.
enum class ChoiceOrder { causes_first, effects_first, breadth_first };

/// Handles cycles of every kind, by iterating to the fixpoint.
class SymbolicModel {
 public:
  /// Covers the atoms that `roots` depend on.
  SymbolicModel(const ground::Program& program, std::span<const ground::AtomId> roots, ChoiceOrder order,
                Budget& budget);

  /// May be called again after `Diagrams::Paused`.
  void build();

  /// The worlds in which the literal is true.
  [[nodiscard]] Diagram holds(ground::Literal literal) const { return value(literal, lower); }
  [[nodiscard]] bool two_valued(ground::AtomId atom) const { return bounds_[atom][lower] == bounds_[atom][upper]; }
  /// An atom on a cycle through negation that is undefined somewhere, and that `atom` is or depends on.
  [[nodiscard]] ground::AtomId undefined_origin(ground::AtomId atom) const;

  [[nodiscard]] ground::ChoiceId choice_at(std::uint32_t level) const { return choices_[level]; }
  [[nodiscard]] Diagrams& diagrams() { return diagrams_; }

 private:
  /// True for certain, and true or undefined.
  enum Bound : std::uint8_t { lower, upper };

  [[nodiscard]] Diagram value(ground::Literal literal, Bound bound) const {
    return literal.positive() ? bounds_[literal.atom()][bound] : ~bounds_[literal.atom()][1 - bound];
  }
  [[nodiscard]] std::vector<ground::ChoiceId> order_choices(std::span<const ground::AtomId> roots,
                                                            ChoiceOrder order) const;
  [[nodiscard]] std::vector<std::uint32_t> sizes() const;
  void build_component(std::span<const ground::AtomId> members);
  void start_round(std::span<const ground::AtomId> members);
  void run_round();
  Diagram apply_rules(ground::AtomId atom);

  const ground::Program& program_;
  FlatLists<ground::AtomId, ground::RuleId> rules_;
  ground::AtomGraph graph_;
  ground::AtomGraph users_;
  ground::AtomSet needed_;
  Components<ground::AtomId> components_;
  std::vector<ground::ChoiceId> choices_;
  IdVector<ground::ChoiceId, std::uint32_t> levels_;
  Diagrams diagrams_;
  IdVector<ground::AtomId, std::array<Diagram, 2>> bounds_;

  // Where the work stands, so that it can pause anywhere.
  std::uint32_t component_ = 0;
  std::uint32_t round_ = 0;  // even rounds find the upper bounds, odd rounds the lower
  bool round_started_ = false;
  bool round_changed_ = false;
  std::deque<ground::AtomId> pending_;
  ground::AtomSet queued_;
  std::vector<Diagram> alternatives_;  // of the atom in hand: first one per rule, then merged pairwise
  std::size_t rules_done_ = 0;
  std::size_t merged_ = 0;
  std::vector<Diagram> factors_;
};

}  // namespace propter::compile
