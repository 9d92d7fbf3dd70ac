#include "compile/tables/cluster_rows.hpp"

#include <algorithm>
#include <bit>

namespace propter::compile {
namespace {

Word lane_bits(std::uint32_t lane, Lane members) { return Word{members} << (16 * lane); }

}  // namespace

std::vector<WeightedEffect>& ClusterRows::enumerate(ClusterId cluster, const Layout& layout, bool must_fire) {
  prepare_rules(cluster, layout);
  must_fire_ = must_fire;
  visits_left_ = (std::size_t{1} << 22U) + 16 * rules_.size();
  inputs_.clear();
  double combinations = 1;
  for (const Slot& slot : layout.slots)
    if (slot.value != absent) {
      inputs_.push_back(slot);
      combinations *= network_.size(slot.variable) - 1;
    }
  if (!must_fire && combinations > static_cast<double>(visits_left_)) throw OutOfReach();
  rows_.clear();
  stack_.clear();
  for (std::uint32_t rule = 0; rule < rules_.size(); ++rule) stack_.push_back({0, rule});
  descend(0, 0, {});
  return rows_;
}

void ClusterRows::prepare_rules(ClusterId cluster, const Layout& layout) {
  const auto slot_of = [&](VariableId variable) -> const Slot& {
    return *std::ranges::lower_bound(layout.slots, variable, {}, &Slot::variable);
  };
  rules_.clear();
  for (const CauseId id : clusters_.causes[cluster]) {
    const Cause& cause = network_.causes[id];
    Rule& rule = rules_.emplace_back(Rule{id, clusters_.private_choice[id]});
    rule.forbidden = cause.head == none<VariableId> || network_.allowed[cause.head][cause.value] == 0;
    if (rule.forbidden) continue;
    const Slot& head = slot_of(cause.head);
    if (head.lane == absent) {
      rule.effect.fields = Word{cause.value} << head.derived;
      rule.field = low_bits(std::bit_width(network_.size(cause.head) - 1)) << head.derived;
      continue;
    }
    Lane from = source_lane;
    for (const Test& test : network_.tests[id]) {
      if (!network_.recursive(cause, test)) continue;
      if (from != source_lane) throw OutOfReach();
      from = 1U << slot_of(test.variable).lane;
    }
    rule.effect.lanes = lane_bits(head.lane, from);
    rule.needs_lanes = lane_bits(head.lane, 1U << head.lane);
  }
}

bool ClusterRows::passes(const Rule& rule, VariableId variable, std::uint32_t value) const {
  return std::ranges::all_of(network_.tests[rule.cause],
                             [&](const Test& test) { return test.variable != variable || test.passes(value); });
}

/// The rules that the inputs before `depth` leave in play are `stack_` from `begin` on.
void ClusterRows::descend(std::size_t depth, std::size_t begin, Effect row) {
  const std::size_t end = stack_.size();
  if (must_fire_ && begin == end) return;
  if (visits_left_-- == 0) throw OutOfReach();
  if (depth == inputs_.size()) return emit(begin, row);
  const Slot& input = inputs_[depth];
  for (Candidate& candidate : std::span(stack_).subspan(begin)) {
    candidate.wanted = absent;
    for (const Test& test : network_.tests[rules_[candidate.rule].cause])
      if (test.variable == input.variable && test.equal) candidate.wanted = test.value;
  }
  std::sort(stack_.begin() + static_cast<std::ptrdiff_t>(begin), stack_.end());
  std::size_t indifferent = end;
  while (indifferent > begin && stack_[indifferent - 1].wanted == absent) --indifferent;

  const auto codes = codes_[input.variable];
  std::size_t next = begin;
  for (std::uint32_t value = 0; value < codes.size(); ++value) {
    if (must_fire_ && indifferent == end) {
      if (next == end) break;
      value = stack_[next].wanted;
    }
    for (; next < indifferent && stack_[next].wanted == value; ++next) stack_.push_back(Candidate(stack_[next]));
    if (codes[value] != absent) {
      for (std::size_t at = indifferent; at < end; ++at)
        if (passes(rules_[stack_[at].rule], input.variable, value)) stack_.push_back(Candidate(stack_[at]));
      const Word itself = input.lane != absent && value == 1 ? lane_bits(input.lane, 1U << input.lane) : 0;
      descend(depth + 1, end, {row.fields | Word{codes[value]} << input.value, row.lanes | itself});
    }
    stack_.resize(end);
  }
}

/// Two values for one head can only come from wrong guesses.
void ClusterRows::fire(const Rule& rule, Branch& branch) {
  if (rule.forbidden || (branch.effect.lanes & rule.needs_lanes) != rule.needs_lanes ||
      ((branch.effect.fields ^ rule.effect.fields) & branch.written & rule.field) != 0)
    branch.possible = false;
  branch.effect.fields |= rule.effect.fields;
  branch.effect.lanes |= rule.effect.lanes;
  branch.written |= rule.field;
}

void ClusterRows::emit(std::size_t begin, Effect row) {
  workspace_.budget.poll();
  const auto active = std::span(stack_).subspan(begin);
  std::ranges::sort(active, {}, &Candidate::rule);
  Branch certain{row, 0, {circuit::one, circuit::one}};
  for (const Candidate& candidate : active)
    if (const Rule& rule = rules_[candidate.rule]; rule.choice == none<VariableId>) fire(rule, certain);
  if (!certain.possible) return;
  worlds_.assign(1, certain);
  for (std::size_t first = 0, last = 0; first < active.size(); first = last) {
    const VariableId choice = rules_[active[first].rule].choice;
    while (last < active.size() && rules_[active[last].rule].choice == choice) ++last;
    if (choice != none<VariableId>) draw(choice, active.subspan(first, last - first), certain);
  }
  for (const Branch& world : worlds_) rows_.push_back({world.effect, world.weight.left});
}

/// Splits `worlds_` by the outcomes of one private choice.
void ClusterRows::draw(VariableId choice, std::span<const Candidate> active, const Branch& certain) {
  outcomes_.clear();
  for (const NodeId weight : problem_.weights_of(network_.variables[choice].choice))
    outcomes_.push_back({certain.effect, certain.written, {weight, circuit::one}});
  for (const Candidate& candidate : active) {
    const Rule& rule = rules_[candidate.rule];
    const Test& test = *std::ranges::find(network_.tests[rule.cause], choice, &Test::variable);
    if (test.equal) {
      fire(rule, outcomes_[test.value]);
      continue;
    }
    for (std::uint32_t value = 0; value < outcomes_.size(); ++value)
      if (passes(rule, choice, value)) fire(rule, outcomes_[value]);
  }
  // A choice that makes no difference here is left out: its weights add up to 1.
  if (std::ranges::all_of(outcomes_, [&](const Branch& b) { return b.possible && b.effect == certain.effect; })) return;
  collect(outcomes_);
  combined_.clear();
  for (const Branch& world : worlds_)
    for (const Branch& outcome : outcomes_) {
      const Word clash = (world.effect.fields ^ outcome.effect.fields) & world.written & outcome.written;
      combined_.push_back({{world.effect.fields | outcome.effect.fields, world.effect.lanes | outcome.effect.lanes},
                           world.written | outcome.written,
                           {world.weight.left, outcome.weight.left},
                           clash == 0});
    }
  collect(combined_);
  std::swap(worlds_, combined_);
}

/// Leaves one branch per effect, with its weight in `weight.left`.
void ClusterRows::collect(std::vector<Branch>& branches) {
  std::erase_if(branches, [](const Branch& branch) { return !branch.possible; });
  std::ranges::sort(branches, {}, &Branch::effect);
  std::size_t kept = 0;
  for (std::size_t first = 0, last = 0; first < branches.size(); first = last) {
    products_.clear();
    for (; last < branches.size() && branches[last].effect == branches[first].effect; ++last)
      products_.push_back(branches[last].weight);
    branches[kept] = branches[first];
    branches[kept++].weight = {workspace_.terms.sum(products_), circuit::one};
  }
  branches.resize(kept);
}

}  // namespace propter::compile
