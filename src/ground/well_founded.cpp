#include "ground/well_founded.hpp"

#include <algorithm>
#include <optional>

#include "ground/dependencies.hpp"
#include "ground/sources.hpp"

namespace propter::ground {

/// Counts down each rule's unknown literals and each atom's unblocked rules. Where that stalls, unfounded atoms
/// become false and it goes on.
class WellFounded::Evaluator {
 public:
  explicit Evaluator(const Program& program)
      : program_(program),
        rules_of_(rules_by_head(program)),
        in_bodies_(decltype(in_bodies_)::grouped(2 * program.atoms.size(),
                                                 [&](auto emit) {
                                                   for (const RuleId rule : program.rules.ids())
                                                     for (const Literal literal : program.bodies[rule])
                                                       emit(literal.code(), {rule, program.rules[rule].head});
                                                 })),
        in_sums_(decltype(in_sums_)::grouped(program.thresholds.empty() ? 0 : 2 * program.atoms.size(),
                                             [&](auto emit) {
                                               for (const ThresholdId threshold : program.thresholds.ids())
                                                 for (const Addend& addend : program.addends[threshold])
                                                   emit(addend.literal.code(), {threshold, addend.weight});
                                             })),
        unknown_literals_(program.rules.size()),
        unblocked_rules_(program.atoms.size()),
        sums_(program.thresholds.size()) {}

  const WellFoundedModel& evaluate(const World& world, Budget& budget) {
    start(world);
    propagate(budget);
    if (model_.two_valued()) return model_;

    if (!sources_) sources_.emplace(program_, rules_of_);
    sources_->reset();
    watching_sources_ = true;
    while (sources_->has_doubts()) {
      for (const AtomId atom : sources_->repair(*this)) derive({atom, false});
      propagate(budget);
    }
    name_what_keeps_atoms_undefined();
    return model_;
  }

  [[nodiscard]] bool blocked(RuleId rule) const { return unknown_literals_[rule] == none<std::uint32_t>; }
  [[nodiscard]] bool is_false(Literal literal) const { return model_.value(literal) == Truth::no; }
  [[nodiscard]] bool proved(AtomId atom) const { return model_.truth[atom] == Truth::yes; }

 private:
  struct BodyUse {
    RuleId rule;
    AtomId head;
  };
  struct SumUse {
    ThresholdId threshold;
    std::int64_t weight;
  };
  struct Bounds {
    std::int64_t lower = 0, upper = 0;
  };

  void start(const World& world) {
    model_.truth.assign(program_.atoms.size(), Truth::undefined);
    model_.cause.assign(program_.atoms.size(), none<RuleId>);
    model_.order.clear();
    propagated_ = 0;
    watching_sources_ = false;
    for (const AtomId atom : program_.atoms.ids()) {
      const AtomKind kind = program_.atoms[atom].kind;
      if (kind == AtomKind::derived) {
        unblocked_rules_[atom] = static_cast<std::uint32_t>(rules_of_[atom].size());
        if (unblocked_rules_[atom] == 0) derive({atom, false});
      } else if (kind != AtomKind::threshold) {
        if (const Truth given = world(atom); given != Truth::undefined) derive({atom, given == Truth::yes});
      }
    }
    for (const RuleId rule : program_.rules.ids()) {
      unknown_literals_[rule] = static_cast<std::uint32_t>(program_.bodies[rule].size());
      if (unknown_literals_[rule] == 0) derive(program_.rules[rule].head, rule);
    }
    for (const ThresholdId threshold : program_.thresholds.ids()) {
      sums_[threshold] = {};
      for (const Addend& addend : program_.addends[threshold]) sums_[threshold].upper += addend.weight;
      compare(threshold);
    }
  }

  void derive(Literal literal, RuleId cause = none<RuleId>) {
    Truth& truth = model_.truth[literal.atom()];
    if (truth != Truth::undefined) return;
    truth = literal.positive() ? Truth::yes : Truth::no;
    model_.cause[literal.atom()] = cause;
    model_.order.push_back(literal);
  }

  void compare(ThresholdId id) {
    const Threshold& threshold = program_.thresholds[id];
    if (sums_[id].lower >= threshold.at_least) derive(threshold.atom);
    if (sums_[id].upper < threshold.at_least) derive({threshold.atom, false});
  }

  void doubt(AtomId atom) {
    if (watching_sources_ && sources_->in_loop(atom)) sources_->doubt(atom);
  }

  void propagate(Budget& budget) {
    while (propagated_ < model_.order.size()) {
      budget.poll();
      const Literal literal = model_.order[propagated_++];
      for (const auto [rule, head] : in_bodies_[literal.code()])
        if (!blocked(rule) && --unknown_literals_[rule] == 0) derive(head, rule);
      for (const auto [rule, head] : in_bodies_[(~literal).code()]) {
        if (blocked(rule)) continue;
        unknown_literals_[rule] = none<std::uint32_t>;
        if (--unblocked_rules_[head] == 0) derive({head, false});
        doubt(head);
      }
      if (in_sums_.empty()) continue;
      for (const auto [threshold, weight] : in_sums_[literal.code()]) {
        sums_[threshold].lower += weight;
        compare(threshold);
      }
      for (const auto [threshold, weight] : in_sums_[(~literal).code()]) {
        sums_[threshold].upper -= weight;
        compare(threshold);
        doubt(program_.thresholds[threshold].atom);
      }
    }
  }

  void name_what_keeps_atoms_undefined() {
    for (const AtomId atom : program_.atoms.ids()) {
      if (model_.truth[atom] != Truth::undefined || program_.atoms[atom].kind != AtomKind::derived) continue;
      model_.cause[atom] = sources_->in_loop(atom)
                               ? sources_->source(atom)
                               : *std::ranges::find_if(rules_of_[atom], [&](RuleId rule) { return !blocked(rule); });
    }
  }

  const Program& program_;
  FlatLists<AtomId, RuleId> rules_of_;
  FlatLists<std::uint32_t, BodyUse> in_bodies_;  // by literal code
  FlatLists<std::uint32_t, SumUse> in_sums_;
  std::optional<Sources> sources_;  // most programs never need them

  WellFoundedModel model_;
  std::size_t propagated_ = 0;
  bool watching_sources_ = false;
  IdVector<RuleId, std::uint32_t> unknown_literals_;
  IdVector<AtomId, std::uint32_t> unblocked_rules_;
  IdVector<ThresholdId, Bounds> sums_;
};

WellFounded::WellFounded(const Program& program) : evaluator_(std::make_unique<Evaluator>(program)) {}
WellFounded::~WellFounded() = default;

const WellFoundedModel& WellFounded::evaluate(const World& world, Budget& budget) {
  return evaluator_->evaluate(world, budget);
}

WellFoundedModel well_founded_model(const Program& program, const World& world, Budget& budget) {
  return WellFounded(program).evaluate(world, budget);
}

}  // namespace propter::ground
