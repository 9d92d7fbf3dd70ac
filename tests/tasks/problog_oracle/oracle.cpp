#include "oracle.hpp"

#include <algorithm>
#include <cstdlib>

namespace propter::problog_oracle {

Atoms Sample::bit(const std::string& atom) { return bits.try_emplace(atom, Atoms{1} << bits.size()).first->second; }

bool Sample::holds(const Literal& literal, const Model& model) const {
  return ((model.certain & bits.at(literal.atom)) != 0) == literal.positive;
}

bool Sample::all_hold(const std::vector<Literal>& literals, const Model& model) const {
  return std::ranges::all_of(literals, [&](const Literal& literal) { return holds(literal, model); });
}

std::vector<World> Sample::worlds() const {
  std::vector<World> all(1);
  for (const Choice& choice : choices) {
    std::vector<World> longer;
    for (const World& start : all)
      for (unsigned outcome = 0; outcome < choice.weights.size(); ++outcome) {
        longer.emplace_back(start).outcomes.push_back(outcome);
        longer.back().weight *= choice.weights[outcome];
      }
    all = std::move(longer);
  }
  return all;
}

Model Sample::model(const World& world, const std::vector<Literal>& forced) const {
  Atoms cut = 0, facts = 0;
  for (const Literal& literal : forced) {
    cut |= bits.at(literal.atom);
    if (literal.positive) facts |= bits.at(literal.atom);
  }
  std::vector<const Rule*> active;
  for (const Rule& rule : rules)
    if ((rule.head & cut) == 0 && (!rule.choice || world.outcomes[*rule.choice] == rule.outcome))
      active.push_back(&rule);
  const auto least_model = [&](Atoms assumed) {
    for (Atoms derived = facts;;) {
      const Atoms before = derived;
      for (const Rule* rule : active)
        if ((rule->positive & ~derived) == 0 && (rule->negative & assumed) == 0) derived |= rule->head;
      if (derived == before) return derived;
    }
  };
  for (Atoms certain = 0;;) {
    const Atoms possible = least_model(certain);
    if (std::exchange(certain, least_model(possible)) == certain) return {certain, possible & ~certain};
  }
}

std::string Sample::text() const {
  std::string coins;
  for (const Choice& choice : choices)
    for (std::size_t i = 0; i < choice.heads.size(); ++i)
      coins +=
          std::to_string(choice.weights[i]) + "::" + choice.heads[i] + (i + 1 < choice.heads.size() ? "; " : ".\n");
  return coins + clauses;
}

std::string describe(const std::string& text, const Question& question) {
  std::string result = "\n" + text + "%";
  for (const auto& [option, values] : {std::pair{" -q '", question.queries},
                                       {" -e '", question.evidence},
                                       {" -i '", question.interventions},
                                       {" --after '", question.after}})
    for (const std::string& value : values) result += option + value + "'";
  return result;
}

}  // namespace propter::problog_oracle
