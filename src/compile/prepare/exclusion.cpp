#include "compile/prepare/exclusion.hpp"

#include <algorithm>

#include "compile/hash.hpp"

namespace propter::compile {
namespace {

/// Calls `visit` on each longest run of items with the same key.
template <class Item, class Key, class Visit>
void for_each_run(std::span<Item> items, Key key, Visit visit) {
  for (std::size_t begin = 0, end = 0; begin < items.size(); begin = end) {
    while (end < items.size() && items[end].*key == items[begin].*key) ++end;
    visit(items.subspan(begin, end - begin));
  }
}

bool contradict(std::span<const Test> left, std::span<const Test> right) {
  for (const Test& one : left)
    for (const Test& other : right)
      if (one.variable == other.variable &&
          ((one.equal && !other.passes(one.value)) || (other.equal && !one.passes(other.value))))
        return true;
  return false;
}

}  // namespace

const FlatLists<std::uint32_t, std::uint32_t>& Exclusion::groups(std::span<const Definition> definitions) {
  definitions_ = definitions;
  groups_.clear();
  members_.clear();
  for (std::uint32_t atom = 0; atom < definitions.size(); ++atom) members_.push_back({0, atom, atom});
  if (members_.size() > 1) {
    find_families();
    sign_families();
  }
  for_each_run(std::span<const Member>(members_), &Member::signature, [&](auto run) { group_candidates(run); });
  return groups_;
}

/// A family is the heads of annotated disjunctions: their rules differ only in the outcome of a choice.
void Exclusion::find_families() {
  heads_.clear();
  for (const Member& member : members_)
    for (const CauseId cause : definitions_[member.atom].causes()) {
      const auto tests = network_.tests[cause];
      std::uint64_t whole = 0;
      for (const Test& test : tests) whole += mix(raw(test.variable), std::uint64_t{test.value} << 32U);
      // Where a rule reads several choices, its own is the newest as a rule.
      const Test* own = nullptr;
      for (const Test& test : tests)
        if (test.equal && network_.variables[test.variable].is_choice()) own = &test;
      if (own == nullptr) continue;
      const std::uint64_t rest = whole - mix(raw(own->variable), std::uint64_t{own->value} << 32U);
      heads_.emplace_back(mix(rest, raw(own->variable)), member.atom);
    }
  std::ranges::sort(heads_);
  const auto find = [&](std::uint32_t atom) {
    while (members_[atom].family != atom) atom = members_[atom].family = members_[members_[atom].family].family;
    return atom;
  };
  for (std::size_t at = 1; at < heads_.size(); ++at)
    if (heads_[at].first == heads_[at - 1].first)
      members_[find(heads_[at].second)].family = find(heads_[at - 1].second);
  for (Member& member : members_) member.family = find(member.atom);
  std::ranges::sort(members_);
}

/// Families that might exclude each other get the same signature: the variables that all their rules test,
/// leaving out those that no other family does.
void Exclusion::sign_families() {
  constexpr auto unread = none<std::uint32_t>;
  constexpr std::uint32_t several = unread - 1;
  reading_family_.resize(network_.variables.size(), unread);
  const auto each_test = [&](auto visit) {
    for (const Member& member : members_)
      for (const CauseId cause : definitions_[member.atom].causes())
        for (const Test& test : network_.tests[cause]) visit(member.family, reading_family_[test.variable]);
  };
  each_test([&](std::uint32_t family, std::uint32_t& reader) {
    reader = reader == unread || reader == family ? family : several;
  });
  std::vector<VariableId> common;
  for_each_run(std::span(members_), &Member::family, [&](std::span<Member> family) {
    bool first = true;
    common.clear();
    for (const Member& member : family)
      for (const CauseId cause : definitions_[member.atom].causes()) {
        const auto tests = network_.tests[cause];
        if (std::exchange(first, false))
          for (const Test& test : tests)
            if (reading_family_[test.variable] == several && (common.empty() || common.back() != test.variable))
              common.push_back(test.variable);
        std::erase_if(common, [&](VariableId variable) {
          return !std::ranges::binary_search(tests, variable, {}, &Test::variable);
        });
      }
    std::uint64_t signature = common.empty() ? mix(0, family[0].family) : 1;
    for (const VariableId variable : common) signature = mix(signature, raw(variable));
    const auto picking = [&](const Member& member) { return definitions_[member.atom].picking; };
    const ground::ChoiceId choice = picking(family[0]);
    if (choice != none<ground::ChoiceId> && std::ranges::count(family, choice, picking) == std::ssize(family))
      signature = mix(2, raw(choice));
    for (Member& member : family) member.signature = signature;
  });
  each_test([&](std::uint32_t, std::uint32_t& reader) { reader = unread; });
  std::ranges::sort(members_);
}

void Exclusion::group_candidates(std::span<const Member> candidates) {
  if (exclusive(candidates)) return add_group(candidates);
  std::vector<Member> loose;
  for_each_run(candidates, &Member::family, [&](std::span<const Member> family) {
    if (family.size() > 1 && family.size() < candidates.size() && exclusive(family))
      add_group(family);
    else
      loose.append_range(family);
  });
  group_first_fit(loose);
}

/// Several functions of the same variables: each atom tries the few newest groups.
void Exclusion::group_first_fit(std::span<const Member> candidates) {
  constexpr std::size_t most_tries = 4;
  constexpr std::size_t largest_group = 32;
  std::vector<std::vector<Member>> found;
  for (const Member& member : candidates) {
    const auto accepts = [&](std::vector<Member>& group) {
      group.push_back(member);
      if (group.size() <= largest_group && exclusive(group)) return true;
      group.pop_back();
      return false;
    };
    if (std::ranges::none_of(std::span(found).last(std::min(found.size(), most_tries)), accepts))
      found.push_back({member});
  }
  for (const auto& group : found) add_group(group);
}

void Exclusion::add_group(std::span<const Member> members) {
  for (const Member& member : members) groups_.push(member.atom);
  groups_.close();
}

bool Exclusion::exclusive(std::span<const Member> members) {
  if (members.size() == 1) return true;
  rules_.clear();
  for (const Member& member : members)
    for (const CauseId cause : definitions_[member.atom].causes()) rules_.push_back({member.atom, cause, 0});
  return separable(rules_, 0);
}

const Test* Exclusion::exact_test(CauseId cause, VariableId variable) const {
  const auto tests = network_.tests[cause];
  const auto found = std::ranges::lower_bound(tests, variable, {}, &Test::variable);
  return found != tests.end() && found->variable == variable && found->equal ? &*found : nullptr;
}

/// Splits the rules by the value that they ask of some variable, until each part has one head.
bool Exclusion::separable(std::span<Rule> rules, int depth) {
  constexpr int deepest = 64;
  if (std::ranges::all_of(rules, [&](const Rule& rule) { return rule.atom == rules[0].atom; })) return true;
  for (const Test& pivot : network_.tests[rules[0].cause]) {
    bool splits = false;
    const bool shared = depth < deepest && std::ranges::all_of(
                                               rules,
                                               [&](Rule& rule) {
                                                 const Test* test = exact_test(rule.cause, pivot.variable);
                                                 if (test == nullptr) return false;
                                                 rule.value = test->value;
                                                 splits |= test->value != pivot.value;
                                                 return true;
                                               });
    if (!shared || !splits) continue;
    std::ranges::sort(rules, {}, &Rule::value);
    bool all = true;
    for_each_run(rules, &Rule::value, [&](std::span<Rule> part) { all = all && separable(part, depth + 1); });
    return all;
  }
  return pairwise_separable(rules);
}

bool Exclusion::pairwise_separable(std::span<const Rule> rules) const {
  constexpr std::size_t most_rules = 512;
  if (rules.size() > most_rules) return false;
  for (std::size_t one = 0; one < rules.size(); ++one)
    for (std::size_t other = 0; other < one; ++other)
      if (rules[one].atom != rules[other].atom &&
          !contradict(network_.tests[rules[one].cause], network_.tests[rules[other].cause]))
        return false;
  return true;
}

}  // namespace propter::compile
