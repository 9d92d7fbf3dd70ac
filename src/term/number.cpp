#include "term/number.hpp"

#define BOOST_MP_STANDALONE
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <iterator>
#include <limits>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::term {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

Diagnostic integer_too_large() {
  return {"ArithmeticError", formatted("an integer would have more than {} bits", max_integer_bits)};
}

unsigned bit_count(const Big& value) { return value == 0 ? 0 : static_cast<unsigned>(msb(abs(value))) + 1; }

// A stored big integer is its sign, then the bytes of its magnitude.
Big widen(const Store& store, Number number) {
  if (number.kind == Kind::integer) return number.integer;
  const std::string_view bytes = store.text(number.big);
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  Big value;
  import_bits(value, first + 1, first + bytes.size(), 8, false);
  return bytes.front() == '-' ? -value : value;
}

Number narrow(Store& store, const Big& value) {
  using Range = std::numeric_limits<std::int64_t>;
  if (value >= Range::min() && value <= Range::max()) return Number::whole(value.convert_to<std::int64_t>());
  if (bit_count(value) > max_integer_bits) throw integer_too_large();
  std::string bytes(1, value < 0 ? '-' : '+');
  export_bits(value, std::back_inserter(bytes), 8, false);
  return {.kind = Kind::big_integer, .big = store.big_integer(bytes)};
}

Big floor_quotient(const Big& one, const Big& other) {
  const Big quotient = one / other;
  return (one < 0) != (other < 0) && quotient * other != one ? quotient - 1 : quotient;
}

Big big_power(const Big& base, const Big& exponent) {
  if (abs(base) <= 1) return exponent == 0 ? Big(1) : bit_test(exponent, 0) ? base : abs(base);
  if (exponent * (bit_count(base) - 1) > max_integer_bits) throw integer_too_large();
  return pow(base, exponent.convert_to<unsigned>());
}

Big big_operation(Term operation, const Big& one, const Big& other) {
  switch (raw(operation)) {
    case raw("+"_atom):
      return one + other;
    case raw("-"_atom):
      return one - other;
    case raw("*"_atom):
      return one * other;
    case raw("//"_atom):
      return floor_quotient(one, other);
    case raw("mod"_atom):
      return one - floor_quotient(one, other) * other;
    case raw("**"_atom):
      return big_power(one, other);
    case raw("<<"_atom):
      return one == 0 ? one : one * big_power(2, other);
    case raw(">>"_atom):
      return other > bit_count(one) ? Big(one < 0 ? -1 : 0) : floor_quotient(one, big_power(2, other));
    case raw("/\\"_atom):
      return one & other;
    case raw("\\/"_atom):
      return one | other;
    case raw("xor"_atom):
      return one ^ other;
    default:
      return gcd(one, other);
  }
}

}  // namespace

double to_double(const Store& store, Number number) {
  if (number.kind == Kind::big_integer) return widen(store, number).convert_to<double>();
  return number.kind == Kind::real ? number.real : static_cast<double>(number.integer);
}

std::partial_ordering compare_numbers(const Store& store, Number one, Number other) {
  if (one.kind == Kind::integer && other.kind == Kind::integer) return one.integer <=> other.integer;
  if (one.kind != Kind::real && other.kind != Kind::real) return widen(store, one).compare(widen(store, other)) <=> 0;
  const double left = to_double(store, one);
  const double right = to_double(store, other);
  if (left != right || one.kind == other.kind || std::abs(left) < 0x1p53) return left <=> right;
  if (std::isinf(left)) return one.kind == Kind::real ? left <=> 0.0 : 0.0 <=> right;
  const auto exactly = [&](Number number) {
    return number.kind == Kind::real ? Big(number.real) : widen(store, number);
  };
  return exactly(one).compare(exactly(other)) <=> 0;
}

Number apply_exactly(Store& store, Term operation, Number one, Number other) {
  return narrow(store, big_operation(operation, widen(store, one), widen(store, other)));
}

double divide_exactly(const Store& store, Number one, Number other) {
  const Big dividend = widen(store, one);
  const Big divisor = widen(store, other);
  // Scaled so that the whole quotient has more bits than a double.
  const int scale = 80 + static_cast<int>(bit_count(divisor)) - static_cast<int>(bit_count(dividend));
  const Big factor = Big(1) << std::abs(scale);
  return std::ldexp((scale > 0 ? dividend * factor / divisor : dividend / (divisor * factor)).convert_to<double>(),
                    -scale);
}

Number to_integer(Store& store, double whole) {
  return std::abs(whole) < 0x1p62 ? Number::whole(static_cast<std::int64_t>(whole)) : narrow(store, Big(whole));
}

Term negate(Store& store, Term number) {
  if (store.kind(number) == Kind::real) return store.real(-store.real_value(number));
  if (is_small(number)) return store.integer(-small_value(number));
  return narrow(store, -widen(store, Number::of(store, number))).term(store);
}

Term parse_integer(Store& store, std::string_view digits, unsigned base) {
  if (static_cast<double>(digits.size()) * std::log2(base) > max_integer_bits) throw integer_too_large();
  Big value;
  for (const char digit : digits) {
    value *= base;
    value += digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10;
  }
  return narrow(store, value).term(store);
}

std::string big_integer_text(const Store& store, Term big) { return widen(store, Number::of(store, big)).str(); }

}  // namespace propter::term
