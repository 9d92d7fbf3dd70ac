// Evaluation, comparison and counting.
#include <limits>

#include "problog/builtins/builtin.hpp"
#include "problog/engine/engine.hpp"

namespace propter::problog {
namespace {

std::partial_ordering order_of_values(const Call& c) {
  const Number left = c.arithmetic.evaluate(c[0]);
  return compare_numbers(c.store, left, c.arithmetic.evaluate(c[1]));
}

Term whole_number(const Call& c, std::size_t i) {
  if (!c.store.is_integer(c[i])) c.wrong(i, "an integer");
  return c[i];
}

bool unify_result(const Call& c, std::size_t i, Term operation, Term one, Term other) {
  if (!c.unbound(i)) whole_number(c, i);
  return c.unify(i, c.arithmetic.evaluate(c.store.compound(operation, {one, other})).term(c.store));
}

bool between(const Call& c) {
  const std::int64_t low = c.integer(0);
  const std::int64_t high = c[1] == "inf"_atom ? std::numeric_limits<std::int64_t>::max() : c.integer(1);
  if (c.unbound(2)) return c.engine.offer_range(c[2], low, high);
  return low <= c.integer(2) && c.integer(2) <= high;
}

bool successor(const Call& c) {
  return c.unbound(0) ? unify_result(c, 0, "-"_atom, whole_number(c, 1), small(1))
                      : unify_result(c, 1, "+"_atom, whole_number(c, 0), small(1));
}

bool plus(const Call& c) {
  if (c.unbound(0)) return unify_result(c, 0, "-"_atom, whole_number(c, 2), whole_number(c, 1));
  if (c.unbound(1)) return unify_result(c, 1, "-"_atom, whole_number(c, 2), whole_number(c, 0));
  return unify_result(c, 2, "+"_atom, whole_number(c, 0), whole_number(c, 1));
}

}  // namespace

std::span<const Builtin> arithmetic_builtins() {
  constexpr unsigned single = Builtin::single;
  static constexpr Builtin table[] = {
      {"is", 2, 2, single, [](const Call& c) { return c.unify(0, c.arithmetic.evaluate(c[1]).term(c.store)); }},
      {"<", 2, 2, single, [](const Call& c) { return order_of_values(c) < 0; }},
      {">", 2, 2, single, [](const Call& c) { return order_of_values(c) > 0; }},
      {"=<", 2, 2, single, [](const Call& c) { return order_of_values(c) <= 0; }},
      {">=", 2, 2, single, [](const Call& c) { return order_of_values(c) >= 0; }},
      {"=:=", 2, 2, single, [](const Call& c) { return order_of_values(c) == 0; }},
      {"=\\=", 2, 2, single, [](const Call& c) { return order_of_values(c) != 0; }},
      {"between", 3, 3, 0, between},
      {"succ", 2, 2, single, successor},
      {"plus", 3, 3, single, plus},
      {"seq", 1, 1, single | Builtin::tests_mode,
       [](const Call& c) { return c.unify(0, c.store.integer(++c.engine.sequence)); }},
  };
  return table;
}

}  // namespace propter::problog
