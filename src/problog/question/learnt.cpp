#include "problog/question/learnt.hpp"

#include <map>

#include "problog/question/choices.hpp"
#include "problog/syntax/clause_text.hpp"

namespace propter::problog {
namespace {

/// Keeps the values that tell one parameter from another: those of the variables inside the annotations.
std::vector<Term> parameter_values(const Store& store, std::span<const Head> heads, std::span<const Term> values) {
  std::vector<Term> kept(values.size(), none<Term>);
  for (const Head& head : heads)
    for_each_variable(store, head.weight, [&](Term each) { kept[payload(each)] = values[payload(each)]; });
  return kept;
}

ground::LearntClause describe_learnt(Engine& engine, const Clause& clause, std::span<const Term> values,
                                     const Options& options) {
  Store& store = engine.store;
  const Database& database = engine.database();
  const auto heads = database.heads_of(clause);
  const Style style{.values = values, .names = clause.names, .exact = true, .priority = 999};
  const bool all_known = std::ranges::all_of(heads, [&](const Head& head) {
    return is_learnt(store, head.weight) || is_ground(with_values(store, head.weight, values));
  });
  const std::vector<double> weights =
      all_known ? instance_weights(engine, clause, values, options) : std::vector<double>(heads.size(), 0);
  ground::LearntClause result{clause.span};
  for (std::size_t i = 0; i < heads.size(); ++i) {
    const bool learnt = is_learnt(store, heads[i].weight);
    result.heads.push_back({to_text(store, database.operators, heads[i].weight, style),
                            (heads[i].negated ? "\\+" : "") + to_text(store, database.operators, heads[i].atom, style),
                            learnt, !learnt || start_value(store, heads[i].weight, values) != none<Term>, weights[i]});
  }
  if (clause.body != "true"_atom) result.body = body_text(store, database.operators, clause.body, style);
  return result;
}

}  // namespace

std::vector<ground::LearntClause> learnt_clauses(Engine& engine, std::span<const ChoiceInstance> choices,
                                                 const Options& options) {
  const Database& database = engine.database();
  std::map<ClauseId, std::map<std::vector<Term>, std::vector<ChoiceId>>> groups;
  for (const ClauseId id : database.clauses.ids())
    if (database.clauses[id].annotation == Annotation::learnt) groups[id];
  for (std::uint32_t i = 0; i < choices.size(); ++i) {
    const auto group = groups.find(choices[i].clause);
    if (group == groups.end()) continue;
    const Clause& clause = database.clauses[group->first];
    const std::vector<Term> values = instance_values(engine.store, clause, choices[i].key);
    group->second[parameter_values(engine.store, database.heads_of(clause), values)].push_back(ChoiceId{i});
  }
  std::vector<ground::LearntClause> result;
  for (auto& [id, instances] : groups) {
    if (instances.empty()) instances[{}];
    for (auto& [values, members] : instances)
      result.emplace_back(describe_learnt(engine, database.clauses[id], values, options)).choices = std::move(members);
  }
  return result;
}

}  // namespace propter::problog
