// Calls that see only some of the clauses. A scope is `$(List)`, with the clauses' numbers in order.
#include <algorithm>

#include "problog/builtins/builtin.hpp"
#include "problog/engine/engine.hpp"

namespace propter::problog {
namespace {

using ClauseNumbers = std::vector<Term>;

/// Adds the clauses whose head unifies with the pattern; all of them for `*`.
void add_matching_clauses(const Call& c, Term pattern, ClauseNumbers& numbers) {
  pattern = c.bindings.canonical(pattern);
  for (const Predicate& predicate : c.engine.database().predicates)
    if (pattern == "*"_atom || c.store.is(pattern, predicate.name, predicate.arity))
      for (const Entry& entry : predicate.entries)
        if (pattern == "*"_atom || c.engine.matches(pattern, entry.head)) numbers.push_back(small(raw(entry.clause)));
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

/// A scope, a list of heads, or two of those with `&`, `|` or `-` between them.
ClauseNumbers scope_of(const Call& c, Term term, unsigned depth = 0) {
  constexpr unsigned deepest = 100;
  c.budget.poll();
  ClauseNumbers numbers;
  const Term name = c.store.name(term);
  if (c.store.arity(term) == 2 && depth < deepest && (name == "&"_atom || name == "|"_atom || name == "-"_atom)) {
    const ClauseNumbers one = scope_of(c, c.store.argument(term, 0), depth + 1);
    const ClauseNumbers other = scope_of(c, c.store.argument(term, 1), depth + 1);
    if (name == "&"_atom) std::ranges::set_intersection(one, other, std::back_inserter(numbers));
    if (name == "|"_atom) std::ranges::set_union(one, other, std::back_inserter(numbers));
    if (name == "-"_atom) std::ranges::set_difference(one, other, std::back_inserter(numbers));
  } else if (c.store.is(term, "$"_atom, 1)) {
    list_items(c.store, c.store.argument(term, 0), numbers);
    if (!std::ranges::all_of(numbers, is_small) || !std::ranges::is_sorted(numbers)) c.wrong(0, "a scope");
  } else {
    std::vector<Term> heads;
    if (list_items(c.store, term, heads) != nil) c.wrong(0, "a scope or a list of heads");
    for (const Term head : heads) add_matching_clauses(c, head, numbers);
  }
  return numbers;
}

bool unify_scope(const Call& c, const ClauseNumbers& numbers) {
  return c.unify(1, c.store.compound("$"_atom, {c.store.list(numbers)}));
}

bool find_scope(const Call& c) {
  ClauseNumbers numbers;
  add_matching_clauses(c, c.callable(0), numbers);
  return unify_scope(c, numbers);
}

bool subquery_in_scope(const Call& c) {
  const ClauseNumbers numbers = scope_of(c, c.resolved(0));
  const auto database = std::make_shared<Database>(c.engine.database());
  database->erased.resize(database->clauses.size());
  for (const ClauseId id : database->clauses.ids())
    if (!database->modules[database->clauses[id].module].library &&
        !std::ranges::binary_search(numbers, small(raw(id))))
      database->erased[id] = true;
  return subquery_in(c, 1, database);
}

}  // namespace

std::span<const Builtin> scope_builtins() {
  constexpr unsigned test = Builtin::single | Builtin::tests_mode;
  static constexpr Builtin table[] = {
      {"find_scope", 2, 2, test, find_scope},
      {"create_scope", 2, 2, test, [](const Call& c) { return unify_scope(c, scope_of(c, c.resolved(0))); }},
      {"call_in_scope", 2, 10, 0,
       [](const Call& c) { return c.engine.call_in_scope(c.extended_goal(1), scope_of(c, c.resolved(0))); }},
      {"subquery_in_scope", 3, 4, 0, subquery_in_scope},
      {"subquery_in_scope", 6, 6, 0, subquery_in_scope},
  };
  return table;
}

}  // namespace propter::problog
