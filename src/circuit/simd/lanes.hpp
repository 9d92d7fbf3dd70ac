// A block of rows as one number. Each file beside this one compiles it for one instruction set.
#pragma once

#include <xsimd/xsimd.hpp>

#include "circuit/passes.hpp"

namespace propter::circuit {

template <class Architecture>
struct Lanes {
  using Vector = xsimd::batch<double, Architecture>;
  static constexpr std::size_t width = block_rows;
  static constexpr std::size_t vectors = width / Vector::size;
  struct Value {
    Vector part[vectors];
  };

  template <class Make>
  static Value each(Make make) {
    return [&]<std::size_t... i>(std::index_sequence<i...>) {
      return Value{{make(i)...}};
    }(std::make_index_sequence<vectors>());
  }
  static Value zero() {
    return each([](std::size_t) { return Vector(0.0); });
  }
  static bool is_zero(const Value& value) {
    for (const Vector& part : value.part)
      if (!xsimd::all(part == Vector(0.0))) return false;
    return true;
  }
  static Value load(const double* cells) {
    return each([&](std::size_t i) { return Vector::load_aligned(cells + i * Vector::size); });
  }
  static void store(double* cells, const Value& value) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < vectors; ++i) value.part[i].store_aligned(cells + i * Vector::size);
  }
  static Value multiply_add(const Value& a, const Value& b, const Value& c) {
    return each([&](std::size_t i) { return xsimd::fma(a.part[i], b.part[i], c.part[i]); });
  }
};

}  // namespace propter::circuit
