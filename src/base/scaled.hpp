// A double with an exponent of its own, for probabilities such as 1e-2000.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace propter {

/// mantissa * 2^(256 * level). The mantissa is 0 or within 2^±256, so most operations only add one comparison.
class Scaled {
 public:
  constexpr Scaled() = default;
  explicit Scaled(double value) : Scaled(value, 0) {}

  [[nodiscard]] bool is_zero() const { return mantissa_ == 0; }
  /// Underflows to 0 where a double must.
  [[nodiscard]] double value() const {
    return level_ == 0 ? mantissa_ : std::ldexp(mantissa_, static_cast<int>(std::clamp<Level>(level_, -9, 9)) * bits);
  }
  [[nodiscard]] double log() const {
    return std::log(mantissa_) + static_cast<double>(level_) * bits * std::numbers::ln2;
  }

  friend Scaled operator*(Scaled a, Scaled b) { return {a.mantissa_ * b.mantissa_, a.level_ + b.level_}; }
  friend Scaled operator/(Scaled a, Scaled b) { return {a.mantissa_ / b.mantissa_, a.level_ - b.level_}; }
  friend Scaled operator+(Scaled a, Scaled b) {
    if (a.level_ == b.level_) [[likely]]
      return {a.mantissa_ + b.mantissa_, a.level_};
    if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
    if (a.level_ < b.level_) std::swap(a, b);
    const auto gap = static_cast<int>(std::min<Level>(a.level_ - b.level_, 9));
    return {a.mantissa_ + std::ldexp(b.mantissa_, -gap * bits), a.level_};
  }
  Scaled operator-() const { return {-mantissa_, level_}; }
  friend Scaled operator-(Scaled a, Scaled b) { return a + -b; }
  Scaled& operator+=(Scaled other) { return *this = *this + other; }
  Scaled& operator*=(Scaled other) { return *this = *this * other; }
  friend bool operator<(Scaled a, Scaled b) { return (a - b).mantissa_ < 0; }

 private:
  using Level = std::int64_t;
  static constexpr int bits = 256;
  static constexpr double large = 0x1p256;
  static constexpr double small = 0x1p-256;

  Scaled(double mantissa, Level level) : mantissa_(mantissa), level_(level) {
    const double size = std::abs(mantissa);
    if (size < small || size > large) [[unlikely]]
      rescale();
  }
  void rescale() {
    if (mantissa_ == 0 || std::isinf(mantissa_)) {
      level_ = 0;
      return;
    }
    for (; std::abs(mantissa_) < small; --level_) mantissa_ *= large;
    for (; std::abs(mantissa_) > large; ++level_) mantissa_ *= small;
  }

  double mantissa_ = 0;
  Level level_ = 0;
};

}  // namespace propter
