// The forward and the reverse pass, over any kind of number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "circuit/circuit.hpp"

namespace propter::circuit {

/// A circuit as bare arrays. The passes are also compiled for instructions that the processor may lack, and an
/// inline library function compiled with them could be the copy that the linker keeps.
struct Wiring {
  const Product* products;
  const std::uint32_t* offsets;
  std::size_t first_sum;
  std::size_t sum_count;
};

/// `Arithmetic` says how to load, store and combine a `Value`, which takes up `width` cells.
template <class Arithmetic, class Cell>
void forward_pass(Wiring wiring, Cell* values) {
  using A = Arithmetic;
  const Product* product = wiring.products;
  for (std::size_t sum = 0; sum < wiring.sum_count; ++sum) {
    auto total = A::zero();
    for (const Product* end = wiring.products + wiring.offsets[sum + 1]; product != end; ++product) {
      const auto left = static_cast<std::size_t>(product->left) * A::width;
      const auto right = static_cast<std::size_t>(product->right) * A::width;
      total = A::multiply_add(A::load(values + left), A::load(values + right), total);
    }
    A::store(values + (wiring.first_sum + sum) * A::width, total);
  }
}

/// Carries the seeds in `adjoints` down to the inputs, and leaves those of the sums at 0 for the next pass.
template <class Arithmetic, class Cell>
void reverse_pass(Wiring wiring, const Cell* values, Cell* adjoints) {
  using A = Arithmetic;
  for (std::size_t sum = wiring.sum_count; sum-- > 0;) {
    Cell* own = adjoints + (wiring.first_sum + sum) * A::width;
    const auto adjoint = A::load(own);
    // Most are, when a row asks for few of many outputs.
    if (A::is_zero(adjoint)) continue;
    A::store(own, A::zero());
    const Product* product = wiring.products + wiring.offsets[sum + 1];
    for (const Product* first = wiring.products + wiring.offsets[sum]; product != first;) {
      --product;
      const auto left = static_cast<std::size_t>(product->left) * A::width;
      const auto right = static_cast<std::size_t>(product->right) * A::width;
      A::store(adjoints + left, A::multiply_add(adjoint, A::load(values + right), A::load(adjoints + left)));
      if (product->right != one)
        A::store(adjoints + right, A::multiply_add(adjoint, A::load(values + left), A::load(adjoints + right)));
    }
  }
}

template <class Number>
struct OneRow {
  static constexpr std::size_t width = 1;
  static Number zero() { return Number(); }
  static bool is_zero(Number value) {
    if constexpr (std::is_arithmetic_v<Number>)
      return value == 0;
    else
      return value.is_zero();
  }
  static Number load(const Number* cell) { return *cell; }
  static void store(Number* cell, Number value) { *cell = value; }
  static Number multiply_add(Number a, Number b, Number c) { return a * b + c; }
};

/// The two passes, over `width` rows at once.
template <class Number>
struct Passes {
  std::size_t width;
  void (*forward)(Wiring, Number* values);
  void (*reverse)(Wiring, const Number* values, Number* adjoints);
};

template <class Arithmetic, class Number>
inline constexpr Passes<Number> passes_with{Arithmetic::width, forward_pass<Arithmetic, Number>,
                                            reverse_pass<Arithmetic, Number>};

/// Several vectors a node hide the latency of a multiply-add, and spread the cost of a mispredicted loop.
inline constexpr std::size_t block_rows = 16;
inline constexpr std::size_t block_alignment = 64;

extern const Passes<double> baseline_passes;
#ifdef __x86_64__
extern const Passes<double> avx2_passes;
extern const Passes<double> avx512_passes;
#endif

}  // namespace propter::circuit
