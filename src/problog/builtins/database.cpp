// Reading and changing the clauses, and the directives that do.
#include <algorithm>

#include "base/format.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/engine/engine.hpp"
#include "problog/program/body.hpp"
#include "problog/program/clause_builder.hpp"

namespace propter::problog {
namespace {

/// Calls `visit(entry, clause)` for the clauses that may have this head, until it returns false.
template <class Visit>
void for_each_clause(const Call& c, Term head, Visit visit) {
  const auto database = c.engine.shared_database();
  const auto visit_predicate = [&](PredicateId id) {
    if (database->predicates[id].causes != none<PredicateId>) id = database->predicates[id].causes;
    const Predicate& predicate = database->predicates[id];
    for (EntryCursor cursor = is_variable(head)
                                  ? EntryCursor{.end = static_cast<std::uint32_t>(predicate.entries.size())}
                                  : c.engine.candidates(predicate, head);
         !cursor.done();) {
      const Entry entry = predicate.entries[cursor.take()];
      if (!database->is_erased(entry.clause) && !visit(entry, database->clauses[entry.clause])) return;
    }
  };
  if (is_variable(head)) {
    for (const PredicateId id : database->predicates.ids())
      if (database->is_visible(id)) visit_predicate(id);
  } else if (const PredicateId id = database->find(ModuleId::user, c.store.name(head), c.store.arity(head));
             id != none<PredicateId>) {
    visit_predicate(id);
  }
}

bool clause_of(const Call& c) {
  std::vector<Answer> clauses;
  for_each_clause(c, c.unbound(0) ? c[0] : c.callable(0), [&](Entry entry, const Clause& clause) {
    const Term weight = clause.annotation == Annotation::plain
                            ? c.store.real(1)
                            : c.engine.database().heads_of(clause)[entry.head_index].weight;
    clauses.push_back({c.store.compound(c.store.name(c.goal),
                                        std::span<const Term>({entry.head, clause.body, weight}).first(c.arity()))});
    return true;
  });
  return c.engine.offer(c.goal, clauses, Engine::Variables::own);
}

bool assert_clause(const Call& c) {
  std::vector<Term> variables;
  const Term term = c.bindings.canonical(c.callable(0), variables);
  std::vector<Term> heads;
  flatten(c.store, is_rule(c.store, term) ? c.store.argument(term, 0) : term, ";"_atom, heads);
  for (const Term head : heads)
    if (is_negation(c.store, is_annotated(c.store, head) ? c.store.argument(head, 1) : head))
      c.wrong(0, "a clause with no negated head");
  ClauseBuilder(c.store, c.engine.writable_database(), c.budget)
      .add({term, nil, static_cast<std::uint32_t>(variables.size()), c.engine.current_span()}, ModuleId::user);
  c.engine.clauses_changed();
  return true;
}

void erase_clauses(const Call& c, Term head, std::span<const ClauseId> clauses) {
  if (clauses.empty()) return;
  Database& database = c.engine.writable_database();
  database.erased.resize(database.clauses.size());
  for (const ClauseId id : clauses) database.erased[id] = true;
  c.engine.clauses_changed();
  if (is_variable(head)) return;
  Predicate& predicate = database.predicates[database.find(ModuleId::user, c.store.name(head), c.store.arity(head))];
  while (predicate.first_unerased < predicate.entries.size() &&
         database.is_erased(predicate.entries[predicate.first_unerased].clause))
    ++predicate.first_unerased;
}

template <bool all>
bool retract_clause(const Call& c) {
  const bool with_body = is_rule(c.store, c.callable(0));
  const Term head = with_body ? c.bindings.look(c.store.argument(c[0], 0)) : c[0];
  std::vector<ClauseId> found;
  Term last = nil;
  for_each_clause(c, head, [&](Entry entry, const Clause& clause) {
    last = c.bindings.import(with_body ? c.store.compound(c.store.name(c[0]), {entry.head, clause.body}) : entry.head);
    if (c.bindings.unifiable(c[0], last)) found.push_back(entry.clause);
    return all || found.empty();
  });
  erase_clauses(c, head, found);
  return all || (!found.empty() && c.unify(0, last));
}

template <bool at_front>
bool add_record(const Call& c) {
  const Term key = c.ground(0);
  Database& database = c.engine.writable_database();
  const Record record{key, c.bindings.canonical(c[1]), ++database.record_count};
  at_front ? database.records.push_front(record) : database.records.push_back(record);
  c.engine.clauses_changed();
  return c.arity() == 2 || c.unify(2, small(record.reference));
}

bool recorded(const Call& c) {
  const Term key = c.resolved(0);
  std::vector<Answer> found;
  for (const Record& record : c.engine.database().records)
    if (!is_ground(key) || key == record.key)
      found.push_back({c.store.compound(
          c.store.name(c.goal),
          std::span<const Term>({record.key, record.value, small(record.reference)}).first(c.arity()))});
  return c.engine.offer(c.goal, found, Engine::Variables::own);
}

bool erase_record(const Call& c) {
  const std::int64_t reference = c.integer(0);
  c.engine.clauses_changed();
  return std::erase_if(c.engine.writable_database().records,
                       [&](const Record& each) { return each.reference == reference; }) != 0;
}

bool record_instance(const Call& c) {
  const auto& records = c.engine.database().records;
  const auto record = std::ranges::find(records, c.integer(0), &Record::reference);
  return record != records.end() && c.unify(1, c.bindings.import(record->value));
}

bool current_key(const Call& c) {
  std::vector<Term> keys;
  boost::unordered_flat_set<Term> seen;
  for (const Record& record : c.engine.database().records)
    if (seen.insert(record.key).second) keys.push_back(record.key);
  return c.each(c[0], keys);
}

/// One item, a list, or items between commas.
std::vector<Term> one_or_more(const Call& c, Term term) {
  std::vector<Term> items;
  c.store.is_pair(term) ? void(list_items(c.store, term, items)) : flatten(c.store, term, ","_atom, items);
  return items;
}

bool declare_predicates(const Call& c) {
  for (const Term item : one_or_more(c, c.ground(0))) {
    if (!is_indicator(c.store, item)) c.wrong(0, "name/arity");
    Database& database = c.engine.writable_database();
    Predicate& predicate = database.predicates[database.mention(c.store, ModuleId::user, c.store.argument(item, 0),
                                                                payload(c.store.argument(item, 1)))];
    if (predicate.builtin == nullptr || predicate.builtin->has(Builtin::replaceable)) predicate.defined = true;
  }
  return true;
}

bool define_operator(const Call& c) {
  constexpr std::string_view fixities[] = {"xfx", "xfy", "yfx", "fx", "fy", "xf", "yf"};
  if (c.integer(0) < 0 || c.integer(0) > 1200) c.wrong(0, "between 0 and 1200");
  const auto* fixity = std::ranges::find(fixities, c.text(1));
  if (fixity == std::end(fixities)) c.wrong(1, "xfx, xfy, yfx, fx, fy, xf or yf");
  for (const Term name : one_or_more(c, c.ground(2))) {
    const std::string_view text = c.store.is_atom(name) ? c.store.text(name) : "";
    const bool readable = !text.empty() && name != "."_atom &&
                          ((is_lower(text.front()) && word_length(text) == text.size()) ||
                           (text.size() <= 16 && std::ranges::all_of(text, is_symbol)));
    if (!readable) c.wrong(2, "a word or a run of symbols");
    c.engine.writable_database().operators.define(
        name, {static_cast<std::uint16_t>(c.integer(0)), static_cast<Fixity>(fixity - fixities)});
  }
  return true;
}

bool set_unknown(const Call& c) {
  c.engine.writable_database().unknown_fails = c.text(0) == "fail";
  return true;
}

bool request_files(const Call& c, Term files, Term selection) {
  if (c.engine.loading == nullptr)
    throw Diagnostic("GroundingError", "a file can be loaded only by a directive", {},
                     "write  :- consult(file).  on a line of its own");
  for (const Term file : one_or_more(c, files))
    c.engine.load_requests.push_back(c.store.compound("$"_atom, {file, selection}));
  return true;
}
bool load_files(const Call& c) { return request_files(c, c.ground(0), c.arity() == 2 ? c.ground(1) : "all"_atom); }

}  // namespace

std::span<const Builtin> database_builtins() {
  constexpr unsigned single = Builtin::single;
  constexpr unsigned added = single | Builtin::replaceable;
  static constexpr Builtin table[] = {
      {"clause", 2, 3, 0, clause_of},
      {"consult", 1, 1, single, load_files},
      {"use_module", 1, 2, single, load_files},
      {".", 2, 2, single, [](const Call& c) { return request_files(c, c.bindings.resolve(c.goal), "all"_atom); }},
      {"unknown", 1, 1, single, set_unknown},
      {"op", 3, 3, added, define_operator},
      {"dynamic", 1, 1, added, declare_predicates},
      {"discontiguous", 1, 1, added, declare_predicates},
      {"multifile", 1, 1, added, declare_predicates},
      {"assertz", 1, 1, single, assert_clause, "assert"},
      {"retract", 1, 1, single, retract_clause<false>, "assert"},
      {"retractall", 1, 1, single, retract_clause<true>, "assert"},
      {"recorda", 2, 3, single, add_record<true>, "record"},
      {"recordz", 2, 3, single, add_record<false>, "record"},
      {"recorded", 2, 3, 0, recorded, "record"},
      {"erase", 1, 1, single, erase_record, "record"},
      {"instance", 2, 2, single, record_instance, "record"},
      {"current_key", 1, 1, 0, current_key, "record"},
  };
  return table;
}

}  // namespace propter::problog
