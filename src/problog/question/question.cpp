#include "problog/question/question.hpp"

#include "base/format.hpp"
#include "problog/program/body.hpp"
#include "problog/question/option_text.hpp"
#include "problog/question/settings.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

/// `colour(ball,_)=red` is an atom, and so is `x(_)=true` if x has that value. Otherwise the value is a truth value.
Asked observation_of_option(Engine& engine, OptionText option, Span span) {
  Asked asked = asked_literal(engine, option.subject, span);
  if (option.value == none<Term>) return asked;
  const Term truth = truth_value(engine.store, option.value);
  if (count_blanks(engine.store, asked.atom) == 1 && is_ground(option.value)) {
    const auto& answers = engine.table(engine.solve(asked.atom, span)).answers;
    if (truth == none<Term> || std::ranges::any_of(answers, [&](const Answer& answer) {
          return answer.values == "true"_atom || answer.values == "false"_atom;
        }))
      return {fill_blank(engine.store, asked.atom, option.value), asked.positive, span};
  }
  asked.positive = asked.positive == (require_truth(engine, asked.atom, option.value, span) == "true"_atom);
  return asked;
}

std::vector<Asked> read_observations(Engine& engine, const Program& program, Term directive, bool from_file,
                                     std::span<const Span> texts) {
  std::vector<Asked> result;
  for (std::uint32_t arity = 1; arity <= 2 && from_file; ++arity)
    for_each_directive(engine, directive, arity, [&](Term fact, Span span) {
      if (const auto asked = observation(engine, fact, span)) result.push_back(*asked);
    });
  for (const Span text : texts)
    result.push_back(observation_of_option(engine, read_option(engine, program, text), text));
  return result;
}

}  // namespace

Asked asked_literal(const Engine& engine, Term literal, Span span) {
  const Store& store = engine.store;
  Asked asked{literal, true, span};
  for (; is_negation(store, asked.atom); asked.positive = !asked.positive) asked.atom = store.argument(asked.atom, 0);
  if (!store.is_callable(asked.atom) || is_control(store, asked.atom))
    throw Diagnostic("GroundingError",
                     is_variable(asked.atom)
                         ? "an atom is needed here, not a variable"
                         : formatted("an atom is needed here, not {}",
                                     to_text(store, engine.database().operators, asked.atom, {.brief = true})),
                     span,
                     is_variable(asked.atom)         ? "an atom starts with a small letter"
                     : is_control(store, asked.atom) ? "give the goal a name with a rule, and use that"
                                                     : "");
  return asked;
}

void for_each_directive(Engine& engine, Term name, std::uint32_t arity, const std::function<void(Term, Span)>& visit) {
  Store& store = engine.store;
  const std::shared_ptr<const Database> database = engine.shared_database();
  const PredicateId id = database->find(ModuleId::user, name, arity);
  for (std::size_t i = 0; id != none<PredicateId> && i < database->written_entries(id).size(); ++i) {
    engine.budget.poll();
    const Entry entry = database->written_entries(id)[i];
    const Clause clause = database->clauses[entry.clause];
    if (database->is_erased(entry.clause)) continue;
    if (clause.code == 0) {
      visit(entry.head, clause.span);
      continue;
    }
    const Term goal = store.compound(","_atom, {store.compound("="_atom, {entry.head, entry.head}), clause.body});
    boost::unordered_flat_set<Term> seen;
    for (const Answer& answer : engine.instances(engine.solve(goal, clause.span, clause.module)))
      if (const Term head = store.argument(store.argument(answer.values, 0), 0); seen.insert(head).second)
        visit(head, clause.span);
  }
}

std::optional<Asked> observation(const Engine& engine, Term fact, Span span) {
  const auto arguments = engine.store.arguments(fact);
  Asked asked = asked_literal(engine, arguments[0], span);
  if (arguments.size() == 1) return asked;
  if (arguments[1] == "none"_atom) return std::nullopt;
  asked.positive = asked.positive == (require_truth(engine, asked.atom, arguments[1], span) == "true"_atom);
  return asked;
}

std::vector<Asked> each_instance(Engine& engine, std::span<const Asked> observations) {
  std::vector<Asked> result;
  for (const Asked& asked : observations) {
    const auto answers =
        is_ground(asked.atom) ? std::vector<Answer>() : engine.instances(engine.solve(asked.atom, asked.span));
    if (answers.empty()) result.push_back(asked);
    for (const Answer& answer : answers) result.push_back({answer.values, asked.positive, asked.span});
  }
  return result;
}

Conditions read_conditions(Engine& engine, const Program& program, const ground::Request& request,
                           const Options& options) {
  const bool from_file = options.file_conditions;
  Conditions result;
  result.evidence =
      each_instance(engine, read_observations(engine, program, "evidence"_atom, from_file, request.evidence));
  result.after = read_observations(engine, program, "evidence_after"_atom, from_file, request.after);
  for (std::uint32_t arity = 1; arity <= 2 && from_file; ++arity)
    for_each_directive(engine, "intervene"_atom, arity, [&](Term fact, Span span) {
      const auto arguments = engine.store.arguments(fact);
      result.interventions.push_back(
          intervention(engine, {arguments[0], arity == 2 ? arguments[1] : none<Term>}, span, Written::in_file));
    });
  for (const Span text : request.interventions)
    result.interventions.push_back(intervention(engine, read_option(engine, program, text), text, Written::as_option));
  const auto open_setting = [&](Span text) {
    return intervention(engine, {read_query_option(engine, program, text), "*"_atom}, text, Written::as_option);
  };
  for (const Span text : request.observable) result.observable.push_back(open_setting(text));
  for (const Span text : request.forcible) result.forcible.push_back(open_setting(text));
  return result;
}

std::vector<Asked> read_queries(Engine& engine, const Program& program, const ground::Request& request,
                                const Options& options) {
  std::vector<Asked> queries;
  if (options.file_queries)
    for_each_directive(engine, "query"_atom, 1, [&](Term fact, Span span) {
      queries.push_back(asked_literal(engine, engine.store.argument(fact, 0), span));
    });
  for (const Span text : request.queries)
    queries.push_back(asked_literal(engine, read_query_option(engine, program, text), text));
  if (queries.empty() && options.file_queries)
    for (const NetworkVariable& each : program.network_variables)
      queries.push_back({engine.store.compound(each.predicate, {variable(0)})});
  return queries;
}

}  // namespace propter::problog
