// Computes terms: integers in 64 bits, where overflow is an error, and reals exactly.
#pragma once

#include <optional>

#include "foc/lower/logic.hpp"

namespace propter::foc {

class Arithmetic {
 public:
  Arithmetic(const IdVector<Slot, Value>& values, Reals& reals) : values_(values), reals_(reals) {}

  /// Nothing for a division by zero, or a negative power of an integer.
  [[nodiscard]] std::optional<Value> value(const Term& term) const {
    if (term.is_leaf()) return values_[term.slot];
    Value sum = 0;
    return add_up(term, false, sum) ? sum : compute(term);
  }
  [[nodiscard]] std::optional<Value> apply(Op op, bool real, Value a, Value b, Span span) const;
  [[nodiscard]] bool compare(Op op, bool real, Value a, Value b) const;

 private:
  /// The quick way for most terms. False if there is more to one than signs and sums of integers, or on overflow.
  bool add_up(const Term& term, bool negated, Value& sum) const;
  [[nodiscard]] std::optional<Value> compute(const Term& term) const;
  [[nodiscard]] std::optional<Value> power(bool real, Value base, Value exponent, Span span) const;

  const IdVector<Slot, Value>& values_;
  Reals& reals_;
};

[[noreturn]] void overflow(Span span);

}  // namespace propter::foc
