#include "problog/question/settings.hpp"

#include "base/format.hpp"
#include "problog/question/choices.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

std::string setting_text(Engine& engine, Term term) {
  const Term blanks = engine.store.list(std::vector(1, engine.store.atom("_")));
  return to_text(engine.store, engine.database().operators, fill_blank(engine.store, term, variable(0)),
                 {.names = blanks, .brief = true});
}

/// Calls `visit(clause, head index)` for each head that unifies with the atom, under those bindings.
template <class Visit>
void for_each_head(Engine& engine, Term atom, Visit visit) {
  const Database& database = engine.database();
  PredicateId id = database.find(ModuleId::user, engine.store.name(atom), engine.store.arity(atom));
  if (id == none<PredicateId>) return;
  if (database.predicates[id].causes != none<PredicateId>) id = database.predicates[id].causes;
  const Bindings::Mark start = engine.bindings.mark();
  engine.bindings.open_frame(0);
  EntryCursor cursor = engine.candidates(database.predicates[id], engine.bindings.import(atom));
  engine.bindings.undo(start);
  while (!cursor.done()) {
    const Entry entry = database.predicates[id].entries[cursor.take()];
    const Clause& clause = database.clauses[entry.clause];
    const Bindings::Mark before = engine.bindings.mark();
    engine.bindings.open_frame(clause.variables);
    if (engine.bindings.unify(entry.head, engine.bindings.import(atom))) visit(clause, entry.head_index);
    engine.bindings.undo(before);
  }
}

Term network_family(Engine& engine, Term atom) {
  Store& store = engine.store;
  Term family = none<Term>;
  for_each_head(engine, atom, [&](const Clause& clause, std::uint32_t /*head*/) {
    if (clause.annotation == Annotation::neural && clause.head_count > 1)
      family = engine.bindings.canonical(store.argument(clause.head, 1));
  });
  return family;
}

/// The pattern and the value of `atom`, if it differs from `other` in one argument and no more.
std::optional<OptionText> single_difference(Store& store, Term atom, Term other) {
  if (!store.is(other, store.name(atom), store.arity(atom))) return std::nullopt;
  const bool scoped = store.is(atom, ":"_atom, 2) && store.argument(atom, 0) == store.argument(other, 0);
  const Term inner = scoped ? store.argument(atom, 1) : atom;
  const Term other_inner = scoped ? store.argument(other, 1) : other;
  if (!store.is(other_inner, store.name(inner), store.arity(inner))) return std::nullopt;
  std::vector<Term> arguments(store.arguments(inner).begin(), store.arguments(inner).end());
  Term value = none<Term>;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == store.argument(other_inner, i)) continue;
    if (value != none<Term>) return std::nullopt;
    value = std::exchange(arguments[i], variable(0));
  }
  if (value == none<Term>) return std::nullopt;
  const Term pattern = store.compound(store.name(inner), arguments);
  return OptionText{scoped ? store.compound(":"_atom, {store.argument(atom, 0), pattern}) : pattern, value};
}

void refuse_if_ambiguous(Engine& engine, Term atom, Span span, Written written) {
  for_each_head(engine, atom, [&](const Clause& clause, std::uint32_t /*head*/) {
    for (const Head& head : engine.database().heads_of(clause)) {
      const Term other = engine.bindings.resolve(head.atom);
      const auto variable = head.negated ? std::nullopt : single_difference(engine.store, atom, other);
      if (!variable) continue;
      const std::string name = setting_text(engine, atom);
      const auto spelling = [&](const std::string& subject, const std::string& value) {
        return written == Written::in_file ? formatted("intervene({}, {}).", subject, value)
                                           : formatted("-i '{}={}'", subject, value);
      };
      Diagnostic error(
          "AmbiguousIntervention", formatted("forcing {} could mean two things", name), span,
          formatted("to make every other value false, write {}\n      to force this atom alone, write {}",
                    spelling(setting_text(engine, variable->subject), setting_text(engine, variable->value)),
                    spelling(name, "true")));
      error.notes.emplace_back(formatted("{} is a head of the same annotated disjunction", setting_text(engine, other)),
                               clause.span);
      throw std::move(error);
    }
  });
}

/// A network's outcomes are declared, so a value that no clause has is a slip.
void refuse_unknown_outcome(Engine& engine, Term pattern, Term value, Span span) {
  Store& store = engine.store;
  const Term family = network_family(engine, pattern);
  if (family == none<Term>) return;
  bool known = false;
  for_each_head(engine, fill_blank(store, pattern, value), [&](const Clause&, std::uint32_t) { known = true; });
  if (known) return;
  std::string outcomes;
  for_each_head(engine, pattern, [&](const Clause& clause, std::uint32_t head) {
    if (clause.annotation != Annotation::neural) return;
    const Term atom = engine.bindings.resolve(engine.database().heads_of(clause)[head].atom);
    if (const auto one = single_difference(store, atom, family); one && outcomes.size() < 100)
      outcomes += (outcomes.empty() ? "" : ", ") + setting_text(engine, one->value);
  });
  throw Diagnostic("InvalidValue",
                   formatted("{} is no outcome of {}", setting_text(engine, value), setting_text(engine, pattern)),
                   span, "its network has " + outcomes);
}

}  // namespace

