#include "foc/instantiate/choices.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/components.hpp"
#include "base/format.hpp"

namespace propter::foc {
namespace {

/// The cycles among the atoms of one recursive component, were each pick to depend on all that it could.
class GroundCycles {
 public:
  GroundCycles(const Expansion& expansion, const Choices::Start& start, std::span<const Instance> instances)
      : first_(raw(start.atom)) {
    const ground::Program& program = expansion.program;
    const auto for_each_edge = [&](const auto& visit) {
      const auto edge = [&](ground::AtomId from, Literal to) {
        if (raw(to.atom()) >= first_) visit(raw(from) - first_, raw(to.atom()) - first_, to.positive());
      };
      for (const ground::RuleId rule : IdRange<ground::RuleId>(start.rule, program.rules.size()))
        for (const Literal part : program.bodies[rule]) edge(program.rules[rule].head, part);
      for (const ground::ThresholdId id : IdRange<ground::ThresholdId>(start.threshold, program.thresholds.size()))
        for (const ground::Addend& addend : program.addends[id]) edge(program.thresholds[id].atom, addend.literal);
      for (const Instance& instance : instances)
        for (const Instance::Candidate& candidate : instance.candidates) {
          if (candidate.pick == no_row) continue;
          const ground::AtomId pick =
              expansion.relations[expansion.book.choosers[instance.chooser].pick].literals[candidate.pick].atom();
          edge(pick, instance.relevant);
          for (const Literal condition : instance.conditions(candidate)) edge(pick, condition);
        }
    };
    components_ = find_components(FlatLists<std::uint32_t, std::uint32_t>::grouped(
        program.atoms.size() - first_,
        [&](const auto& emit) { for_each_edge([&](std::uint32_t from, std::uint32_t to, bool) { emit(from, to); }); }));
    negative_.assign(components_.members.size(), false);
    for_each_edge([&](std::uint32_t from, std::uint32_t to, bool positive) {
      if (!positive && components_.of[from] == components_.of[to]) negative_[components_.of[from]] = true;
    });
  }

  [[nodiscard]] bool share_a_cycle(Literal pick, Literal other) const {
    return raw(other.atom()) >= first_ && component(pick) == component(other);
  }
  [[nodiscard]] bool through_negation(Literal pick) const { return negative_[component(pick)]; }

 private:
  [[nodiscard]] ComponentId component(Literal literal) const { return components_.of[raw(literal.atom()) - first_]; }

