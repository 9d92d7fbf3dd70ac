#include "problog/question/asker.hpp"

#include <map>

#include "base/format.hpp"
#include "problog/question/option_text.hpp"
#include "term/writer.hpp"

namespace propter::problog {

std::string Asker::text(Term term) const { return to_text(engine_.store, engine_.database().operators, term); }

void Asker::ask(const Asked& asked, std::vector<ground::NamedLiteral>& literals, std::vector<Term>* terms) {
  const auto add = [&](Term atom, Literal literal) {
    literals.push_back(
        {asked.positive ? literal : ~literal, asked.positive ? text(atom) : "\\+" + text(atom), asked.span});
    if (terms != nullptr) terms->push_back(atom);
  };
  Store& store = engine_.store;
  const Table& table = engine_.table(engine_.solve(asked.atom, asked.span));
  const auto as_asked = [&](Term atom) {  // an import may have renamed the predicate
    return store.name(atom) == store.name(asked.atom) ? atom
                                                      : store.compound(store.name(asked.atom), store.arguments(atom));
  };
  if (table.answers.empty()) add(as_asked(table.goal), never);
  for (const Answer& answer : table.answers) {
    engine_.budget.poll();
    const Term atom = as_asked(instance(store, table, answer.values));
    const Literal literal = emitter_.literal(answer.literal);
    if (!is_ground(atom) && literal != always)
      throw Diagnostic("NonGroundQuery", formatted("the answer {} is uncertain and has a variable", text(atom)),
                       asked.span, "bind that argument in the query, or in the clause that gives the answer");
    add(atom, literal);
  }
}

std::vector<ground::NamedLiteral> Asker::ask_queries(std::span<const Asked> queries) {
  std::vector<ground::NamedLiteral> all;
  std::vector<Term> atoms;
  for (const Asked& asked : queries) ask(asked, all, &atoms);
  // Floats that differ past the 15th digit have one name, and so are one answer.
  boost::unordered_flat_map<std::string_view, std::size_t> first_with_name;
  first_with_name.reserve(all.size());
  std::vector<std::size_t> kept;
  std::map<std::size_t, std::vector<Literal>> alternatives;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto [entry, is_new] = first_with_name.try_emplace(all[i].name, i);
    if (is_new) kept.push_back(i);
    if (atoms[entry->second] == atoms[i])
      all[entry->second].literal = all[i].literal;  // as in ProbLog, if two calls disagree on it
    else if (is_ground(atoms[i]))
      alternatives[entry->second].push_back(all[i].literal);
  }
  for (auto& [first, literals] : alternatives) {
    const bool positive = !all[first].name.starts_with("\\+");
    literals.push_back(all[first].literal);
    for (Literal& each : literals) each = positive ? each : ~each;
    all[first].literal = {emitter_.any_of(literals), positive};
  }
  std::vector<ground::NamedLiteral> result;
  result.reserve(kept.size());
  for (const std::size_t i : kept) result.push_back(std::move(all[i]));
  return result;
}

ground::Variable Asker::variable_for(const Setting& setting) {
  Store& store = engine_.store;
  const Term blank = store.list(std::vector(1, store.atom("_")));
  return {to_text(store, engine_.database().operators, setting.subject, {.names = blank}),
          {},
          setting.span,
          setting.value == every_value};
}

const Table& Asker::values_of(const Setting& setting) {
  const Table& table = engine_.table(engine_.solve(setting.subject, setting.span));
  if (table.answers.empty() || !std::ranges::all_of(table.answers, is_ground, &Answer::values))
    throw Diagnostic("NonGroundQuery", formatted("the program gives {} no list of values", variable_for(setting).name),
                     setting.span);
  return table;
}

ground::Variable Asker::observable(const Setting& setting) {
  ground::Variable result = variable_for(setting);
  if (is_ground(setting.subject)) {
    const Literal literal = emitter_.literal(engine_.any_answer(engine_.solve(setting.subject, setting.span)));
    result.values = {{"true", {literal}}, {"false", {~literal}}};
  } else {
    for (const Answer& answer : values_of(setting).answers)
      result.values.push_back({text(answer.values), {emitter_.literal(answer.literal)}});
  }
  return result;
}

void Asker::reach(const Setting& setting) {
  if (is_ground(setting.subject) || setting.value != every_value)
    engine_.forcible_node(setting.predicate, fill_blank(engine_.store, setting.subject, setting.value));
  else
    values_of(setting);
}

ground::Variable Asker::forced(const Setting& setting) {
  const auto literal_of = [&](Term atom) { return emitter_.literal(engine_.forcible_node(setting.predicate, atom)); };
  const auto only = [&](Term atom) {
    std::vector<Literal> literals{literal_of(atom)};
    if (setting.family != none<Term>)
      for (const Term other : engine_.guards.at(setting.predicate).reached)
        if (other != atom && engine_.matches(setting.family, other)) literals.push_back(~literal_of(other));
    return literals;
  };
  ground::Variable result = variable_for(setting);
  const auto add_value = [&](Term value) {
    result.values.push_back({text(value), only(fill_blank(engine_.store, setting.subject, value))});
  };
  if (is_ground(setting.subject)) {
    if (setting.value != "false"_atom) add_value("true"_atom);
    if (setting.value != "true"_atom) result.values.push_back({"false", {~literal_of(setting.subject)}});
  } else if (setting.value != every_value) {
    add_value(setting.value);
  } else {
    for (const Answer& answer : values_of(setting).answers) add_value(answer.values);
  }
  return result;
}

}  // namespace propter::problog
