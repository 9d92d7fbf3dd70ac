#include "compile/prepare/thresholds.hpp"

#include <algorithm>
#include <map>

#include "base/components.hpp"
#include "ground/dependencies.hpp"

namespace propter::compile {
namespace {

using ground::Addend;
using ground::AtomId;
using ground::Literal;
using ground::Threshold;

/// Adds up the addends once for all the thresholds that share them. Partial sums stop at the largest bound.
///
/// An exact counter has an atom "the sum so far is s"; these exclude each other, and so become one variable.
/// That is not monotone in the addends, so where they may be undefined or recursive it is "at least s".
void add_counter(ground::Program& program, std::span<const Addend> addends, std::span<const Threshold> thresholds,
                 bool exact, Budget& budget) {
  const Threshold least = std::ranges::min(thresholds, {}, &Threshold::at_least);
  const Threshold most = std::ranges::max(thresholds, {}, &Threshold::at_least);
  const std::int64_t cap = std::max<std::int64_t>(most.at_least, 0);
  __int128_t rest = 0;
  for (const Addend& addend : addends) rest += addend.weight;

  std::map<std::int64_t, Literal> sums{{0, ground::always}};
  for (const Addend& addend : addends) {
    rest -= addend.weight;
    std::map<std::int64_t, Literal> next;
    const auto lead_to = [&](std::int64_t sum, std::initializer_list<Literal> body) {
      if (sum + rest < least.at_least) return;
      const auto [entry, fresh] = next.try_emplace(sum);
      if (fresh) entry->second = program.add_atom();
      program.add_rule(entry->second.atom(), body, most.span);
    };
    for (const auto& [sum, reached] : sums) {
      budget.poll();
      lead_to(sum, {reached, exact && sum < cap ? ~addend.literal : ground::always});
      if (sum < cap) lead_to(sum + std::min(addend.weight, cap - sum), {reached, addend.literal});
    }
    sums = std::move(next);
  }
  for (const Threshold& threshold : thresholds)
    for (auto at = sums.lower_bound(threshold.at_least); at != sums.end(); ++at)
      program.add_rule(threshold.atom, {at->second}, threshold.span);
}

/// The atoms on or above a cycle through negation, or through a threshold.
ground::AtomSet above_hard_cycles(const ground::Program& program, const ground::AtomGraph& graph) {
  const auto components = find_components(graph);
  std::vector<AtomId> cyclic;
  for (const ground::RuleId rule : program.rules.ids())
    for (const Literal literal : program.bodies[rule])
      if (!literal.positive() && components.of[literal.atom()] == components.of[program.rules[rule].head])
        cyclic.push_back(literal.atom());
  for (const Threshold& threshold : program.thresholds)
    for (const AtomId atom : graph[threshold.atom])
      if (components.of[atom] == components.of[threshold.atom]) cyclic.push_back(atom);
  return ground::reachable(ground::reversed(graph), cyclic);
}

}  // namespace

ground::Program without_thresholds(const ground::Program& program, std::vector<AtomId> roots, Budget& budget) {
  const ground::AtomGraph graph = ground::dependencies(program);
  for (const Literal literal : program.constraints.items()) roots.push_back(literal.atom());
  const ground::AtomSet relevant = ground::reachable(graph, roots);
  const ground::AtomSet delicate = above_hard_cycles(program, graph);

  const auto before = [](std::span<const Addend> left, std::span<const Addend> right) {
    const auto content = [](const Addend& addend) { return std::pair(addend.literal, addend.weight); };
    return std::ranges::lexicographical_compare(left, right, {}, content, content);
  };
  std::map<std::span<const Addend>, std::vector<Threshold>, decltype(before)> sharing;
  ground::Program result = program;
  for (const ground::ThresholdId id : program.thresholds.ids()) {
    const Threshold& threshold = program.thresholds[id];
    result.atoms[threshold.atom].kind = ground::AtomKind::derived;
    if (relevant[threshold.atom]) sharing[program.addends[id]].push_back(threshold);
  }
  result.thresholds = {};
  result.addends = {};
  for (const auto& [addends, thresholds] : sharing)
    add_counter(result, addends, thresholds, !delicate[thresholds[0].atom], budget);
  return result;
}

}  // namespace propter::compile
