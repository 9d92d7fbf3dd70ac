// Built-ins that make choices, read probabilities, or look at a sampled world.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/question/asker.hpp"

namespace propter::problog {
namespace {

constexpr unsigned max_subquery_depth = 32;

bool subquery(const Call& c) { return subquery_in(c, 0, c.engine.shared_database()); }

/// One many-valued choice per name, key, weights and items. `answer(i)` is what outcome i unifies with `target`.
template <class MakeAnswer>
bool pick(const Call& c, std::string_view name, std::vector<double> weights, std::span<const Term> items, Term target,
          MakeAnswer answer) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (!std::isfinite(total) || std::ranges::any_of(weights, [](double weight) { return weight < 0; }))
    throw Diagnostic("InvalidValue", formatted("the weights of {} must be finite and not negative", name));
  if (total == 0) return false;
  if (!std::ranges::all_of(items, is_ground))
    throw Diagnostic("NonGroundProbabilisticClause", formatted("the list of {} has a variable in it", name));
  std::vector<Term> shares;
  shares.reserve(weights.size());
  for (const double weight : weights) shares.push_back(c.store.real(weight / total));
  const Term key = c.store.compound(
      "$"_atom, {c.store.compound(c.store.atom(name), {c.ground(0)}), c.store.list(shares), c.store.list(items)});
  const auto count = static_cast<std::uint32_t>(items.size());
  std::vector<Answer> answers;
  for (std::uint32_t i = 0; i < count; ++i, c.budget.poll())
    if (const Literal literal = c.engine.outcome(none<ClauseId>, key, count, i); literal != never)
      answers.push_back({answer(i), literal});
  return c.engine.offer(target, answers, Engine::Variables::of_frame);
}

bool sample_uniform(const Call& c) {
  const std::vector<Term> items = c.list(1);
  return pick(c, "sample_uniform1", std::vector(items.size(), 1.0), items, c[2],
              [&](std::size_t i) { return items[i]; });
}

/// `select_weighted(Id, Weights, List, X, Rest)`
bool select_weighted(const Call& c) {
  std::vector<double> weights;
  for (const Term weight : c.list(1)) weights.push_back(c.arithmetic.real(weight));
  const std::vector<Term> items = c.list(2);
  if (items.size() != weights.size()) c.wrong(1, "a list with one weight per item");
  Term after = c.resolved(2);
  std::size_t passed = 0;
  return pick(c, "select_weighted", weights, items, c.store.compound("$"_atom, {c[3], c[4]}), [&](std::size_t i) {
    for (; passed <= i; ++passed) after = c.store.argument(after, 1);
    return c.store.compound("$"_atom, {items[i], c.store.list(std::span(items).first(i), after)});
  });
}

World& sampled_world(const Call& c) {
  if (c.engine.world == nullptr)
    throw Diagnostic("UnknownClause", formatted("no clauses found for {}/2", c.store.text(c.store.name(c.goal))), {},
                     "it is built in only for propter sample");
  return *c.engine.world;
}

bool sampled_value(const Call& c) {
  const World& world = sampled_world(c);
  const TableId id = c.engine.demand(c.callable(0), Mode::answers);
  if (id == none<TableId>) return false;
  std::vector<Answer> answers = c.engine.instances(id);
  for (Answer& answer : answers) {
    const Term value = world.value(answer.values);
    answer.values = c.store.compound("$"_atom, {answer.values, value == none<Term> ? "true"_atom : value});
  }
  return c.engine.offer(c.store.compound("$"_atom, {c[0], c[1]}), answers, Engine::Variables::own);
}

bool previous_sample(const Call& c) {
  const auto atoms = sampled_world(c).previous();
  if (!atoms) return c.engine.call(c.callable(1));
  std::vector<Answer> answers;
  for (const Term atom : *atoms) answers.push_back({atom});
  return c.engine.offer(c[0], answers, Engine::Variables::own);
}

}  // namespace

// It has an engine of its own, so it sees neither the program's evidence nor any intervention.
bool subquery_in(const Call& c, std::size_t first, std::shared_ptr<const Database> database) {
  Engine& outer = c.engine;
  if (!outer.environment.infer) throw Diagnostic("GroundingError", "subquery is not available here");
  if (outer.nesting == max_subquery_depth)
    throw Diagnostic("IndirectCallCycleError", formatted("subqueries are nested more than {} deep", max_subquery_depth),
                     {}, "a subquery cannot depend on itself");
  c.depends_on_mode(c[first]);
  Engine engine(outer.shared_store, std::move(database), outer.sources, outer.environment, outer.budget);
  engine.nesting = outer.nesting + 1;
  engine.max_steps = outer.max_steps;
  const Span span = outer.current_span();
  const Options options;
  ground::Grounding grounding;
  Emitter emitter(engine, options, grounding);
  Asker asker(engine, emitter);
  const Asked query = asked_literal(engine, c.bindings.canonical(c.callable(first)), span);
  std::vector<Term> atoms;
  asker.ask(query, grounding.question.queries, &atoms);
  if (c.arity() > first + 2)
    for (const Term each : c.list(first + 2))
      asker.ask(asked_literal(engine, c.bindings.canonical(each), span), grounding.question.evidence);
  emitter.finish();
  if (!grounding.neural_calls.empty())
    throw Diagnostic("GroundingError", "a subquery cannot depend on a network", {},
                     "fill in the outputs first, with propter materialize");
  const std::vector<double> probabilities = outer.environment.infer(grounding);
  std::vector<Answer> answers;
  answers.reserve(atoms.size());
  for (std::size_t i = 0; i < atoms.size(); ++i)
    answers.push_back({c.store.compound("$"_atom, {atoms[i], c.store.real(probabilities[i])})});
  const Term atom = asked_literal(engine, c.resolved(first), span).atom;
  return outer.offer(c.store.compound("$"_atom, {atom, c[first + 1]}), answers, Engine::Variables::own);
}

std::span<const Builtin> probability_builtins() {
  static constexpr Builtin table[] = {
      {"subquery", 2, 3, 0, subquery},
      {"subquery", 5, 5, 0, subquery},
      {"sample_uniform1", 3, 3, 0, sample_uniform},
      {"select_weighted", 5, 5, 0, select_weighted, "lists"},
      {"value", 2, 2, Builtin::replaceable, sampled_value},
      {"sample", 2, 2, Builtin::replaceable, sampled_value},
      {"previous", 2, 2, Builtin::replaceable, previous_sample},
  };
  return table;
}

}  // namespace propter::problog
