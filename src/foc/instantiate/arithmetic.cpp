#include "foc/instantiate/arithmetic.hpp"

#include <limits>

#include "base/diagnostic.hpp"

namespace propter::foc {

void overflow(Span span) {
  throw Diagnostic("ArithmeticError", "a number here is too large to compute with", span, "integers have 64 bits");
}

bool Arithmetic::add_up(const Term& term, bool negated, Value& sum) const {
  if (term.real || (term.op != Op::add && term.op != Op::minus)) return false;
  negated ^= term.op == Op::minus;
  for (const Term& operand : term.operands) {
    if (operand.is_leaf() ? __builtin_add_overflow(sum, negated ? -values_[operand.slot] : values_[operand.slot], &sum)
                          : !add_up(operand, negated, sum))
      return false;
  }
  return sum != std::numeric_limits<Value>::min();
}

std::optional<Value> Arithmetic::compute(const Term& term) const {
  if (term.operands.empty()) return 0;
  std::optional<Value> result = value(term.operands[0]);
  if (!result) return result;
  if (term.op == Op::to_real) return reals_.from_integer(*result);
  if (term.op == Op::absolute && !compare(Op::less, term.real, *result, 0)) return result;
  if (term.op == Op::minus || term.op == Op::absolute) return term.real ? reals_.negate(*result) : -*result;
  for (std::size_t i = 1; i < term.operands.size() && result; ++i) {
    const std::optional<Value> next = value(term.operands[i]);
    result = next ? apply(term.op, term.real, *result, *next, term.span) : next;
  }
  return result;
}

std::optional<Value> Arithmetic::apply(Op op, bool real, Value a, Value b, Span span) const {
  if (op == Op::power) return power(real, a, b, span);
  if (real) {
    constexpr std::size_t most_bits = 1U << 14U;
    if (reals_.bits(a) + reals_.bits(b) > most_bits) overflow(span);
    return op == Op::add ? reals_.add(a, b) : op == Op::multiply ? reals_.multiply(a, b) : reals_.divide(a, b);
  }
  if (op == Op::add || op == Op::multiply) {
    Value result = 0;
    // The least value is left out, so that every value can be negated.
    if ((op == Op::add ? __builtin_add_overflow(a, b, &result) : __builtin_mul_overflow(a, b, &result)) ||
        result == std::numeric_limits<Value>::min())
      overflow(span);
    return result;
  }
  if (b == 0) return std::nullopt;
  const bool rounded_up = a % b < 0;
  if (op == Op::modulo) return a % b + (!rounded_up ? 0 : b < 0 ? -b : b);
  return a / b - (!rounded_up ? 0 : b < 0 ? -1 : 1);
}

std::optional<Value> Arithmetic::power(bool real, Value base, Value exponent, Span span) const {
  if (exponent < 0 && !real) return std::nullopt;
  Value result = 1;
  for (Value rest = exponent < 0 ? -exponent : exponent; rest > 0; rest /= 2) {
    if (rest % 2 == 1) result = apply(Op::multiply, real, result, base, span).value_or(0);
    if (rest > 1) base = apply(Op::multiply, real, base, base, span).value_or(0);
  }
  return exponent < 0 ? reals_.divide(1, result) : result;
}

bool Arithmetic::compare(Op op, bool real, Value a, Value b) const {
  if (op == Op::equal || op == Op::unequal) return (a == b) == (op == Op::equal);
  const int order = real ? reals_.compare(a, b) : a < b ? -1 : a > b ? 1 : 0;
  return op == Op::less ? order < 0 : op == Op::less_equal ? order <= 0 : op == Op::greater ? order > 0 : order >= 0;
}

}  // namespace propter::foc
