#include "term/arithmetic.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::term {
namespace {

[[noreturn]] void no_value(std::string why) { throw Diagnostic("ArithmeticError", std::move(why)); }

std::optional<double> real_function(Term name, double x) {
  int sign = 0;
  switch (raw(name)) {
    case raw("float"_atom):
      return x;
    case raw("float_integer_part"_atom):
      return std::trunc(x);
    case raw("float_fractional_part"_atom):
      return x - std::trunc(x);
    case raw("exp"_atom):
      return std::exp(x);
    case raw("log"_atom):
      return std::log(x);
    case raw("log2"_atom):
      return std::log2(x);
    case raw("log10"_atom):
      return std::log10(x);
    case raw("sqrt"_atom):
      return std::sqrt(x);
    case raw("sin"_atom):
      return std::sin(x);
    case raw("cos"_atom):
      return std::cos(x);
    case raw("tan"_atom):
      return std::tan(x);
    case raw("asin"_atom):
      return std::asin(x);
    case raw("acos"_atom):
      return std::acos(x);
    case raw("atan"_atom):
      return std::atan(x);
    case raw("sinh"_atom):
      return std::sinh(x);
    case raw("cosh"_atom):
      return std::cosh(x);
    case raw("tanh"_atom):
      return std::tanh(x);
    case raw("asinh"_atom):
      return std::asinh(x);
    case raw("acosh"_atom):
      return std::acosh(x);
    case raw("atanh"_atom):
      return std::atanh(x);
    case raw("gamma"_atom):
      return std::tgamma(x);
    case raw("lgamma"_atom):
      return lgamma_r(x, &sign);  // std::lgamma writes a global
    case raw("erf"_atom):
      return std::erf(x);
    case raw("erfc"_atom):
      return std::erfc(x);
    default:
      return std::nullopt;
  }
}

double real_modulo(double x, double y) {
  const double rest = std::fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

std::optional<double> real_function(Term name, double x, double y) {
  switch (raw(name)) {
    case raw("+"_atom):
      return x + y;
    case raw("-"_atom):
      return x - y;
    case raw("*"_atom):
      return x * y;
    case raw("/"_atom):
      return x / y;
    case raw("//"_atom):
      return std::round((x - real_modulo(x, y)) / y);
    case raw("mod"_atom):
      return real_modulo(x, y);
    case raw("**"_atom):
    case raw("exp"_atom):
      return std::pow(x, y);
    case raw("atan"_atom):
    case raw("atan2"_atom):
      return std::atan2(x, y);
    case raw("log"_atom):
      return std::log(y) / std::log(x);
    default:
      return std::nullopt;
  }
}

/// Nothing if the result needs more than 64 bits, or the operation is a rare one.
std::optional<std::int64_t> machine_operation(Term name, std::int64_t x, std::int64_t y) {
  std::int64_t result = 0;
  const auto unless = [&](bool overflow) { return overflow ? std::nullopt : std::optional(result); };
  switch (raw(name)) {
    case raw("+"_atom):
      return unless(__builtin_add_overflow(x, y, &result));
    case raw("-"_atom):
      return unless(__builtin_sub_overflow(x, y, &result));
    case raw("*"_atom):
      return unless(__builtin_mul_overflow(x, y, &result));
    case raw("//"_atom):
      return y > 0 ? std::optional(x / y - (x % y < 0 ? 1 : 0)) : std::nullopt;
    case raw("mod"_atom):
      return y > 0 ? std::optional(x % y + (x % y < 0 ? y : 0)) : std::nullopt;
    case raw("/\\"_atom):
      return x & y;
    case raw("\\/"_atom):
      return x | y;
    case raw("xor"_atom):
      return x ^ y;
    default:
      return std::nullopt;
  }
}

Term usual_name(Term name) {
  switch (raw(name)) {
    case raw("div"_atom):
      return "//"_atom;
    case raw("rem"_atom):
      return "mod"_atom;
    case raw("^"_atom):
      return "**"_atom;
    case raw("#"_atom):
    case raw("><"_atom):
      return "xor"_atom;
    default:
      return name;
  }
}

bool needs_integers(Term name) {
  return name == "<<"_atom || name == ">>"_atom || name == "/\\"_atom || name == "\\/"_atom || name == "xor"_atom ||
         name == "gcd"_atom;
}

}  // namespace

void Arithmetic::unknown(Term name, std::uint32_t arity) const {
  no_value(arity == 0 ? formatted("{} is not a number", store_.text(name))
                      : formatted("{}/{} is not an arithmetic function", store_.text(name), arity));
}

Number Arithmetic::constant(Term name) const {
  using Range = std::numeric_limits<double>;
  switch (raw(name)) {
    case raw("pi"_atom):
      return Number::floating(std::numbers::pi);
    case raw("e"_atom):
      return Number::floating(std::numbers::e);
    case raw("epsilon"_atom):
      return Number::floating(Range::epsilon());
    case raw("inf"_atom):
      return Number::floating(Range::infinity());
    case raw("nan"_atom):
      return Number::floating(Range::quiet_NaN());
    default:
      unknown(name, 0);
  }
}

Number Arithmetic::rounded(Number x, double (*round)(double)) {
  if (x.kind != Kind::real) return x;
  if (!std::isfinite(x.real)) no_value(formatted("{} cannot be made an integer", x.real));
  return to_integer(store_, round(x.real));
}

Number Arithmetic::unary(Term name, Number x) {
  const Number zero = Number::whole(0);
  switch (raw(name)) {
    case raw("+"_atom):
      return x;
    case raw("-"_atom):
      return binary(name, zero, x);
    case raw("abs"_atom):
      return compare_numbers(store_, x, zero) < 0 ? binary("-"_atom, zero, x) : x;
    case raw("sign"_atom): {
      const auto order = compare_numbers(store_, x, zero);
      return Number::whole(order > 0 ? 1 : order < 0 ? -1 : 0);
    }
    case raw("\\"_atom):
      return binary("xor"_atom, x, Number::whole(-1));
    case raw("integer"_atom):
    case raw("truncate"_atom):
      return rounded(x, std::trunc);
    case raw("ceiling"_atom):
      return rounded(x, std::ceil);
    case raw("floor"_atom):
      return rounded(x, std::floor);
    case raw("round"_atom):
      return rounded(x, std::nearbyint);
    default:
      break;
  }
  const double input = to_double(store_, x);
  const auto result = real_function(name, input);
  if (!result) unknown(name, 1);
  if (!std::isfinite(*result) && (std::isfinite(input) || x.kind != Kind::real))
    no_value(formatted("{}({}) has no finite value", store_.text(name), input));
  return Number::floating(*result);
}

Number Arithmetic::on_integers(Term name, Number x, Number y) {
  if (x.kind == Kind::integer && y.kind == Kind::integer)
    if (const auto result = machine_operation(name, x.integer, y.integer)) return Number::whole(*result);
  if ((name == "<<"_atom || name == ">>"_atom) && to_double(store_, y) < 0) no_value("a shift by a negative count");
  return apply_exactly(store_, name, x, y);
}

Number Arithmetic::binary(Term name, Number x, Number y) {
  const bool integers = x.kind != Kind::real && y.kind != Kind::real;
  if (integers && (name == "+"_atom || name == "-"_atom || name == "*"_atom)) return on_integers(name, x, y);
  name = usual_name(name);
  if (name == "min"_atom) return compare_numbers(store_, y, x) < 0 ? y : x;
  if (name == "max"_atom) return compare_numbers(store_, y, x) > 0 ? y : x;
  const double left = to_double(store_, x);
  const double right = to_double(store_, y);
  const bool divides = name == "//"_atom || name == "mod"_atom;
  if ((divides || name == "/"_atom) && right == 0) no_value("division by zero");
  if (integers && (divides || needs_integers(name) || (name == "**"_atom && right >= 0)))
    return on_integers(name, x, y);
  if (needs_integers(name)) no_value(formatted("{} needs integers", store_.text(name)));
  const bool wide = x.kind == Kind::big_integer || y.kind == Kind::big_integer;
  const auto result =
      integers && wide && name == "/"_atom ? divide_exactly(store_, x, y) : real_function(name, left, right);
  if (!result) unknown(name, 2);
  const bool may_overflow = !wide && (name == "+"_atom || name == "-"_atom || name == "*"_atom || name == "/"_atom);
  if (!std::isfinite(*result) && !may_overflow && (wide || (std::isfinite(left) && std::isfinite(right))))
    no_value(formatted("{} of {} and {} has no finite value", store_.text(name), left, right));
  return Number::floating(*result);
}

Number Arithmetic::evaluate_compound(Term expression) {
  pending_.clear();
  values_.clear();
  for (Term next = expression;;) {
    budget_.poll();
    if (is_variable(next)) throw Diagnostic("CallModeError", "arithmetic on a variable that has no value yet");
    if (store_.is_compound(next)) {
      if (store_.arity(next) > 2) unknown(store_.name(next), store_.arity(next));
      pending_.push_back({next, 1});
      next = bindings_.look(store_.argument(next, 0));
      continue;
    }
    Number value = store_.is_number(next) ? Number::of(store_, next) : constant(next);
    for (;; pending_.pop_back()) {
      if (pending_.empty()) return value;
      Pending& top = pending_.back();
      if (store_.arity(top.term) == 1) {
        value = unary(store_.name(top.term), value);
      } else if (top.next++ == 2) {
        value = binary(store_.name(top.term), values_.back(), value);
        values_.pop_back();
      } else {
        values_.push_back(value);
        next = bindings_.look(store_.argument(top.term, 1));
        break;
      }
    }
  }
}

}  // namespace propter::term
