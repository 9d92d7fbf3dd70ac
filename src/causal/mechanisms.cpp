#include "causal/mechanisms.hpp"

#include <algorithm>

#include "base/check.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::causal {

using namespace ground;

namespace {

Diagnostic forced_twice(const Program& program, const Mechanism& earlier, Span later) {
  Diagnostic conflict("InterventionConflict", formatted("{} is forced both true and false", program.name(earlier.atom)),
                      later, "keep one of the two interventions");
  conflict.notes.emplace_back("it is also forced here", earlier.span);
  return conflict;
}

}  // namespace

ChoiceId add_setting(Program& program, const Variable& variable, bool optional) {
  std::vector<double> weights(variable.values.size() + (optional ? 1 : 0), 0.0);
  (optional ? weights.back() : weights.front()) = 1;
  return program.add_choice({.kind = ChoiceKind::setting, .has_rest = optional, .varies = true, .span = variable.span},
                            weights);
}

Mechanisms::Mechanisms(Counterfactual& result, const Question& question) {
  Program& program = result.program;
  if (question.interventions.empty() && question.forcible.empty()) return;
  index_.assign(program.atoms.size(), none<std::uint32_t>);

  for (const Variable& variable : question.interventions) {
    if (variable.values.empty())
      throw Diagnostic("GroundingError", formatted("{} has no value to be forced to", variable.name), variable.span);
    if (!variable.swept) fix(program, variable);
  }
  for (const Variable& variable : question.interventions) {
    result.interventions.push_back(variable.swept ? add_setting(program, variable, false) : none<ChoiceId>);
    if (!variable.swept) continue;
    for (const Value& value : variable.values)
      for (const Literal literal : value.literals)
        if (const Mechanism* earlier = of(literal.atom())) throw forced_twice(program, *earlier, variable.span);
    switch_by(program, variable, result.interventions.back());
  }
  for (const Variable& variable : question.forcible) {
    result.forcible.push_back(add_setting(program, variable, true));
    switch_by(program, variable, result.forcible.back());
  }
  for (const Mechanism& forced : all_) PROPTER_CHECK(program.atoms[forced.atom].kind == AtomKind::derived);
}

Mechanism& Mechanisms::mechanism(AtomId atom, Span span) {
  PROPTER_CHECK(atom != never.atom());
  if (index_[atom] == none<std::uint32_t>) {
    index_[atom] = static_cast<std::uint32_t>(all_.size());
    all_.push_back({atom, span});
  }
  return all_[index_[atom]];
}

void Mechanisms::fix(const Program& program, const Variable& variable) {
  for (const Literal literal : variable.values.front().literals) {
    Mechanism& forced = mechanism(literal.atom(), variable.span);
    if (!forced.keeps_rules && forced.always_true() != literal.positive())
      throw forced_twice(program, forced, variable.span);
    forced.keeps_rules = false;
    forced.causes.resize(literal.positive() ? 1 : 0);
  }
}

void Mechanisms::switch_by(const Program& program, const Variable& variable, ChoiceId setting) {
  struct Mention {
    Literal literal;
    AtomId outcome;
  };
  std::vector<Mention> mentions;
  for (std::uint32_t value = 0; value < variable.values.size(); ++value)
    for (const Literal literal : variable.values[value].literals)
      mentions.push_back({literal, program.outcome(setting, value)});
  std::ranges::stable_sort(mentions, {}, [](const Mention& mention) { return mention.literal.atom(); });

  for (auto first = mentions.begin(); first != mentions.end();) {
    const AtomId atom = first->literal.atom();
    const auto last = std::find_if(first, mentions.end(), [&](const Mention& m) { return m.literal.atom() != atom; });
    const std::span<const Mention> group(first, last);
    first = last;

    // What was there before still acts under the outcomes that leave the atom alone.
    Mechanism& forced = mechanism(atom, variable.span);
    std::vector<Literal> left_alone;
    if (group.size() < variable.values.size()) {
      for (const Mention& mention : group) left_alone.emplace_back(mention.outcome, false);
    } else if (program.choices[setting].has_rest) {
      left_alone.emplace_back(program.outcome(setting, program.outcome_count(setting) - 1));
    } else {
      forced.keeps_rules = false;
      forced.causes.clear();
    }
    for (auto& cause : forced.causes) cause.append_range(left_alone);
    forced.guard.append_range(left_alone);
    for (const Mention& mention : group)
      if (mention.literal.positive()) forced.causes.push_back({mention.outcome});
  }
}

}  // namespace propter::causal
