// Numbers while they are computed with.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "term/store.hpp"

namespace propter::term {

inline constexpr unsigned max_integer_bits = 1U << 18U;

struct Number {
  Kind kind = Kind::integer;  ///< `integer`, `real` or `big_integer`
  Term big{};
  std::int64_t integer = 0;
  double real = 0;

  [[nodiscard]] static Number whole(std::int64_t value) { return {.integer = value}; }
  [[nodiscard]] static Number floating(double value) { return {.kind = Kind::real, .real = value}; }
  [[nodiscard]] static Number of(const Store& store, Term number) {
    if (store.kind(number) == Kind::integer) return whole(store.integer_value(number));
    if (store.kind(number) == Kind::real) return floating(store.real_value(number));
    return {.kind = Kind::big_integer, .big = number};
  }
  [[nodiscard]] Term term(Store& store) const {
    if (kind == Kind::big_integer) return big;
    return kind == Kind::real ? store.real(real) : store.integer(integer);
  }
};

[[nodiscard]] double to_double(const Store& store, Number number);
/// Exact, also between an integer and a float.
[[nodiscard]] std::partial_ordering compare_numbers(const Store& store, Number one, Number other);
/// An integer operation of any size, named by its operator. The divisor is not 0, and a power or shift not negative.
[[nodiscard]] Number apply_exactly(Store& store, Term operation, Number one, Number other);
/// The quotient of two integers of any size, as a float.
[[nodiscard]] double divide_exactly(const Store& store, Number one, Number other);
/// The integer equal to a finite, whole float.
[[nodiscard]] Number to_integer(Store& store, double whole);
[[nodiscard]] Term negate(Store& store, Term number);
[[nodiscard]] Term parse_integer(Store& store, std::string_view digits, unsigned base);
[[nodiscard]] std::string big_integer_text(const Store& store, Term big);

}  // namespace propter::term
