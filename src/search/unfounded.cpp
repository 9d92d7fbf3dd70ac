#include "search/unfounded.hpp"

#include <algorithm>

namespace propter::search {

using ground::AtomId;
using ground::AtomKind;
using ground::Literal;
using ground::RuleId;

UnfoundedSets::UnfoundedSets(const ground::Program& program, const FlatLists<AtomId, RuleId>& rules_of,
                             const Translation& translation, Solver& solver)
    : program_(program),
      rules_of_(rules_of),
      translation_(translation),
      solver_(solver),
      sources_(program, rules_of),
      in_set_(program.atoms.size(), false) {
  weakened_by_ = FlatLists<Lit, AtomId>::grouped(2 * solver.variables(), [&](auto emit) {
    for (const AtomId atom : sources_.loop_atoms()) {
      for (const RuleId rule : rules_of[atom]) emit(~translation.of_body[rule], atom);
      if (program.atoms[atom].kind != AtomKind::threshold) continue;
      emit(~translation(atom), atom);
      for (const ground::Addend& addend : program.addends[program.threshold_of(atom)])
        emit(~translation(addend.literal), atom);
    }
  });
}

bool UnfoundedSets::propagate() {
  while (true) {
    // One set at a time: the clauses then make most of the others false, and with shorter reasons.
    for (; falsified_ < unsupported_.size(); ++falsified_)
      if (!is_false(unsupported_[falsified_].atom)) return falsify_set_around(unsupported_[falsified_].atom);

    for (const Lit lit : solver_.trail().subspan(trail_seen_))
      if (raw(lit) < weakened_by_.size())
        for (const AtomId atom : weakened_by_[lit]) sources_.doubt(atom);
    trail_seen_ = solver_.trail().size();
    if (!sources_.has_doubts()) return true;
    for (const AtomId atom : sources_.repair(*this)) unsupported_.push_back({atom, solver_.level()});
  }
}

void UnfoundedSets::on_backtrack() {
  trail_seen_ = std::min(trail_seen_, solver_.trail().size());
  for (; !unsupported_.empty() && unsupported_.back().level > solver_.level(); unsupported_.pop_back())
    sources_.doubt(unsupported_.back().atom);
  falsified_ = std::min(falsified_, unsupported_.size());
}

bool UnfoundedSets::falsify_set_around(AtomId atom) {
  gather_set(atom);
  gather_reason();
  implied_.clear();
  for (const AtomId member : set_) {
    implied_.push_back(~translation_(member));
    in_set_[member] = false;
  }
  return solver_.imply(implied_, reason_);
}

/// A small unfounded set with `first` in it: each rule that is not blocked brings in just one unsupported atom.
void UnfoundedSets::gather_set(AtomId first) {
  set_.clear();
  const auto include = [&](AtomId atom) {
    if (!in_set_[atom]) set_.push_back(atom);
    in_set_[atom] = true;
  };
  include(first);
  for (std::size_t next = 0; next < set_.size(); ++next) {
    const AtomId atom = set_[next];
    const auto lacks_support = [&](Literal literal) {
      return sources_.in_same_loop(atom, literal) && !sources_.supported(literal.atom()) && !proved(literal.atom());
    };
    for (const RuleId rule : rules_of_[atom]) {
      const auto body = program_.bodies[rule];
      if (blocked(rule) || std::ranges::any_of(body, [&](Literal literal) { return in_set(literal); })) continue;
      include(std::ranges::find_if(body, lacks_support)->atom());
    }
    if (program_.atoms[atom].kind == AtomKind::threshold)
      for (const ground::Addend& addend : program_.addends[program_.threshold_of(atom)])
        if (!is_false(addend.literal) && lacks_support(addend.literal)) include(addend.literal.atom());
  }
}

/// The support from outside the set, all of which is false.
void UnfoundedSets::gather_reason() {
  reason_.clear();
  for (const AtomId atom : set_) {
    for (const RuleId rule : rules_of_[atom])
      if (std::ranges::none_of(program_.bodies[rule], [&](Literal literal) { return in_set(literal); }))
        reason_.push_back(translation_.of_body[rule]);
    if (program_.atoms[atom].kind == AtomKind::threshold)
      for (const ground::Addend& addend : program_.addends[program_.threshold_of(atom)])
        if (is_false(addend.literal)) reason_.push_back(translation_(addend.literal));
  }
}

}  // namespace propter::search
