// The ground program: all that the front ends and the back ends share.
#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/ids.hpp"
#include "base/source.hpp"

namespace propter::ground {

enum class AtomId : std::uint32_t {};
enum class RuleId : std::uint32_t {};
enum class ChoiceId : std::uint32_t {};
enum class ThresholdId : std::uint32_t {};
enum class ConstraintId : std::uint32_t {};
/// A front end's own handle on a name; `Names` spells it. Auxiliary atoms have `none<Label>`.
enum class Label : std::uint32_t {};

class Literal {
 public:
  constexpr Literal() = default;
  constexpr Literal(AtomId atom, bool positive = true) : code_(raw(atom) * 2 + (positive ? 0 : 1)) {}
  [[nodiscard]] constexpr AtomId atom() const { return AtomId{code_ / 2}; }
  [[nodiscard]] constexpr bool positive() const { return code_ % 2 == 0; }
  [[nodiscard]] constexpr std::uint32_t code() const { return code_; }
  constexpr Literal operator~() const { return {atom(), !positive()}; }
  constexpr auto operator<=>(const Literal&) const = default;

 private:
  std::uint32_t code_ = 0;
};

/// Every program starts with an atom that has no rule.
inline constexpr Literal never{AtomId{0}};
inline constexpr Literal always = ~never;

enum class AtomKind : std::uint8_t {
  derived,    ///< true if the rules make it so, under the well-founded semantics
  outcome,    ///< true if its choice picks it
  open,       ///< true or false at will: what a search is to find
  threshold,  ///< true if enough of some literals are
};

struct Atom {
  AtomKind kind = AtomKind::derived;
  Label label = none<Label>;
  std::uint32_t owner = 0;  ///< the choice of an outcome, or the threshold of a threshold atom
};

struct Rule {
  AtomId head;
  Span span;
};

enum class ChoiceKind : std::uint8_t {
  weighted,  ///< the text gives the weights
  neural,    ///< a network gives them
  learnt,    ///< `t(p)`: the text gives start values
  decision,  ///< `?::a`
  free,      ///< any outcome is possible, and none has a chance
  setting,   ///< part of the question: each evaluation puts all the weight on one outcome
};

/// Picks exactly one of its outcomes, independently of all other choices.
struct Choice {
  ChoiceKind kind = ChoiceKind::weighted;
  /// The last outcome is "none of the heads". It takes what the others leave, which may be 0.
  bool has_rest = false;
  /// Its weights may be replaced after compilation, so not even an outcome of weight 0 may be pruned.
  bool varies = false;
  /// One of several draws that together make one choice of the user's, so its outcome alone describes no world.
  bool is_step = false;
  Label label = none<Label>;
  Span span;
  AtomId first_outcome{};  ///< set by `add_choice`; the outcomes are consecutive atoms
};

/// A positive weight. Front ends turn negative weights and upper bounds round by negating the literals,
/// so that a threshold is monotone and can stand inside a recursion.
struct Addend {
  Literal literal;
  std::int64_t weight = 1;
};

struct Threshold {
  AtomId atom;
  std::int64_t at_least = 0;
  Span span;
};

/// Spells a front end's labels on demand, since most atoms are never shown.
class Names {
 public:
  virtual ~Names() = default;
  /// `smokes(ann)`
  [[nodiscard]] virtual std::string atom(Label label) const = 0;
  /// `smokes/1`
  [[nodiscard]] virtual std::string predicate(Label label) const = 0;
  /// The head that an outcome of the choice stands for: `smokes(ann)`.
  [[nodiscard]] virtual std::string outcome(Label choice, std::uint32_t index) const = 0;
  /// What tells the choice from others with the same head: `@4[Y=bob]`.
  [[nodiscard]] virtual std::string instance(Label choice) const = 0;
};

/// A world gives each choice an outcome and each open atom a value. That fixes the well-founded model of the
/// rules. The world counts if the model satisfies every constraint.
struct Program {
  IdVector<AtomId, Atom> atoms{Atom{}};
  IdVector<RuleId, Rule> rules;
  FlatLists<RuleId, Literal> bodies;
  IdVector<ChoiceId, Choice> choices;
  /// One per outcome, summing to 1. `weights.items()` is the row of inputs that a circuit reads.
  FlatLists<ChoiceId, double> weights;
  IdVector<ThresholdId, Threshold> thresholds;
  FlatLists<ThresholdId, Addend> addends;
  /// Clauses: at least one literal of each must hold.
  FlatLists<ConstraintId, Literal> constraints;
  IdVector<ConstraintId, Span> constraint_spans;
  std::shared_ptr<const Names> names;

  AtomId add_atom(Label label = none<Label>, AtomKind kind = AtomKind::derived) { return atoms.add({kind, label}); }
  void add_rule(AtomId head, std::span<const Literal> body, Span span = {}) {
    rules.add({head, span});
    bodies.add(body);
  }
  void add_rule(AtomId head, std::initializer_list<Literal> body, Span span = {}) {
    add_rule(head, std::span(body.begin(), body.size()), span);
  }
  void add_constraint(std::span<const Literal> clause, Span span = {}) {
    constraints.add(clause);
    constraint_spans.add(span);
  }
  ChoiceId add_choice(Choice choice, std::span<const double> outcome_weights);
  AtomId add_threshold(std::span<const Addend> terms, std::int64_t at_least, Span span = {});

  [[nodiscard]] std::uint32_t outcome_count(ChoiceId choice) const {
    return static_cast<std::uint32_t>(weights[choice].size());
  }
  [[nodiscard]] AtomId outcome(ChoiceId choice, std::uint32_t index) const {
    return AtomId{raw(choices[choice].first_outcome) + index};
  }
  [[nodiscard]] ChoiceId choice_of(AtomId outcome_atom) const { return ChoiceId{atoms[outcome_atom].owner}; }
  [[nodiscard]] std::uint32_t outcome_index(AtomId outcome_atom) const {
    return raw(outcome_atom) - raw(choices[choice_of(outcome_atom)].first_outcome);
  }
  [[nodiscard]] ThresholdId threshold_of(AtomId atom) const { return ThresholdId{atoms[atom].owner}; }

  /// For messages. An auxiliary atom is named by its number.
  [[nodiscard]] std::string name(AtomId atom) const;
};

}  // namespace propter::ground
