// Unfounded sets by source pointers: each atom of a positive loop remembers the rule that supports it without
// going round the loop, and looks for another only when that one fails.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include "base/components.hpp"
#include "ground/program.hpp"

namespace propter::ground {

/// What is known so far. A `proved` atom is known to be derivable, and so needs no source.
template <class T>
concept PartialValuation = requires(const T& known, RuleId rule, Literal literal, AtomId atom) {
  { known.blocked(rule) } -> std::same_as<bool>;
  { known.is_false(literal) } -> std::same_as<bool>;
  { known.proved(atom) } -> std::same_as<bool>;
};

class Sources {
 public:
  /// Both arguments must outlive this.
  Sources(const Program& program, const FlatLists<AtomId, RuleId>& rules_of);

  [[nodiscard]] std::span<const AtomId> loop_atoms() const { return loop_atoms_; }
  [[nodiscard]] bool in_loop(AtomId atom) const { return loop_[atom] != none<ComponentId>; }
  /// Is `literal` a part of the loop that `head` is in?
  [[nodiscard]] bool in_same_loop(AtomId head, Literal literal) const {
    return literal.positive() && loop_[literal.atom()] == loop_[head];
  }
  [[nodiscard]] bool supported(AtomId atom) const { return state_[atom] == State::supported; }
  /// Of a supported atom. A threshold has no rule.
  [[nodiscard]] RuleId source(AtomId atom) const { return source_[atom]; }

  /// Forgets every source.
  void reset();
  /// Call for an atom of a loop when one of its rules is blocked, when one of its addends becomes false, and when
  /// it stops being false.
  void doubt(AtomId atom) { doubted_.push_back(atom); }
  [[nodiscard]] bool has_doubts() const { return !doubted_.empty(); }

  /// Settles the doubts, and returns the atoms that they leave without a source: the false and the unfounded.
  template <PartialValuation Known>
  std::span<const AtomId> repair(const Known& known) {
    withdraw(known);
    found_.clear();
    for (const AtomId atom : lost_) {
      if (known.is_false(atom))
        state_[atom] = State::unsupported;
      else if (count_missing_support(atom, known))
        found_.push_back(atom);
    }
    spread_support();
    return lost_;
  }

 private:
  enum class State : std::uint8_t { unsupported, seeking, supported };
  /// A place where an atom helps to support another of its loop.
  struct Use {
    AtomId head;
    RuleId rule;
    std::int64_t weight;
  };

  template <class Known>
  void withdraw(const Known& known) {
    lost_.clear();
    const auto lose = [&](AtomId atom) {
      if (known.proved(atom)) return;
      state_[atom] = State::seeking;
      lost_.push_back(atom);
    };
    for (const AtomId atom : doubted_)
      if (supported(atom) ? source_[atom] == none<RuleId> || known.blocked(source_[atom])
                          : state_[atom] == State::unsupported)
        lose(atom);
    doubted_.clear();
    for (std::size_t next = 0; next < lost_.size(); ++next)
      for (const Use& use : uses_[lost_[next]])
        if (supported(use.head) && source_[use.head] == use.rule) lose(use.head);
  }

  /// True if nothing is missing from one of the atom's rules, or from its threshold.
  template <class Known>
  bool count_missing_support(AtomId atom, const Known& known) {
    const auto available = [&](Literal literal) {
      return !in_same_loop(atom, literal) || supported(literal.atom()) || known.proved(literal.atom());
    };
    if (program_.atoms[atom].kind == AtomKind::threshold) {
      const ThresholdId threshold = program_.threshold_of(atom);
      std::int64_t& missing = missing_weight_[threshold] = program_.thresholds[threshold].at_least;
      for (const Addend& addend : program_.addends[threshold])
        if (!known.is_false(addend.literal) && available(addend.literal)) missing -= addend.weight;
      return missing <= 0;
    }
    for (const RuleId rule : rules_of_[atom]) {
      std::uint32_t& missing = missing_atoms_[rule] = known.blocked(rule) ? none<std::uint32_t> : 0;
      if (missing != 0) continue;
      for (const Literal literal : program_.bodies[rule]) missing += available(literal) ? 0 : 1;
      if (missing == 0) {
        source_[atom] = rule;
        return true;
      }
    }
    return false;
  }

  void spread_support();

  const Program& program_;
  const FlatLists<AtomId, RuleId>& rules_of_;
  IdVector<AtomId, ComponentId> loop_;
  std::vector<AtomId> loop_atoms_;
  FlatLists<AtomId, Use> uses_;

  IdVector<AtomId, State> state_;
  IdVector<AtomId, RuleId> source_;
  IdVector<RuleId, std::uint32_t> missing_atoms_;
  IdVector<ThresholdId, std::int64_t> missing_weight_;
  std::vector<AtomId> doubted_, lost_, found_;
};

}  // namespace propter::ground
