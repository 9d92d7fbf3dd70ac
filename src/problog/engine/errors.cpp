// The engine's errors: what went wrong, in the user's own words and at the user's own goal.
#include <algorithm>

#include "base/format.hpp"
#include "base/spelling.hpp"
#include "problog/engine/engine.hpp"
#include "problog/library/library.hpp"
#include "problog/syntax/reader.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

std::string advice_on_unknown(const Store& store, const Database& database, Term name, std::uint32_t arity) {
  if (name == "!"_atom) return "there is no cut; use ( Condition -> Then ; Else ) or library(cut)";
  if (name == "."_atom) return "a list is not a goal";
  if (const auto library = library_exporting(store.text(name), arity); !library.empty())
    return formatted("add  :- use_module(library({})).", library);
  std::vector<std::string_view> names;
  for (const Predicate& predicate : database.predicates) {
    if (!predicate.defined || predicate.module != ModuleId::user) continue;
    if (predicate.name == name)
      return formatted("there is {}/{}; check the number of arguments", store.text(name), predicate.arity);
    names.push_back(store.text(predicate.name));
  }
  for (const Builtin* builtin : all_builtins())
    if (builtin->library.empty() && builtin->name != store.text(name)) names.push_back(builtin->name);
  const std::string_view nearest = nearest_name(store.text(name), names);
  if (!nearest.empty()) return formatted("did you mean {}?", nearest);
  return "define it, or add  :- unknown(fail).  to make undefined predicates false";
}

}  // namespace

Diagnostic Engine::unknown_predicate(Term goal, Span where) const {
  const Term name = store.name(goal);
  return {"UnknownClause",
          formatted("no clauses found for {}/{}", to_text(store, database_->operators, name, {.brief = true}),
                    store.arity(goal)),
          where, advice_on_unknown(store, *database_, name, store.arity(goal))};
}

std::string Engine::show(Term term) const {
  const ClauseId clause = frames_.empty() ? none<ClauseId> : frames_.back().clause;
  const Term names = clause == none<ClauseId> ? nil : database_->clauses[clause].names;
  return to_text(store, database_->operators, term, {.values = bindings.frame(), .names = names, .brief = true});
}

Span Engine::current_span() const {
  for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame)
    if (frame->clause != none<ClauseId> && !database_->modules[frame->module].library)
      return database_->clauses[frame->clause].span;
  return outer_span_;
}

void Engine::explain(Diagnostic& error) {
  if (error.span.known()) return;
  const bool about_values = error.kind == "ArithmeticError" || error.kind == "OccursCheck" ||
                            (error.kind == "CallModeError" && error.message.starts_with("arithmetic"));
  if (about_values && !frames_.empty() && goal_at(step_).step <= Goal::Step::negate)
    error.message += formatted(", in {}", show(goal_at(step_).term));
  error.span = outer_span_;
  std::uint32_t at = step_;
  for (auto frame = frames_.rbegin(); frame != frames_.rend(); at = frame++->caller_step) {
    if (frame->clause == none<ClauseId> || database_->modules[frame->module].library) continue;
    const Span clause = database_->clauses[frame->clause].span;
    if (clause.known()) error.span = clause;
    if (!clause.known() || goal_at(at).step > Goal::Step::negate) return;
    try {
      if (const Span goal = Reader(store, database_->operators, sources, clause, budget).locate(goal_at(at).term);
          goal.known())
        error.span = goal;
    } catch (const Diagnostic&) {
      error.span = clause;  // the operators have changed since the clause was read
    }
    return;
  }
}

void Engine::name_what_grows(const std::string& kind, const std::string& message) const {
  // The newest tables show what is growing now, and looking at no more keeps stopping quick.
  constexpr std::size_t looked_at = 100'000;
  boost::unordered_flat_map<PredicateId, std::size_t> sizes;
  const Table* largest = nullptr;
  const auto count = [&](const Table& each) {
    if (each.predicate == none<PredicateId>) return;
    const std::size_t size = sizes[each.predicate] += 1 + each.answers.size();
    if (largest == nullptr || size >= sizes[largest->predicate]) largest = &each;
  };
  for (const Unfinished& each : std::span(unfinished_).last(std::min(looked_at, unfinished_.size())))
    count(table(each.table));
  std::for_each(tables_.end() - static_cast<std::ptrdiff_t>(std::min(looked_at, tables_.size())), tables_.end(), count);
  Diagnostic error(kind, message, current_span());
  error.failure = Failure::limit;
  constexpr std::size_t worth_naming = 100;
  if (largest != nullptr && sizes[largest->predicate] >= worth_naming) {
    const Predicate& predicate = database_->predicates[largest->predicate];
    const Term latest =
        largest->answers.empty() ? largest->goal : instance(store, *largest, largest->answers.back().values);
    error.message += formatted("; {}/{} grows most, and has got to {}", store.text(predicate.name), predicate.arity,
                               to_text(store, database_->operators, latest, {.brief = true}));
    if (!predicate.entries.empty() && !database_->modules[predicate.module].library)
      error.span = database_->clauses[predicate.entries.back().clause].span;
    error.help = "if its recursion has no end, bound it, or estimate the answer with --samples";
  }
  throw std::move(error);
}

void Engine::unbound_choice(const Clause& clause, Term key) const {
  const auto values = store.arguments(key);
  const Term unbound = store.argument(clause.key, std::ranges::find_if_not(values, is_ground) - values.begin());
  const std::string name = to_text(store, database_->operators, unbound, {.names = clause.names});
  throw Diagnostic(
      "NonGroundProbabilisticClause",
      formatted("{} has no value after this clause has succeeded, so it is unclear which choice is meant", name),
      clause.span, formatted("bind {} in the body or in the call", name));
}

void Engine::circular_collection() const {
  throw Diagnostic("IndirectCallCycleError",
                   "this goal needs all the answers of a call that depends on the goal itself", {},
                   "a recursion cannot pass through findall, an aggregate or the condition of ->");
}

}  // namespace propter::problog
