#include "search/ladders.hpp"

#include <algorithm>

namespace propter::search {

bool Ladders::derives(ground::Literal body, ground::Literal head) const {
  const auto rules = rules_of_[head.atom()];
  return head.positive() && rules.size() <= 8 && std::ranges::any_of(rules, [&](ground::RuleId rule) {
           return program_.bodies[rule].size() == 1 && program_.bodies[rule][0] == body;
         });
}

bool Ladders::implies(ground::Literal one, ground::Literal other) const {
  return derives(one, other) || derives(~other, ~one);
}

/// Empty unless the clauses would be few. The longest comes last.
std::vector<Ladders::Ladder> Ladders::split(std::span<const ground::Addend> addends) const {
  constexpr std::size_t most_ladders = 6;
  constexpr std::size_t least_rungs = 3;
  constexpr double most_clauses_per_addend = 32;
  std::vector<Ladder> ladders;
  for (std::size_t at = 0; at < addends.size();) {
    if (ladders.size() == most_ladders) return {};
    const bool falls = at + 1 < addends.size() && implies(addends[at].literal, addends[at + 1].literal);
    Ladder& ladder = ladders.emplace_back(1, addends[at++]);
    for (; at < addends.size() && (falls ? implies(ladder.back().literal, addends[at].literal)
                                         : implies(addends[at].literal, ladder.back().literal));
         ++at)
      ladder.push_back(addends[at]);
    if (falls) std::ranges::reverse(ladder);
  }
  std::ranges::stable_sort(ladders, {}, &Ladder::size);
  if (ladders.empty() || ladders.back().size() < least_rungs) return {};
  double clauses = 1;
  for (std::size_t i = 0; i + 1 < ladders.size(); ++i) clauses *= static_cast<double>(ladders[i].size() + 1);
  if (clauses > most_clauses_per_addend * static_cast<double>(addends.size())) return {};
  return ladders;
}

/// Where each rung adds one more outcome of a choice to the last, that outcome and the last rung exclude each other.
/// Without this, a bound would rule out no value.
void Ladders::rule_out_passed_values(const Ladder& ladder) {
  const auto is_outcome = [&](ground::Literal literal) {
    return literal.positive() && program_.atoms[literal.atom()].kind == ground::AtomKind::outcome;
  };
  const bool negated = !ladder[0].literal.positive();
  const auto rung = [&](std::size_t i) { return negated ? ~ladder[i].literal : ladder[ladder.size() - 1 - i].literal; };
  visited_.resize(program_.atoms.size());
  if (!is_outcome(rung(0)) || visited_[rung(ladder.size() - 1).atom()]) return;
  visited_[rung(ladder.size() - 1).atom()] = true;
  ground::AtomId low = rung(0).atom(), high = low;
  for (std::size_t i = 1; i < ladder.size(); ++i) {
    const auto rules = rules_of_[rung(i).atom()];
    if (!rung(i).positive() || rules.size() != 2 || program_.bodies[rules[0]].size() != 1 ||
        program_.bodies[rules[1]].size() != 1 || program_.bodies[rules[0]][0] != rung(i - 1))
      return;
    const ground::Literal added = program_.bodies[rules[1]][0];
    if (!is_outcome(added) || program_.choice_of(added.atom()) != program_.choice_of(low) ||
        (low <= added.atom() && added.atom() <= high))
      return;
    low = std::min(low, added.atom());
    high = std::max(high, added.atom());
    solver_.add_clause({~names_(rung(i - 1)), ~names_(added)});
  }
}

/// However high the first ladder is not climbed, the others have to make up for it.
void Ladders::require(std::span<const Ladder> ladders, std::int64_t bound) {
  const Ladder& first = ladders[0];
  const std::size_t mark = clause_.size();
  if (ladders.size() == 1) {
    const auto enough = static_cast<std::size_t>(std::ranges::lower_bound(heights_, bound) - heights_.begin());
    if (enough < first.size()) clause_.push_back(names_(first[enough].literal));
    solver_.add_clause(clause_);
  }
  for (std::size_t climbed = 0; ladders.size() > 1 && climbed <= first.size() && bound > 0; ++climbed) {
    if (climbed < first.size()) clause_.push_back(names_(first[climbed].literal));
    require(ladders.subspan(1), bound);
    clause_.resize(mark);
    if (climbed < first.size()) bound -= first[climbed].weight;
  }
  clause_.resize(mark);
}

bool Ladders::state(Lit name, std::span<const ground::Addend> addends, std::int64_t bound) {
  std::vector<Ladder> ladders = split(addends);
  if (ladders.empty()) return false;
  for (const Ladder& ladder : ladders) rule_out_passed_values(ladder);
  for (const Lit condition : {name, ~name}) {
    heights_.clear();
    for (const ground::Addend& rung : ladders.back())
      heights_.push_back(rung.weight + (heights_.empty() ? 0 : heights_.back()));
    clause_.assign(1, ~condition);
    if (bound > 0 && !solver_.is_false(condition)) require(ladders, bound);
    // The sum falls short when the rungs that do not hold weigh enough.
    bound = 1 - bound;
    for (Ladder& ladder : ladders) {
      std::ranges::reverse(ladder);
      for (ground::Addend& rung : ladder) {
        rung.literal = ~rung.literal;
        bound += rung.weight;
      }
    }
  }
  return true;
}

}  // namespace propter::search
