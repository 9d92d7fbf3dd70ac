#include "term/order.hpp"

#include <algorithm>
#include <cmath>

#include "term/number.hpp"

namespace propter::term {
namespace {

int rank(const Store& store, Term term) {
  switch (store.kind(term)) {
    case Kind::variable:
      return 0;
    case Kind::string:
      return 2;
    case Kind::atom:
      return 3;
    case Kind::compound:
      return 4;
    default:
      return 1;
  }
}

std::strong_ordering compare_distinct_numbers(const Store& store, Term one, Term other) {
  const Number x = Number::of(store, one);
  const Number y = Number::of(store, other);
  const auto order = compare_numbers(store, x, y);
  if (order < 0) return std::strong_ordering::less;
  if (order > 0) return std::strong_ordering::greater;
  // NaN comes first, and a float before the integer that it equals.
  const auto tie_break = [](Number number) { return number.kind != Kind::real ? 2 : std::isnan(number.real) ? 0 : 1; };
  return tie_break(x) != tie_break(y) ? tie_break(x) <=> tie_break(y) : one <=> other;
}

}  // namespace

// Equal terms are equal words, so the first pair of arguments that differ decides, and no stack is needed.
std::strong_ordering compare(const Store& store, Term one, Term other) {
  while (one != other) {
    if (const auto order = rank(store, one) <=> rank(store, other); order != 0) return order;
    if (is_variable(one)) return one <=> other;
    if (store.is_number(one)) return compare_distinct_numbers(store, one, other);
    if (const auto order = store.arity(one) <=> store.arity(other); order != 0) return order;
    if (store.name(one) != store.name(other)) return store.text(store.name(one)) <=> store.text(store.name(other));
    const auto [left, right] = std::ranges::mismatch(store.arguments(one), store.arguments(other));
    one = *left;
    other = *right;
  }
  return std::strong_ordering::equal;
}

void sort_unique(const Store& store, std::vector<Term>& terms) {
  std::ranges::sort(terms, [&](Term one, Term other) { return compare(store, one, other) < 0; });
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
}

}  // namespace propter::term
