#include "base/format.hpp"
#include "problog/problog.hpp"
#include "problog/program/clause_builder.hpp"
#include "problog/question/asker.hpp"
#include "problog/question/settings.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

/// `decision(a).` is `?::a.`
void declare_decisions(Engine& engine) {
  std::vector<Statement> declared;
  for_each_directive(engine, "decision"_atom, 1, [&](Term fact, Span span) {
    const Term atom = engine.store.argument(fact, 0);
    if (!is_ground(atom)) throw Diagnostic("NonGroundProbabilisticClause", "a decision must be ground", span);
    declared.push_back({.term = engine.store.compound("::"_atom, {"?"_atom, atom}), .span = span});
  });
  for (const Statement& each : declared)
    ClauseBuilder(engine.store, engine.writable_database(), engine.budget).add(each, ModuleId::user);
  engine.forget_tables();
}

std::vector<std::pair<Asked, double>> read_utilities(Engine& engine) {
  std::vector<std::pair<Asked, double>> utilities;
  for_each_directive(engine, "utility"_atom, 2, [&](Term fact, Span span) {
    const Term value = engine.store.argument(fact, 1);
    try {
      if (!is_ground(value)) throw Diagnostic("CallModeError", "it has a variable");
      utilities.emplace_back(asked_literal(engine, engine.store.argument(fact, 0), span),
                             engine.arithmetic.real(value));
    } catch (const Diagnostic& error) {
      if (error.span.known()) throw;
      throw Diagnostic("InvalidValue", formatted("this utility has no value: {}", error.message), span);
    }
  });
  return utilities;
}

}  // namespace

ground::Grounding ground(const std::shared_ptr<const Program>& program, const Sources& sources,
                         const ground::Request& request, const Options& options, const Environment& environment,
                         Budget& budget) {
  Engine engine(std::make_shared<Store>(program->store), program->database, sources, environment, budget);
  engine.max_steps = request.max_steps;
  if (options.decisions) declare_decisions(engine);

  // What is asked must not depend on what else is kept for forcing, so it is read before anything is.
  Conditions conditions = read_conditions(engine, *program, request, options);
  const auto utilities = options.decisions ? read_utilities(engine) : std::vector<std::pair<Asked, double>>();
  for (Setting& setting : conditions.interventions) guard_setting(engine, setting);
  if (!engine.guards.empty()) engine.forget_tables();
  const std::vector<Asked> queries = read_queries(engine, *program, request, options);
  for (Setting& setting : conditions.forcible) guard_setting(engine, setting);
  engine.keep_all = request.keep_all;
  if (request.keep_all || !conditions.forcible.empty()) engine.forget_tables();

  ground::Grounding result;
  ground::Question& question = result.question;
  Emitter emitter(engine, options, result);
  Asker asker(engine, emitter);
  question.queries = asker.ask_queries(queries);
  for (const Asked& asked : conditions.evidence) asker.ask(asked, question.evidence);
  for (const Asked& asked : conditions.after) asker.ask(asked, question.after);
  for (const auto& [asked, value] : utilities)
    for (ground::NamedLiteral& literal : asker.ask_queries({&asked, 1}))
      question.utilities.push_back({std::move(literal), value});
  for (const Setting& setting : conditions.observable) question.observable.push_back(asker.observable(setting));
  for (const auto* settings : {&conditions.interventions, &conditions.forcible})
    for (const Setting& setting : *settings) {
      check_setting_is_known(engine, *program, setting);
      asker.reach(setting);
    }
  for (const Setting& setting : conditions.interventions) question.interventions.push_back(asker.forced(setting));
  if (!conditions.interventions.empty()) {
    std::vector<Asked> asked = queries;
    for (const auto* more : {&conditions.evidence, &conditions.after})
      asked.insert(asked.end(), more->begin(), more->end());
    for (const Setting& setting : conditions.interventions) warn_of_slips(engine, *program, setting, asked);
  }
  for (const Setting& setting : conditions.forcible) question.forcible.push_back(asker.forced(setting));
  emitter.finish();
  return result;
}

}  // namespace propter::problog
