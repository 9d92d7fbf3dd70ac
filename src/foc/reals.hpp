// Real numbers, kept exactly as fractions, so that 0.1 + 0.2 = 0.3.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "foc/domain.hpp"

namespace propter::foc {

/// Gives each number one handle, so equal handles are equal numbers. The handles of 0 and 1 are 0 and 1.
class Reals {
 public:
  Reals();
  Reals(const Reals& other);
  Reals& operator=(const Reals& other);
  ~Reals();

  [[nodiscard]] Value from_integer(Value integer);
  /// Reads `-12.5e-3`. Nothing if it is malformed, or has over 400 digits or an exponent beyond ±400.
  [[nodiscard]] std::optional<Value> from_decimal(std::string_view text);

  [[nodiscard]] Value add(Value a, Value b);
  [[nodiscard]] Value negate(Value a);
  [[nodiscard]] Value multiply(Value a, Value b);
  [[nodiscard]] std::optional<Value> divide(Value a, Value b);
  /// Negative, zero or positive as a is less than, equal to or greater than b.
  [[nodiscard]] int compare(Value a, Value b) const;
  /// Replaces the handles by their numbers times the least common denominator, which it returns. Nothing on overflow.
  [[nodiscard]] std::optional<Value> scale_to_integers(std::span<Value> numbers) const;

  /// How many bits the fraction takes.
  [[nodiscard]] std::size_t bits(Value a) const;
  [[nodiscard]] double to_double(Value a) const;
  /// `2.5`, or `1/3` where decimals would not end.
  [[nodiscard]] std::string spell(Value a) const;

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace propter::foc