Setting intervention(Engine& engine, OptionText text, Span span, Written written) {
  const Asked asked = asked_literal(engine, text.subject, span);
  const bool bare = text.value == none<Term>;
  const bool sweep = text.value == "*"_atom;
  if (is_ground(asked.atom)) {
    Setting setting{asked.atom, every_value, span, network_family(engine, asked.atom)};
    if (sweep) return setting;
    const bool holds = asked.positive == (bare || require_truth(engine, asked.atom, text.value, span) == "true"_atom);
    if (bare && holds && setting.family == none<Term>) refuse_if_ambiguous(engine, asked.atom, span, written);
    setting.value = holds ? "true"_atom : "false"_atom;
    if (!holds) setting.family = none<Term>;
    return setting;
  }
  if (bare || !asked.positive || !is_ground(text.value) || count_blanks(engine.store, asked.atom) != 1)
    throw Diagnostic("NonGroundQuery",
                     formatted("it is unclear which atoms of {} are meant", setting_text(engine, asked.atom)), span,
                     "name one ground atom, or leave one blank and give its value, as in colour(ball,_)=red\n"
                     "      to force many atoms, add a rule, as in intervene(ill(X), false) :- person(X).");
  const Term pattern = fill_blank(engine.store, asked.atom, variable(0));
  if (!sweep) refuse_unknown_outcome(engine, pattern, text.value, span);
  return {pattern, sweep ? every_value : text.value, span, pattern};
}

void guard_setting(Engine& engine, Setting& setting) {
  Store& store = engine.store;
  const Term name = store.name(setting.subject);
  const std::uint32_t arity = store.arity(setting.subject);
  setting.predicate = engine.database().find(ModuleId::user, name, arity);
  if (setting.predicate == none<PredicateId>)
    setting.predicate = engine.writable_database().mention(store, ModuleId::user, name, arity);
  const Predicate& predicate = engine.database().predicates[setting.predicate];
  if (predicate.builtin != nullptr && !predicate.builtin->has(Builtin::replaceable))
    throw Diagnostic("AccessError", formatted("{}/{} is built in and cannot be forced", store.text(name), arity),
                     setting.span);
  if (predicate.name != name)
    throw Diagnostic("AccessError",
                     formatted("{}/{} was imported under another name and cannot be forced", store.text(name), arity),
                     setting.span);

  Guard& guard = engine.guards[setting.predicate];
  if (setting.family != none<Term> && std::ranges::count(guard.patterns, setting.family) == 0)
    guard.patterns.push_back(setting.family);
  const bool is_atom = is_ground(setting.subject);
  if (is_atom) guard.atoms.insert(setting.subject);
  if (setting.value == (is_atom ? "false"_atom : every_value)) return;
  const Term asserted = fill_blank(store, setting.subject, setting.value);
  if (guard.asserted.insert(asserted).second) guard.asserted_in_order.push_back(asserted);
}

void check_setting_is_known(const Engine& engine, const Program& program, const Setting& setting) {
  if (raw(setting.predicate) >= program.database->predicates.size() && !engine.guards.at(setting.predicate).called &&
      !engine.database().unknown_fails)
    throw engine.unknown_predicate(setting.subject, setting.span);
}

void warn_of_slips(Engine& engine, const Program& program, const Setting& setting, std::span<const Asked> asked) {
  Store& store = engine.store;
  if (setting.value == every_value) return;
  const bool has_blank = !is_ground(setting.subject);
  const Term forced = fill_blank(store, setting.subject, setting.value);
  const auto is_known = [&](Term constant) {
    return !store.is_atom(constant) || program.store->find_atom(store.text(constant)) != none<Term> ||
           std::ranges::any_of(
               asked, [&](const Asked& one) { return std::ranges::count(store.arguments(one.atom), constant) > 0; });
  };
  if (const auto constants = store.arguments(forced); !std::ranges::all_of(constants, is_known))
    engine.budget.warn(formatted("{} is forced, but neither the program nor the question has the name {}",
                                 setting_text(engine, forced),
                                 setting_text(engine, *std::ranges::find_if_not(constants, is_known))));
  if (!has_blank || (setting.value != "true"_atom && setting.value != "false"_atom)) return;
  const Term opposite = fill_blank(store, setting.subject, setting.value == "true"_atom ? "false"_atom : "true"_atom);
  const std::vector<Term>& reached = engine.guards.at(setting.predicate).reached;
  const auto other =
      std::ranges::find_if(reached, [&](Term atom) { return atom != forced && engine.matches(setting.subject, atom); });
  if (other != reached.end() && std::ranges::count(reached, opposite) == 0)
    engine.budget.warn(formatted(
        "the value fills the blank, so this makes {} true and {} false; to force every instance, add a rule such as "
        "intervene(ill(X), {}) :- person(X).",
        setting_text(engine, forced), setting_text(engine, *other), store.text(setting.value)));
}

}  // namespace propter::problog
