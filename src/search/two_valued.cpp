// Take a set U of undefined atoms, and any world whose well-founded model is two-valued. Some atom of U is decided
// first there. It cannot become true if each of its rules has a literal on U, or a false one. It cannot become false
// if it keeps the rule that supports it now, which holds while that rule's literals outside U are true. So one of
// those few literals outside U must change.
#include "search/two_valued.hpp"

#include <algorithm>

#include "base/components.hpp"
#include "ground/dependencies.hpp"

namespace propter::search {
namespace {

class Knots {
 public:
  Knots(const ground::Program& program, const FlatLists<ground::AtomId, ground::RuleId>& rules_of,
        const ground::WellFoundedModel& model)
      : program_(program),
        rules_of_(rules_of),
        model_(model),
        waits_for_(ground::AtomGraph::grouped(program.atoms.size(),
                                              [&](auto emit) {
                                                for (const ground::AtomId atom : program.atoms.ids())
                                                  if (undefined(atom))
                                                    each_awaited(atom,
                                                                 [&](ground::AtomId awaited) { emit(atom, awaited); });
                                              })),
        components_(find_components(waits_for_)) {}

  [[nodiscard]] Clauses clauses() const {
    Clauses result;
    for (const ComponentId component : components_.members.ids()) {
      const auto members = components_.members[component];
      const auto waits_only_inside = [&](ground::AtomId atom) {
        return std::ranges::all_of(waits_for_[atom],
                                   [&](ground::AtomId to) { return components_.of[to] == component; });
      };
      if (!undefined(members[0]) || !std::ranges::all_of(members, waits_only_inside)) continue;
      result.emplace_back();
      for (const ground::AtomId atom : members) add_ways_out(atom, result.back());
    }
    return result;
  }

 private:
  [[nodiscard]] bool undefined(ground::Literal literal) const {
    return model_.value(literal) == ground::Truth::undefined;
  }
  [[nodiscard]] bool is_false(ground::Literal literal) const { return model_.holds(~literal); }
  [[nodiscard]] std::span<const ground::Addend> addends(ground::AtomId atom) const {
    if (program_.atoms[atom].kind != ground::AtomKind::threshold) return {};
    return program_.addends[program_.threshold_of(atom)];
  }

  template <class Visit>
  void each_awaited(ground::AtomId atom, Visit visit) const {
    for (const ground::RuleId rule : rules_of_[atom]) {
      const auto body = program_.bodies[rule];
      if (std::ranges::any_of(body, [&](ground::Literal literal) { return is_false(literal); })) continue;
      for (const ground::Literal literal : body)
        if (undefined(literal)) visit(literal.atom());
    }
    for (const ground::Addend& addend : addends(atom))
      if (undefined(addend.literal)) visit(addend.literal.atom());
  }

  void add_ways_out(ground::AtomId atom, std::vector<ground::Literal>& clause) const {
    const auto inside = [&](ground::Literal literal) { return components_.of[literal.atom()] == components_.of[atom]; };
    for (const ground::RuleId rule : rules_of_[atom]) {
      const auto body = program_.bodies[rule];
      if (rule == model_.cause[atom]) {
        for (const ground::Literal literal : body)
          if (!inside(literal)) clause.push_back(~literal);
      } else if (std::ranges::none_of(body, inside)) {
        clause.push_back(*std::ranges::find_if(body, [&](ground::Literal literal) { return is_false(literal); }));
      }
    }
    for (const ground::Addend& addend : addends(atom))
      if (!inside(addend.literal)) clause.push_back(is_false(addend.literal) ? addend.literal : ~addend.literal);
  }

  const ground::Program& program_;
  const FlatLists<ground::AtomId, ground::RuleId>& rules_of_;
  const ground::WellFoundedModel& model_;
  ground::AtomGraph waits_for_;
  Components<ground::AtomId> components_;
};

}  // namespace

Clauses rule_out_undefined(const ground::Program& program, const FlatLists<ground::AtomId, ground::RuleId>& rules_of,
                           const ground::WellFoundedModel& well_founded) {
  return Knots(program, rules_of, well_founded).clauses();
}

}  // namespace propter::search
