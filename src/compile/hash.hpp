// Hashing of short sequences of ids. Whoever uses a hash also compares the sequences.
#pragma once

#include <cstdint>

namespace propter::compile {

[[nodiscard]] inline std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  const auto product = static_cast<__uint128_t>(hash ^ word ^ 0x2545F4914F6CDD1DU) * 0x9E3779B97F4A7C15U;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// Noise in [0, 1) that is the same on every platform.
[[nodiscard]] inline double uniform(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(mix(mix(mix(0, seed), index), 0) >> 11U) * 0x1p-53;
}

}  // namespace propter::compile
