// Lists. Those of library(lists) are here because tabling would make their usual clauses quadratic.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "problog/builtins/builtin.hpp"
#include "term/order.hpp"

namespace propter::problog {
namespace {

bool list_length(const Call& c) {
  std::int64_t known = 0;
  Term rest = c[0];
  for (; c.store.is_pair(rest); ++known) rest = c.bindings.look(c.store.argument(rest, 1));
  if (rest == nil) return c.unbound(1) ? c.unify(1, c.store.integer(known)) : c.integer(1) == known;
  if (!is_variable(rest) || c.unbound(1)) c.wrong(0, "a list");
  if (c.integer(1) < known) return false;
  if (!fits_small(c.integer(1))) c.wrong(1, "a smaller integer");
  Term tail = nil;
  for (std::int64_t count = c.integer(1); count > known; --count, c.budget.poll())
    tail = c.store.compound("."_atom, {c.bindings.fresh_variable(), tail});
  return c.bindings.unify(rest, tail);
}

template <class Key>
bool sort_by(const Call& c, bool drop_repeats, Key key) {
  c.depends_on_mode(c[0]);
  std::vector<Term> items = c.list(0);
  std::ranges::stable_sort(items, [&](Term one, Term other) { return compare(c.store, one, other) < 0; }, key);
  if (drop_repeats) items.erase(std::unique(items.begin(), items.end()), items.end());
  return c.unify(1, c.store.list(items));
}

bool key_sort(const Call& c) {
  if (!std::ranges::all_of(c.list(0), [&](Term item) { return c.store.is(item, "-"_atom, 2); }))
    c.wrong(0, "a list of Key-Value");
  return sort_by(c, false, [&](Term pair) { return c.store.argument(pair, 0); });
}

/// The items before a tail that is not a list. An unbound tail would give endless answers.
std::vector<Term> leading_items(const Call& c, std::size_t i) {
  std::vector<Term> items;
  if (is_variable(list_items(c.store, c.resolved(i), items))) c.wrong(i, "a list with a known end");
  return items;
}

bool member_check(const Call& c) {
  c.depends_on_mode(c.goal);
  Term rest = c[1];
  for (; c.store.is_pair(rest); rest = c.bindings.look(c.store.argument(rest, 1)))
    if (c.bindings.unifiable(c[0], c.store.argument(rest, 0))) return c.unify(0, c.store.argument(rest, 0));
  return is_variable(rest) && c.bindings.unify(rest, c.store.compound("."_atom, {c[0], c.bindings.fresh_variable()}));
}

bool member_of(const Call& c) {
  std::vector<Term> items = leading_items(c, 1);
  if (const Term wanted = c.resolved(0); is_ground(wanted))
    std::erase_if(items, [&](Term item) { return is_ground(item) && item != wanted; });
  return c.each(c[0], items);
}

template <int first>
bool nth_item(const Call& c) {
  if (c.unbound(0)) {
    std::vector<Term> items = leading_items(c, 1);
    for (int number = first; Term& item : items) item = c.store.compound("$"_atom, {small(number++), item});
    return c.each(c.store.compound("$"_atom, {c[0], c[2]}), items);
  }
  Term rest = c[1];
  for (std::int64_t skipped = first; skipped < c.integer(0) && c.store.is_pair(rest); ++skipped)
    rest = c.bindings.look(c.store.argument(rest, 1));
  if (is_variable(rest)) c.wrong(1, "a list with a known end");
  return c.integer(0) >= first && c.store.is_pair(rest) && c.unify(2, c.store.argument(rest, 0));
}

bool list_to_set(const Call& c) {
  c.depends_on_mode(c[0]);
  std::vector<Term> items = c.list(0);
  boost::unordered_flat_set<Term> seen;
  std::erase_if(items, [&](Term item) { return !seen.insert(item).second; });
  return c.unify(1, c.store.list(items));
}

/// `enum_groups(Keys, Values, Key, Group)`, or with one list of pairs.
bool enumerate_groups(const Call& c) {
  c.depends_on_mode(c[0]);
  std::vector<Term> keys = c.list(0);
  std::vector<Term> values = c.arity() == 4 ? c.list(1) : keys;
  for (std::size_t i = 0; c.arity() == 3 && i < keys.size(); ++i) {
    if (c.store.arity(keys[i]) != 2) c.wrong(0, "a list of pairs");
    values[i] = c.store.argument(keys[i], 1);
    keys[i] = c.store.argument(keys[i], 0);
  }
  boost::unordered_flat_map<Term, std::vector<Term>> members;
  std::vector<Term> groups;
  for (std::size_t i = 0; i < std::min(keys.size(), values.size()); ++i) {
    if (!members.contains(keys[i])) groups.push_back(keys[i]);
    members[keys[i]].push_back(values[i]);
  }
  for (Term& group : groups) group = c.store.compound("$"_atom, {group, c.store.list(members[group])});
  return c.each(c.store.compound("$"_atom, {c[c.arity() - 2], c[c.arity() - 1]}), groups);
}

}  // namespace

std::span<const Builtin> list_builtins() {
  constexpr unsigned added = Builtin::single | Builtin::replaceable;
  static constexpr Builtin table[] = {
      {"length", 2, 2, Builtin::single, list_length},
      {"sort", 2, 2, Builtin::single, [](const Call& c) { return sort_by(c, true, std::identity{}); }},
      {"msort", 2, 2, added, [](const Call& c) { return sort_by(c, false, std::identity{}); }},
      {"keysort", 2, 2, added, key_sort},
      {"member", 2, 2, 0, member_of, "lists"},
      {"memberchk", 2, 2, Builtin::single, member_check, "lists"},
      {"nth0", 3, 3, 0, nth_item<0>, "lists"},
      {"nth1", 3, 3, 0, nth_item<1>, "lists"},
      {"list_to_set", 2, 2, Builtin::single, list_to_set, "lists"},
      {"enum_groups", 3, 4, 0, enumerate_groups, "lists"},
  };
  return table;
}

}  // namespace propter::problog