  std::uint32_t first_;
  Components<std::uint32_t> components_;
  IdVector<ComponentId, bool> negative_;
};

}  // namespace

Choices::Choices(Grounder& grounder)
    : grounder_(grounder),
      program_(grounder.expansion.program),
      creators_(grounder.theory.types.size()),
      creations_(creators_.size()) {
  for (const TypeId type : grounder.theory.types.ids())
    if (grounder.book.existence[type] != none<RelationId> && !grounder.reading.open_domain)
      creators_[type].resize(grounder.theory.types[type].domain.size());
}

void Choices::ground(ChooserId id, bool cyclic) {
  const Chooser& chooser = grounder_.book.choosers[id];
  const Relation& contexts = grounder_.expansion.relations[chooser.context];
  Relation& picks = grounder_.expansion.relations[chooser.pick];
  Instance instance{id};
  for (Row row = 0; row < contexts.size(); ++row) {
    grounder_.budget.poll();
    instance.relevant = contexts.literals[row];
    if (instance.relevant == never) continue;
    for (std::size_t i = 0; i < chooser.outer.size(); ++i)
      grounder_.evaluator.values[chooser.outer[i]] = contexts.cells(row)[i];
    gather_candidates(grounder_, instance, cyclic);
    if (instance.candidates.empty() && chooser.effect->kind == EffectKind::create && grounder_.reading.open_domain) {
      grounder_.expansion.cut_off.push_back(instance.relevant);
      grounder_.expansion.cut_off_at = span_of(instance);
      if (!grounder_.reading.probabilistic) grounder_.gates.require({~instance.relevant}, span_of(instance));
    } else if (instance.candidates.empty()) {
      require_candidate(instance, std::vector{~instance.relevant});
    } else if (grounder_.reading.probabilistic) {
      ground_by_chance(instance, cyclic);
    } else if (choose_freely(instance, cyclic); cyclic) {
      pending_.push_back(instance);
    } else {
      require_success(instance, true);
      for (const Instance::Candidate& candidate : instance.candidates) {
        if (candidate.pick == no_row) continue;
        picks.literals[candidate.pick] =
            !spells_out()
                ? candidate.chosen
                : grounder_.gates.all_of(
                      {instance.relevant, grounder_.gates.all_of(instance.conditions(candidate)), candidate.chosen});
      }
    }
  }
}

void Choices::require_candidate(const Instance& instance, std::span<const Literal> clause) {
  const Chooser& chooser = grounder_.book.choosers[instance.chooser];
  const bool creates = chooser.effect->kind == EffectKind::create;
  grounder_.demand(clause, span_of(instance), [&] {
    return (creates ? "this New has no element left to create" : "no element qualifies for this Select") +
           grounder_.describe(chooser.outer);
  });
}

/// Constraints hold in the actual world alone, so here the rules must say everything.
void Choices::ground_by_chance(Instance& instance, bool cyclic) {
  const Chooser& chooser = grounder_.book.choosers[instance.chooser];
  Relation& picks = grounder_.expansion.relations[chooser.pick];
  draw_by_chance(grounder_, instance);
  std::vector<Literal> success{~instance.relevant};
  for (const Instance::Candidate& candidate : instance.candidates) {
    const Literal qualifies =
        candidate.raced != never ? candidate.raced : grounder_.gates.all_of(instance.conditions(candidate));
    success.push_back(qualifies);
    const Literal picked =
        grounder_.gates.all_of({instance.relevant, candidate.raced != never ? always : qualifies, candidate.chosen});
    if (cyclic)
      program_.add_rule(picks.literals[candidate.pick].atom(), std::span(&picked, picked == always ? 0 : 1),
                        span_of(instance));
    if (!cyclic) picks.literals[candidate.pick] = picked;
  }
  require_candidate(instance, success);
}

void Choices::choose_freely(Instance& instance, bool cyclic) {
  const Chooser& chooser = grounder_.book.choosers[instance.chooser];
  const std::size_t count = instance.candidates.size();
  const bool has_rest = instance.relevant != always || grounder_.reading.unconstrained;
  if (count == 1 && (!cyclic || !has_rest)) {
    instance.candidates[0].chosen = instance.relevant;
    instance.idle = ~instance.relevant;
  } else {
    const std::size_t outcomes = count + (has_rest ? 1 : 0);
    even_weights_.assign(outcomes, 1 / static_cast<double>(outcomes));
    const ground::ChoiceId choice = program_.add_choice(
        {.kind = ground::ChoiceKind::free, .has_rest = has_rest, .span = span_of(instance)}, even_weights_);
    for (std::uint32_t i = 0; i < count; ++i) instance.candidates[i].chosen = program_.outcome(choice, i);
    instance.idle = has_rest ? Literal(program_.outcome(choice, count)) : never;
  }
  if (chooser.effect->kind != EffectKind::create || grounder_.reading.open_domain) return;
  creations_[chooser.types[0]].push_back(instance.relevant);
  for (const Instance::Candidate& candidate : instance.candidates)
    creators_[chooser.types[0]][grounder_.expansion.relations[chooser.pick].tuple(candidate.pick).back()].push_back(
        candidate.chosen);
}

/// An instance that is not relevant idles, except where its pick could decide whether the fixpoint is two-valued.
void Choices::require_success(const Instance& instance, bool may_idle) {
  const Span span = span_of(instance);
  Gates& gates = grounder_.gates;
  if (instance.idle != ~instance.relevant) {
    gates.require({~instance.relevant, ~instance.idle}, span);
    if (may_idle) gates.require({instance.relevant, instance.idle}, span);
  }
  for (const Instance::Candidate& candidate : instance.candidates)
    for (const Literal condition : instance.conditions(candidate))
      gates.require({~candidate.chosen, condition, may_idle ? never : ~instance.relevant}, span);
  if (!may_idle) require_a_pick(instance);
}

/// The pick is one of the elements that exist in the end. To idle stands for picking one that is no candidate.
void Choices::require_a_pick(const Instance& instance) {
  const Chooser& chooser = grounder_.book.choosers[instance.chooser];
  const Universe& universe = grounder_.expansion.universe;
  const Relation& picks = grounder_.expansion.relations[chooser.pick];
  const std::vector<const Domain*> domains = universe.domains(chooser.types);
  const Span span = span_of(instance);
  if (std::ranges::none_of(chooser.types, [&](TypeId type) { return universe.has_room(type); }) ||
      std::isinf(count_tuples(domains))) {
    if (count_tuples(domains) <= static_cast<double>(instance.candidates.size()))
      grounder_.gates.require({~instance.idle}, span);
    return;
  }
  Relation candidates(domains);
  std::vector<Literal> existing;
  for (const Instance::Candidate& candidate : instance.candidates) {
    const std::span<const Value> tuple = picks.tuple(candidate.pick).last(domains.size());
    candidates.append(tuple, always);
    existing.push_back(grounder_.all_exist(chooser.types, tuple));
    grounder_.gates.require({~candidate.chosen, existing.back()}, span);
  }
  std::vector<Literal> excuses{~instance.idle, ~grounder_.gates.any_of(existing)};
  for_each_tuple(domains, [&](std::span<const Value> tuple) {
    grounder_.budget.poll();
    if (candidates.find(tuple) == no_row) excuses.push_back(grounder_.all_exist(chooser.types, tuple));
    return excuses.back() != always;
  });
  grounder_.gates.require(excuses, span);
}

/// Success makes a chosen candidate's conditions true, so its rule needs only those that lie on a cycle with it.
void Choices::close_cycle(const Start& start) {
  if (pending_.empty()) return;
  const GroundCycles cycles(grounder_.expansion, start, pending_);
  std::vector<Literal> body;
  for (const Instance& instance : pending_) {
    grounder_.budget.poll();
    const Chooser& chooser = grounder_.book.choosers[instance.chooser];
    const std::vector<Literal>& picks = grounder_.expansion.relations[chooser.pick].literals;
    // A New that is not relevant must not denote, or its element would be neither initial nor created.
    const bool may_idle = chooser.effect->kind == EffectKind::create ||
                          std::ranges::none_of(instance.candidates, [&](const Instance::Candidate& one) {
                            return one.pick != no_row && cycles.share_a_cycle(picks[one.pick], instance.relevant) &&
                                   cycles.through_negation(picks[one.pick]);
                          });
    require_success(instance, may_idle);
    for (const Instance::Candidate& candidate : instance.candidates) {
      if (candidate.pick == no_row) continue;
      const Literal pick = picks[candidate.pick];
      body.assign(instance.conditions(candidate).begin(), instance.conditions(candidate).end());
      if (instance.relevant != always) body.push_back(instance.relevant);
      if (may_idle && !spells_out())
        std::erase_if(body, [&](Literal part) { return !cycles.share_a_cycle(pick, part); });
      if (candidate.chosen != always) body.push_back(candidate.chosen);
      program_.add_rule(pick.atom(), body, span_of(instance));
    }
  }
  pending_.clear();
}

void Choices::close_existence(RelationId existence) {
  const TypeId type = grounder_.book.relations[existence].existing;
  const Span span = grounder_.theory.types[type].span;
  std::vector<Literal>& literals = grounder_.expansion.relations[existence].literals;
  for (std::size_t element = 0; element < literals.size(); ++element) {
    if (literals[element] == always) continue;
    const Literal initial = ~grounder_.gates.any_of(creators_[type][element]);
    if (initial != never)
      program_.add_rule(literals[element].atom(), std::span(&initial, initial == always ? 0 : 1), span);
    grounder_.gates.require({std::exchange(literals[element], always)}, span);
  }
}

void Choices::limit_creation() {
  Gates& gates = grounder_.gates;
  for (const TypeId type : creators_.ids()) {
    const Type& listed = grounder_.theory.types[type];
    const auto too_few = [&] { return formatted("{} has too few elements for all that New must create", listed.name); };
    const bool is_a_value =
        std::ranges::any_of(grounder_.theory.symbols, [&](const Symbol& symbol) { return symbol.result == type; });
    std::int64_t available = 0;
    for (const std::vector<Literal>& creators : creators_[type]) {
      grounder_.demand({gates.at_most(creators, 1)}, listed.span, too_few);
      if (is_a_value) grounder_.is_created[type].push_back(gates.any_of(creators));
      available += creators.empty() ? 0 : 1;
    }
    // This follows from the above, but search would take exponential time to see it.
    grounder_.demand({gates.at_most(creations_[type], available)}, listed.span, too_few);
  }
}

}  // namespace propter::foc
