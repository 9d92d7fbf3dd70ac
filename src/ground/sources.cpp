#include "ground/sources.hpp"

#include <algorithm>

#include "ground/dependencies.hpp"

namespace propter::ground {
namespace {

/// Calls `visit(head, rule, atom, weight)` for each positive literal of a body or a threshold.
template <class Visit>
void each_positive_use(const Program& program, Visit visit) {
  for (const RuleId rule : program.rules.ids())
    for (const Literal literal : program.bodies[rule])
      if (literal.positive()) visit(program.rules[rule].head, rule, literal.atom(), 1);
  for (const ThresholdId threshold : program.thresholds.ids())
    for (const Addend& addend : program.addends[threshold])
      if (addend.literal.positive())
        visit(program.thresholds[threshold].atom, none<RuleId>, addend.literal.atom(), addend.weight);
}

}  // namespace

Sources::Sources(const Program& program, const FlatLists<AtomId, RuleId>& rules_of)
    : program_(program),
      rules_of_(rules_of),
      state_(program.atoms.size()),
      source_(program.atoms.size(), none<RuleId>),
      missing_atoms_(program.rules.size()),
      missing_weight_(program.thresholds.size()) {
  const auto positive = AtomGraph::grouped(program.atoms.size(), [&](auto emit) {
    each_positive_use(program, [&](AtomId head, RuleId, AtomId atom, std::int64_t) { emit(head, atom); });
  });
  loop_ = find_components(positive).of;
  uses_ = FlatLists<AtomId, Use>::grouped(program.atoms.size(), [&](auto emit) {
    each_positive_use(program, [&](AtomId head, RuleId rule, AtomId atom, std::int64_t weight) {
      if (loop_[head] == loop_[atom]) emit(atom, {head, rule, weight});
    });
  });
  for (const AtomId atom : program.atoms.ids()) {
    if (uses_[atom].empty())
      loop_[atom] = none<ComponentId>;
    else
      loop_atoms_.push_back(atom);
  }
  reset();
}

void Sources::reset() {
  for (const AtomId atom : loop_atoms_) state_[atom] = State::unsupported;
  doubted_ = loop_atoms_;
}

void Sources::spread_support() {
  for (const AtomId atom : found_) state_[atom] = State::supported;
  for (std::size_t next = 0; next < found_.size(); ++next)
    for (const Use& use : uses_[found_[next]]) {
      if (state_[use.head] != State::seeking) continue;
      const bool complete = use.rule == none<RuleId>
                                ? (missing_weight_[program_.threshold_of(use.head)] -= use.weight) <= 0
                                : --missing_atoms_[use.rule] == 0;
      if (!complete) continue;
      state_[use.head] = State::supported;
      source_[use.head] = use.rule;
      found_.push_back(use.head);
    }
  std::erase_if(lost_, [&](AtomId atom) { return supported(atom); });
  for (const AtomId atom : lost_) state_[atom] = State::unsupported;
}

}  // namespace propter::ground
