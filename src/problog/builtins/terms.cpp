// Unifying, comparing, testing and taking apart terms.
#include <algorithm>
#include <map>

#include "problog/builtins/builtin.hpp"
#include "term/order.hpp"

namespace propter::problog {
namespace {

std::strong_ordering standard_order(const Call& c, std::size_t first = 0) {
  return compare(c.store, c.resolved(first), c.resolved(first + 1));
}

bool compare_terms(const Call& c) {
  if (!c.unbound(0) && c[0] != "<"_atom && c[0] != "="_atom && c[0] != ">"_atom) c.wrong(0, "<, = or >");
  c.depends_on_mode(c[1]);
  c.depends_on_mode(c[2]);
  const auto order = standard_order(c, 1);
  return c.unify(0, order < 0 ? "<"_atom : order > 0 ? ">"_atom : "="_atom);
}

bool are_variants(const Call& c) { return c.bindings.canonical(c[0]) == c.bindings.canonical(c[1]); }
bool is_atomic(const Call& c) { return c.store.is_atom(c[0]) || c.store.is_number(c[0]); }

bool is_open_or_proper_list(const Call& c) {
  Term rest = c[0];
  while (c.store.is_pair(rest)) rest = c.bindings.look(c.store.argument(rest, 1));
  return rest == nil || (is_variable(rest) && !c.unbound(0));
}

bool univ(const Call& c) {
  if (!c.unbound(0))
    return c.unify(1, c.store.compound("."_atom, {c.store.name(c[0]), c.store.list(c.store.arguments(c[0]))}));
  const std::vector<Term> parts = c.list(1);
  if (parts.empty() || (parts.size() > 1 && !c.store.is_atom(parts[0]))) c.wrong(1, "a list that starts with an atom");
  return c.unify(0, c.store.compound(parts[0], std::span(parts).subspan(1)));
}

bool functor_of(const Call& c) {
  if (!c.unbound(0)) return c.unify(1, c.store.name(c[0])) && c.unify(2, small(c.store.arity(c[0])));
  const std::int64_t arity = c.integer(2);
  if (arity < 0 || arity > max_arity) c.wrong(2, "between 0 and 10000");
  if (c.unbound(1) || c.store.is_compound(c[1]) || (arity > 0 && !c.store.is_atom(c[1]))) c.wrong(1, "an atom");
  std::vector<Term> arguments(arity);
  std::ranges::generate(arguments, [&] { return c.bindings.fresh_variable(); });
  return c.unify(0, c.store.compound(c[1], arguments));
}

bool argument_of(const Call& c) {
  if (c.unbound(1)) c.wrong(1, "a term");
  const auto arguments = c.store.arguments(c[1]);
  if (!c.unbound(0))
    return c.integer(0) >= 1 && c.integer(0) <= std::ssize(arguments) && c.unify(2, arguments[c.integer(0) - 1]);
  std::vector<Term> pairs;
  for (const Term argument : arguments)
    pairs.push_back(c.store.compound("$"_atom, {small(std::ssize(pairs) + 1), argument}));
  return c.each(c.store.compound("$"_atom, {c[0], c[2]}), pairs);
}

bool term_variables(const Call& c) {
  std::vector<Term> variables;
  c.bindings.canonical(c[0], variables);
  return c.unify(1, c.store.list(variables));
}

// As in ProbLog, the last argument is a numbered copy, and the term itself stays as it is.
bool number_variables(const Call& c) {
  const std::int64_t start = c.arity() == 3 ? c.integer(1) : 0;
  if (!fits_small(start)) c.wrong(1, "a smaller integer");
  return c.unify(c.arity() - 1, c.store.rewrite(c.bindings.canonical(c[0]), std::identity{}, [&](Term each) {
    return c.store.compound("$Var"_atom, {c.store.integer(start + payload(each))});
  }));
}

bool unnumber_variables(const Call& c) {
  const Term root = c.bindings.resolve(c.callable(0));
  std::map<Term, Term> rebuilt;
  for (std::vector<Term> pending{root}; !pending.empty(); c.budget.poll()) {
    const Term term = pending.back();
    std::vector<Term> arguments;
    for (const Term argument : c.store.arguments(term))
      rebuilt.contains(argument) ? arguments.push_back(rebuilt[argument]) : pending.push_back(argument);
    if (arguments.size() < c.store.arity(term)) continue;
    pending.pop_back();
    if (!rebuilt.contains(term))
      rebuilt[term] = c.store.is(term, "$Var"_atom, 1) ? c.bindings.fresh_variable()
                                                       : c.store.compound(c.store.name(term), arguments);
  }
  return c.unify(1, rebuilt[root]);
}

bool subsumes(const Call& c) {
  std::vector<Term> variables;
  c.bindings.canonical(c[1], variables);
  const Term listed = c.store.list(variables);
  const Term distinct = c.bindings.canonical(listed);
  const Bindings::Mark before = c.bindings.mark();
  const bool result = c.unify(0, c[1]) && c.bindings.canonical(listed) == distinct;
  c.bindings.undo(before);
  return result;
}

}  // namespace

std::span<const Builtin> term_builtins() {
  constexpr unsigned test = Builtin::single | Builtin::tests_mode;
  constexpr unsigned added_test = test | Builtin::replaceable;
  static constexpr Builtin table[] = {
      {"=", 2, 2, Builtin::single, [](const Call& c) { return c.unify(0, c[1]); }},
      {"\\=", 2, 2, test, [](const Call& c) { return !c.bindings.unifiable(c[0], c[1]); }},
      {"==", 2, 2, test, [](const Call& c) { return c.resolved(0) == c.resolved(1); }},
      {"\\==", 2, 2, test, [](const Call& c) { return c.resolved(0) != c.resolved(1); }},
      {"@<", 2, 2, test, [](const Call& c) { return standard_order(c) < 0; }},
      {"@>", 2, 2, test, [](const Call& c) { return standard_order(c) > 0; }},
      {"@=<", 2, 2, test, [](const Call& c) { return standard_order(c) <= 0; }},
      {"@>=", 2, 2, test, [](const Call& c) { return standard_order(c) >= 0; }},
      {"=@=", 2, 2, added_test, are_variants},
      {"\\=@=", 2, 2, added_test, [](const Call& c) { return !are_variants(c); }},
      {"compare", 3, 3, Builtin::single, compare_terms},
      {"subsumes_term", 2, 2, test, subsumes},
      {"subsumes_chk", 2, 2, test, subsumes},

      {"var", 1, 1, test, [](const Call& c) { return c.unbound(0); }},
      {"nonvar", 1, 1, test, [](const Call& c) { return !c.unbound(0); }},
      {"atom", 1, 1, test, [](const Call& c) { return c.store.is_atom(c[0]); }},
      {"atomic", 1, 1, test, is_atomic},
      {"primitive", 1, 1, test, is_atomic},
      {"simple", 1, 1, test, [](const Call& c) { return c.unbound(0) || is_atomic(c); }},
      {"compound", 1, 1, test, [](const Call& c) { return c.store.is_compound(c[0]); }},
      {"callable", 1, 1, test, [](const Call& c) { return c.store.is_callable(c[0]); }},
      {"number", 1, 1, test, [](const Call& c) { return c.store.is_number(c[0]); }},
      {"integer", 1, 1, test, [](const Call& c) { return c.store.is_integer(c[0]); }},
      {"float", 1, 1, test, [](const Call& c) { return c.store.kind(c[0]) == Kind::real; }},
      {"string", 1, 1, added_test, [](const Call& c) { return c.store.kind(c[0]) == Kind::string; }},
      {"ground", 1, 1, test, [](const Call& c) { return is_ground(c.resolved(0)); }},
      {"is_list", 1, 1, test, is_open_or_proper_list},
      {"rational", 1, 1, test, [](const Call&) { return false; }},
      {"dbreference", 1, 1, test, [](const Call&) { return false; }},

      {"=..", 2, 2, Builtin::single, univ},
      {"functor", 3, 3, Builtin::single, functor_of},
      {"arg", 3, 3, 0, argument_of},
      {"copy_term", 2, 2, added_test,
       [](const Call& c) { return c.unify(1, c.bindings.import(c.bindings.canonical(c[0]))); }},
      {"term_variables", 2, 2, added_test, term_variables},
      {"numbervars", 2, 3, test, number_variables},
      {"varnumbers", 2, 2, test, unnumber_variables},
  };
  return table;
}

}  // namespace propter::problog
