// The values of variables, with unification and undo.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "term/store.hpp"

namespace propter::term {

/// A stack of frames. Variable numbers count from the start of the top frame, which alone can be read or grow, so
/// a clause's terms are used as they are stored and a frame can be saved by copying it.
class Bindings {
 public:
  struct Mark {
    std::uint32_t base, size, trail;
  };

  Bindings(Store& store, Budget& budget) : store_(store), budget_(budget) {}

  void open_frame(std::uint32_t variables) {
    base_ = static_cast<std::uint32_t>(slots_.size());
    slots_.resize(base_ + variables, none<Term>);
  }
  void open_frame(std::span<const Term> saved) {
    base_ = static_cast<std::uint32_t>(slots_.size());
    slots_.append_range(saved);
  }
  /// Each variable's value, or `none<Term>`.
  [[nodiscard]] std::span<const Term> frame() const { return std::span(slots_).subspan(base_); }

  [[nodiscard]] Mark mark() const {
    return {base_, static_cast<std::uint32_t>(slots_.size()), static_cast<std::uint32_t>(trail_.size())};
  }
  void undo(Mark mark) {
    for (; trail_.size() > mark.trail; trail_.pop_back()) slots_[trail_.back()] = none<Term>;
    slots_.erase(slots_.begin() + mark.size, slots_.end());
    base_ = mark.base;
  }

  /// Follows bound variables, at the top of the term only.
  [[nodiscard]] Term look(Term term) const {
    while (is_variable(term) && slots_[base_ + payload(term)] != none<Term>) term = slots_[base_ + payload(term)];
    return term;
  }
  void bind(Term unbound, Term value) {
    trail_.push_back(base_ + payload(unbound));
    slots_[base_ + payload(unbound)] = value;
  }
  /// May leave bindings behind when it fails. Throws `OccursCheck` rather than make a cyclic term.
  bool unify(Term one, Term other) {
    one = look(one);
    if (!is_ground(other)) return unify_deeply(one, other);
    if (is_variable(one)) {
      bind(one, other);
      return true;
    }
    return is_ground(one) ? one == other : unify_deeply(one, other);
  }
  [[nodiscard]] bool unifiable(Term one, Term other);

  Term fresh_variable() {
    slots_.push_back(none<Term>);
    return variable(static_cast<std::uint32_t>(slots_.size()) - base_ - 1);
  }
  /// The term with all bindings put in.
  Term resolve(Term term);
  /// The same with its variables numbered from 0, so that variants are equal. `variables` gets the originals.
  Term canonical(Term term, std::vector<Term>& variables);
  Term canonical(Term term) { return canonical(term, unused_); }
  /// Brings a term from outside the frame into it, with new variables.
  Term import(Term term);
  /// The term with `offset` added to the numbers of its variables.
  Term shift(Term term, std::uint32_t offset);

 private:
  bool unify_deeply(Term one, Term other);
  void check_occurs(Term unbound, Term value);

  Store& store_;
  Budget& budget_;
  std::vector<Term> slots_;
  std::vector<std::uint32_t> trail_;
  std::uint32_t base_ = 0;
  std::vector<std::pair<Term, Term>> pairs_;
  std::vector<Term> pending_, renamed_, unused_;
};

}  // namespace propter::term
