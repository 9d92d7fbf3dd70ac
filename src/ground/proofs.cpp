// A decision tree over the outcomes. Each leaf at which the goal holds is a proof.
#include "ground/proofs.hpp"

#include <algorithm>

#include "ground/dependencies.hpp"
#include "ground/well_founded.hpp"

namespace propter::ground {
namespace {

class ProofTree {
 public:
  ProofTree(const Program& program, Literal goal, Budget& budget)
      : program_(program), goal_(goal), budget_(budget), rules_(rules_by_head(program)), evaluator_(program) {}

  Proofs search(std::size_t most) {
    Proofs result;
    do {
      if (!descend()) continue;
      if (result.proofs.size() == most) {
        result.complete = false;
        break;
      }
      result.proofs.push_back(proof());
    } while (backtrack());
    return result;
  }

 private:
  struct Step {
    Literal outcome;
    bool is_second = false;
  };

  /// Extends the path to a leaf, and says whether the goal holds there.
  bool descend() {
    while (true) {
      budget_.poll();
      settle_outcomes();
      const WellFoundedModel& model = evaluator_.evaluate([&](AtomId outcome) { return truth_[outcome]; }, budget_);
      if (model.value(goal_) != Truth::undefined) return model.holds(goal_);
      const Literal next = helpful_outcome(model);
      if (next == never) return false;
      path_.push_back({next});
    }
  }

  bool backtrack() {
    while (!path_.empty() && path_.back().is_second) path_.pop_back();
    if (!path_.empty()) path_.back() = {~path_.back().outcome, true};
    return !path_.empty();
  }

  /// An outcome is true once it is the only possible one of its choice.
  void settle_outcomes() {
    truth_.assign(program_.atoms.size(), Truth::undefined);
    for (const Step& step : path_) truth_[step.outcome.atom()] = step.outcome.positive() ? Truth::yes : Truth::no;
    for (const ChoiceId choice : program_.choices.ids()) {
      const std::span<Truth> outcomes = outcomes_of(choice);
      const bool picked = std::ranges::count(outcomes, Truth::yes) > 0;
      for (std::size_t i = 0; i < outcomes.size(); ++i)
        if (outcomes[i] == Truth::undefined && (picked || program_.weights[choice][i] == 0)) outcomes[i] = Truth::no;
      if (std::ranges::count(outcomes, Truth::undefined) == 1)
        std::ranges::replace(outcomes, Truth::undefined, Truth::yes);
    }
  }

  std::span<Truth> outcomes_of(ChoiceId choice) {
    return {&truth_[program_.outcome(choice, 0)], program_.outcome_count(choice)};
  }

  /// The leftmost open outcome in rules that may still fire, with the sign that helps the goal; or `never`.
  Literal helpful_outcome(const WellFoundedModel& model) {
    AtomSet seen(program_.atoms.size());
    std::vector<Literal> pending{goal_};
    while (!pending.empty()) {
      const Literal above = pending.back();
      pending.pop_back();
      if (seen[above.atom()] || model.value(above) != Truth::undefined) continue;
      seen[above.atom()] = true;
      if (program_.atoms[above.atom()].kind == AtomKind::outcome) return as_head(above);
      const auto first_new = static_cast<std::ptrdiff_t>(pending.size());
      for (const RuleId rule : rules_[above.atom()]) {
        const std::span<const Literal> body = program_.bodies[rule];
        if (std::ranges::any_of(body, [&](Literal literal) { return model.holds(~literal); })) continue;
        for (const Literal literal : body) pending.push_back(above.positive() ? literal : ~literal);
      }
      std::reverse(pending.begin() + first_new, pending.end());
    }
    return never;
  }

  /// A rest outcome has no name, so the tree asks about an open head instead.
  Literal as_head(Literal outcome) {
    const ChoiceId choice = program_.choice_of(outcome.atom());
    const std::span<Truth> outcomes = outcomes_of(choice);
    if (!program_.choices[choice].has_rest || program_.outcome_index(outcome.atom()) + 1 < outcomes.size())
      return outcome;
    const auto head = static_cast<std::uint32_t>(std::ranges::find(outcomes, Truth::undefined) - outcomes.begin());
    return {program_.outcome(choice, head), !outcome.positive()};
  }

  Proof proof() {
    Proof result{.probability = Scaled(1)};
    IdVector<ChoiceId, bool> picked(program_.choices.size());
    for (const Step& step : path_)
      if (step.outcome.positive()) picked[program_.choice_of(step.outcome.atom())] = true;
    IdVector<ChoiceId, bool> counted(program_.choices.size());
    for (const Step& step : path_) {
      const ChoiceId choice = program_.choice_of(step.outcome.atom());
      if (step.outcome.positive() || !picked[choice]) result.outcomes.push_back(step.outcome);
      if (counted[choice]) continue;
      counted[choice] = true;
      double mass = 0;
      for (std::uint32_t i = 0; i < program_.outcome_count(choice); ++i)
        if (outcomes_of(choice)[i] != Truth::no) mass += program_.weights[choice][i];
      result.probability *= Scaled(mass);
    }
    return result;
  }

  const Program& program_;
  Literal goal_;
  Budget& budget_;
  FlatLists<AtomId, RuleId> rules_;
  WellFounded evaluator_;
  std::vector<Step> path_;
  IdVector<AtomId, Truth> truth_;  // of the outcomes, on this path
};

}  // namespace

Proofs disjoint_proofs(const Program& program, Literal goal, std::size_t most, Budget& budget) {
  return ProofTree(program, goal, budget).search(most);
}

}  // namespace propter::ground
