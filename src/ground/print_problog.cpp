#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/format.hpp"
#include "ground/dependencies.hpp"
#include "ground/print.hpp"

namespace propter::ground {
namespace {

constexpr std::string_view negation = "\\+";

/// The query as an atom, and the literal that holds when that atom does.
std::pair<std::string, Literal> positive_form(const NamedLiteral& query) {
  if (query.name.starts_with(negation)) return {query.name.substr(negation.size()), ~query.literal};
  return {query.name, query.literal};
}

class ProblogPrinter {
 public:
  ProblogPrinter(const Printable& printable, Budget& budget)
      : source_(printable), program_(printable.program), budget_(budget), names_(program_.atoms.size()) {}

  std::string print() {
    count_uses();
    name_atoms();
    printed_.resize(program_.rules.size());
    for (const ChoiceId choice : program_.choices.ids()) write_choice(choice);
    const FlatLists<AtomId, RuleId> rules = rules_by_head(program_);
    for (const AtomId atom : program_.atoms.ids()) {
      budget_.poll();
      for (const RuleId rule : rules[atom])
        if (!printed_[rule]) write_clause(name(atom), program_.bodies[rule]);
      // To ProbLog, a predicate without clauses is a mistake.
      if (uses_[atom] > 0 && rules[atom].empty() && program_.atoms[atom].kind == AtomKind::derived)
        text_ += name(atom) + " :- fail.\n";
    }
    write_question();
    return std::move(text_);
  }

 private:
  void count_uses() {
    uses_.resize(program_.atoms.size());
    user_.resize(program_.atoms.size(), none<RuleId>);
    for (const RuleId rule : program_.rules.ids())
      for (const Literal literal : program_.bodies[rule]) {
        ++uses_[literal.atom()];
        if (literal.positive()) user_[literal.atom()] = rule;
      }
    uses_[never.atom()] = 0;  // spelt `fail` in a body
    for (const NamedLiteral& seen : source_.evidence) ++uses_[seen.literal.atom()];
    for (const NamedLiteral& query : source_.queries)
      if (query.literal.atom() != never.atom()) ++uses_[query.literal.atom()];
  }

  /// The queries' names come first. One that does not name its own atom is defined by a rule.
  void name_atoms() {
    for (const NamedLiteral& query : source_.queries) {
      auto [text, literal] = positive_form(query);
      if (!taken_.insert(text).second) continue;
      if (literal.positive() && literal != never && source_.spell(literal.atom()) == text)
        names_[literal.atom()] = text;
      else
        aliases_.emplace_back(text, literal);
    }
    for (const AtomId atom : program_.atoms.ids()) {
      budget_.poll();
      if (!names_[atom].empty()) continue;
      if (std::string text = source_.spell(atom); taken_.insert(text).second) names_[atom] = std::move(text);
    }
  }

  const std::string& name(AtomId atom) {
    if (names_[atom].empty()) {
      const char* stem = program_.atoms[atom].kind == AtomKind::outcome ? "choice" : "aux";
      do names_[atom] = formatted("{}_{}", stem, ++numbered_);
      while (taken_.contains(names_[atom]));
    }
    return names_[atom];
  }

  void write_clause(const std::string& head, std::span<const Literal> body) {
    text_ += head;
    const char* separator = " :- ";
    for (const Literal literal : body) {
      if (literal == always) continue;
      text_ += std::exchange(separator, ", ");
      if (!literal.positive()) text_ += negation;
      text_ += literal == never ? "fail" : name(literal.atom());
    }
    text_ += ".\n";
  }

  /// What the outcome's one rule asks for besides it.
  [[nodiscard]] std::vector<Literal> rest_of_body(AtomId outcome) const {
    const std::span<const Literal> body = program_.bodies[user_[outcome]];
    std::vector<Literal> rest(body.begin(), body.end());
    std::erase(rest, Literal(outcome));
    return rest;
  }

  /// Whether each outcome serves one rule, and these differ only in their heads: an annotated disjunction.
  [[nodiscard]] bool is_one_clause(std::span<const AtomId> outcomes) const {
    return std::ranges::all_of(outcomes,
                               [&](AtomId outcome) {
                                 return uses_[outcome] == 1 && user_[outcome] != none<RuleId> &&
                                        !printed_[user_[outcome]];
                               }) &&
           std::ranges::all_of(outcomes, [&, first = rest_of_body(outcomes.front())](
                                             AtomId outcome) { return rest_of_body(outcome) == first; }) &&
           std::ranges::none_of(rest_of_body(outcomes.front()), [&](Literal literal) {
             return program_.atoms[literal.atom()].kind == AtomKind::outcome;
           });
  }

  void write_choice(ChoiceId choice) {
    budget_.poll();
    std::vector<AtomId> outcomes;
    for (std::uint32_t i = 0; i < program_.outcome_count(choice); ++i)
      if (uses_[program_.outcome(choice, i)] > 0) outcomes.push_back(program_.outcome(choice, i));
    if (outcomes.empty()) return;
    const bool inlined = is_one_clause(outcomes);
    std::string heads;
    for (const AtomId outcome : outcomes) {
      heads +=
          formatted("{}{}::{}", heads.empty() ? "" : "; ", program_.weights[choice][program_.outcome_index(outcome)],
                    name(inlined ? program_.rules[user_[outcome]].head : outcome));
      if (inlined) printed_[user_[outcome]] = true;
    }
    write_clause(heads, inlined ? rest_of_body(outcomes.front()) : std::vector<Literal>());
  }

  void write_question() {
    for (const auto& [text, literal] : aliases_) write_clause(text, {&literal, 1});
    for (const NamedLiteral& query : source_.queries) text_ += formatted("query({}).\n", query.name);
    for (const NamedLiteral& seen : source_.evidence)
      text_ += formatted("evidence({}{}).\n", name(seen.literal.atom()), seen.literal.positive() ? "" : ", false");
  }

  const Printable& source_;
  const Program& program_;
  Budget& budget_;
  IdVector<AtomId, std::string> names_;
  IdVector<AtomId, std::uint32_t> uses_;
  IdVector<AtomId, RuleId> user_;  // a rule with the atom itself in its body
  IdVector<RuleId, bool> printed_;
  std::unordered_set<std::string> taken_;
  std::vector<std::pair<std::string, Literal>> aliases_;
  std::size_t numbered_ = 0;
  std::string text_;
};

}  // namespace

std::string print_problog(const Printable& printable, Budget& budget) {
  return ProblogPrinter(printable, budget).print();
}

}  // namespace propter::ground
