// Turns the instances of `Or`, `Select` and `New` into choices, rules and the constraints that make them succeed.
#pragma once

#include <cstddef>
#include <vector>

#include "foc/instantiate/instances.hpp"

namespace propter::foc {

class Choices {
 public:
  /// Where a recursive component starts in the program.
  struct Start {
    ground::AtomId atom;
    std::size_t rule;
    std::size_t threshold;
  };

  explicit Choices(Grounder& grounder);

  /// In a recursion the picks have their atoms already, and get their rules in `close_cycle`.
  void ground(ChooserId id, bool cyclic);
  void close_cycle(const Start& start);
  /// On a fixed domain, once the recursion that holds the type's existence is grounded.
  void close_existence(RelationId existence);
  /// On a fixed domain: no element is created twice.
  void limit_creation();

 private:
  void ground_by_chance(Instance& instance, bool cyclic);
  void choose_freely(Instance& instance, bool cyclic);
  void require_success(const Instance& instance, bool may_idle);
  void require_a_pick(const Instance& instance);
  void require_candidate(const Instance& instance, std::span<const Literal> clause);
  /// Whether a pick's rule has all its conditions, even those that success implies.
  [[nodiscard]] bool spells_out() const { return grounder_.reading.keep_all || grounder_.reading.unconstrained; }
  [[nodiscard]] Span span_of(const Instance& instance) const {
    return grounder_.book.choosers[instance.chooser].effect->span;
  }

  Grounder& grounder_;
  ground::Program& program_;
  std::vector<Instance> pending_;
  std::vector<double> even_weights_;
  IdVector<TypeId, std::vector<std::vector<Literal>>> creators_;  // by element
  IdVector<TypeId, std::vector<Literal>> creations_;              // that each instance is relevant
};

}  // namespace propter::foc
