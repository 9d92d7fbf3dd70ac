#include "foc/instantiate/gates.hpp"

#include <algorithm>
#include <cstdlib>

namespace propter::foc {

void Gates::begin_recursion(ground::AtomId first) {
  recursion_begin_ = first;
  recursion_end_ = static_cast<ground::AtomId>(program_.atoms.size());
}

void Gates::end_recursion() {
  recursion_begin_ = none<ground::AtomId>;
  recursive_gates_.clear();
}

bool Gates::is_recursive(Literal literal) const {
  return literal.atom() >= recursion_begin_ &&
         (literal.atom() < recursion_end_ || recursive_gates_.contains(literal.atom()));
}

Literal Gates::all_of(std::span<const Literal> parts) {
  scratch_.clear();
  for (const Literal part : parts) {
    if (part == never) return never;
    if (part != always) scratch_.push_back(part);
  }
  if (scratch_.empty()) return always;
  scratch_.push_back(never);
  return any_conjunction(scratch_);
}

Literal Gates::any_of(std::span<const Literal> parts) {
  scratch_.clear();
  for (const Literal part : parts) {
    if (part == always) return always;
    if (part != never) scratch_.insert(scratch_.end(), {part, never});
  }
  return any_conjunction(scratch_);
}

Literal Gates::rung(std::span<const Literal> parts) {
  if (parts.size() != 2 || dry_ || recursion_begin_ != none<ground::AtomId>) return any_of(parts);
  const auto [entry, is_new] = rungs_.try_emplace({parts[0].code(), parts[1].code()});
  if (is_new) entry->second = any_of(parts);
  return entry->second;
}

Literal Gates::any_conjunction(std::span<const Literal> terms) {
  if (terms.empty()) return never;
  if (dry_) return maybe;
  if (terms.size() == 2) return terms[0];
  const ground::AtomId gate = program_.add_atom();
  const auto first_rule = static_cast<std::uint32_t>(program_.rules.size());
  for (auto begin = terms.begin(); begin != terms.end();) {
    const auto end = std::find(begin, terms.end(), never);
    program_.add_rule(gate, std::span(begin, end));
    begin = end + 1;
  }
  if (recursion_begin_ != none<ground::AtomId> &&
      std::ranges::any_of(terms, [&](Literal term) { return is_recursive(term); }))
    recursive_gates_[gate] = {first_rule, static_cast<std::uint32_t>(program_.rules.size())};
  return gate;
}

Literal Gates::at_least(std::span<const ground::Addend> addends, std::int64_t bound) {
  std::vector<ground::Addend> open;
  open.reserve(addends.size());
  std::int64_t total = 0;
  for (const auto [literal, weight] : addends) {
    if (literal == always || (weight < 0 && literal != never)) bound -= weight;
    if (literal.atom() == never.atom() || weight == 0) continue;
    open.push_back({weight < 0 ? negate(literal) : literal, std::abs(weight)});
    total += std::abs(weight);
  }
  if (bound <= 0 || total < bound) return bound <= 0 ? always : never;
  if (dry_) return maybe;

  constexpr std::size_t most_for_rules = 8;
  const std::int64_t lightest = std::ranges::min(open, {}, &ground::Addend::weight).weight;
  if (open.size() <= most_for_rules && (lightest >= bound || total - lightest < bound)) {
    std::vector<Literal> literals(open.size());
    std::ranges::transform(open, literals.begin(), &ground::Addend::literal);
    return lightest >= bound ? any_of(literals) : all_of(literals);
  }
  const ground::AtomId gate = program_.add_threshold(open, bound);
  if (std::ranges::any_of(open, [&](const ground::Addend& addend) { return is_recursive(addend.literal); }))
    recursive_gates_[gate] = {};
  return gate;
}

Literal Gates::at_most(std::span<const Literal> literals, std::int64_t bound) {
  std::vector<ground::Addend> addends;
  addends.reserve(literals.size());
  for (const Literal literal : literals) addends.push_back({literal, -1});
  return at_least(addends, -bound);
}

Literal Gates::dual(Literal literal) {
  const auto entry = recursive_gates_.find(literal.atom());
  if (entry == recursive_gates_.end()) return ~literal;
  const Gate gate = entry->second;
  if (gate.dual != maybe) return gate.dual;
  Literal result;
  if (program_.atoms[literal.atom()].kind == ground::AtomKind::threshold) {
    const ground::ThresholdId threshold = program_.threshold_of(literal.atom());
    std::vector<ground::Addend> addends(program_.addends[threshold].begin(), program_.addends[threshold].end());
    for (ground::Addend& addend : addends) addend.weight = -addend.weight;
    result = at_least(addends, 1 - program_.thresholds[threshold].at_least);
  } else {
    std::vector<Literal> failures;
    for (const ground::RuleId rule : IdRange<ground::RuleId>(gate.first_rule, gate.end_rule)) {
      std::vector<Literal> body(program_.bodies[rule].begin(), program_.bodies[rule].end());
      for (Literal& part : body) part = negate(part);
      failures.push_back(any_of(body));
    }
    result = all_of(failures);
  }
  recursive_gates_[literal.atom()].dual = result;
  if (const auto back = recursive_gates_.find(result.atom()); back != recursive_gates_.end())
    back->second.dual = literal;
  return result;
}

bool Gates::require(std::span<const Literal> clause, Span span) {
  scratch_.clear();
  for (const Literal literal : clause) {
    if (literal == always) return true;
    if (literal != never) scratch_.push_back(literal);
  }
  program_.add_constraint(scratch_, span);
  return !scratch_.empty();
}

}  // namespace propter::foc
