#include "compile/prepare/closure.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace propter::compile {
namespace {

using ground::AtomId;
using ground::Literal;
using ground::RuleId;

/// Reads the atoms of one predicate as pairs of nodes. The nodes follow from the shape of the rules alone.
class Closure {
 public:
  Closure(const ground::Program& program, const std::string& predicate, Budget& budget)
      : program_(program), member_(program.atoms.size(), false), ends_(2 * program.atoms.size()) {
    for (const AtomId atom : program.atoms.ids())
      if (const ground::Atom& about = program.atoms[atom];
          about.kind == ground::AtomKind::derived && about.label != none<ground::Label>)
        member_[atom] = program.names->predicate(about.label) == predicate;
    std::iota(ends_.begin(), ends_.end(), 0);
    for (const RuleId rule : program.rules.ids()) {
      budget.poll();
      if (!structural(rule)) continue;
      const AtomId head = program.rules[rule].head;
      const AtomId first = program.bodies[rule].front().atom();
      const AtomId last = program.bodies[rule].back().atom();
      if (head == first || head == last) continue;
      if (program.bodies[rule].size() == 1) {
        mirrored_.insert(head);
        unite(start(head), end(first));
        unite(end(head), start(first));
      } else {
        compositions_.emplace_back(first, last);
        unite(start(head), start(first));
        unite(end(first), start(last));
        unite(end(head), end(last));
      }
    }
  }

  /// Whether no two atoms are the same pair, any two that meet are composed, and all or none are mirrored.
  bool complete() {
    std::map<std::uint32_t, std::size_t> leaving;
    std::size_t proper = 0;
    for (const AtomId atom : member_.ids()) {
      if (!member_[atom]) continue;
      if (!pairs_.emplace(std::pair(start(atom), end(atom)), atom).second) return false;
      if (loop(atom)) continue;
      ++leaving[start(atom)];
      ++proper;
    }
    std::size_t meetings = 0;
    for (const auto& [nodes, atom] : pairs_) meetings += loop(atom) ? 0 : leaving[nodes.second];
    std::ranges::sort(compositions_);
    compositions_.erase(std::unique(compositions_.begin(), compositions_.end()), compositions_.end());
    return meetings > 0 && meetings == compositions_.size() && (mirrored_.empty() || mirrored_.size() == proper);
  }

  ground::Program linear() {
    ground::Program result = program_;
    result.rules = {};
    result.bodies = {};
    IdVector<AtomId, AtomId> step(member_.size(), none<AtomId>);
    const auto add_step = [&](AtomId atom, RuleId rule) {
      if (step[atom] == none<AtomId>) {
        step[atom] = result.add_atom();
        result.add_rule(atom, {step[atom]}, program_.rules[rule].span);
      }
      result.add_rule(step[atom], program_.bodies[rule], program_.rules[rule].span);
    };
    for (const RuleId rule : program_.rules.ids()) {
      const AtomId head = program_.rules[rule].head;
      if (!member_[head]) {
        result.add_rule(head, program_.bodies[rule], program_.rules[rule].span);
      } else if (!structural(rule)) {
        add_step(head, rule);
        if (mirrored_.contains(head)) add_step(pairs_.at({end(head), start(head)}), rule);
      }
    }
    for (const auto& [first, last] : compositions_)
      if (step[last] != none<AtomId>) result.add_rule(pairs_.at({start(first), end(last)}), {first, step[last]});
    return result;
  }

 private:
  [[nodiscard]] bool structural(RuleId rule) const {
    const auto body = program_.bodies[rule];
    return member_[program_.rules[rule].head] && !body.empty() && body.size() <= 2 &&
           std::ranges::all_of(body, [&](Literal literal) { return literal.positive() && member_[literal.atom()]; });
  }
  std::uint32_t node(std::uint32_t at) {
    while (ends_[at] != at) at = ends_[at] = ends_[ends_[at]];
    return at;
  }
  std::uint32_t start(AtomId atom) { return node(2 * raw(atom)); }
  std::uint32_t end(AtomId atom) { return node(2 * raw(atom) + 1); }
  bool loop(AtomId atom) { return start(atom) == end(atom); }
  void unite(std::uint32_t one, std::uint32_t other) { ends_[one] = other; }

  const ground::Program& program_;
  IdVector<AtomId, bool> member_;
  std::vector<std::uint32_t> ends_;  // union-find over the two ends of each atom
  std::vector<std::pair<AtomId, AtomId>> compositions_;
  std::set<AtomId> mirrored_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, AtomId> pairs_;
};

}  // namespace

std::optional<ground::Program> with_linear_closures(const ground::Program& program,
                                                    std::span<const ground::Label> suspects, Budget& budget) {
  constexpr std::size_t most_predicates = 16;
  std::set<std::string> predicates;
  for (const ground::Label label : suspects)
    if (program.names && label != none<ground::Label> && predicates.size() < most_predicates)
      predicates.insert(program.names->predicate(label));
  std::optional<ground::Program> result;
  for (const std::string& predicate : predicates)
    if (Closure closure(result ? *result : program, predicate, budget); closure.complete()) result = closure.linear();
  return result;
}

}  // namespace propter::compile
