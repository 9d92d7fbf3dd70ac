// One truth value in each of many worlds, and the random bits that fill them.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace propter::sample {

/// A cache line of bits. The loops have a fixed length, so the compiler turns them into vector instructions.
struct alignas(64) Lanes {
  static constexpr std::size_t word_count = 8;
  static constexpr std::size_t size = 64 * word_count;

  [[nodiscard]] static Lanes all() { return ~Lanes{}; }

  [[nodiscard]] bool operator[](std::size_t lane) const { return (words[lane / 64] >> (lane % 64) & 1U) != 0; }
  void set(std::size_t lane, bool value) {
    std::uint64_t& word = words[lane / 64];
    word = (word & ~(std::uint64_t{1} << (lane % 64))) | std::uint64_t{value} << (lane % 64);
  }
  [[nodiscard]] bool any() const {
    std::uint64_t bits = 0;
    for (const std::uint64_t word : words) bits |= word;
    return bits != 0;
  }
  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    for (const std::uint64_t word : words) total += std::popcount(word);
    return total;
  }
  /// Calls `visit(lane)` for each lane that is set, in rising order.
  void for_each(auto visit) const {
    for (std::size_t i = 0; i < word_count; ++i)
      for (std::uint64_t bits = words[i]; bits != 0; bits &= bits - 1) visit(64 * i + std::countr_zero(bits));
  }

  [[nodiscard]] Lanes flipped_if(bool flip) const {
    return combined(*this, [mask = -std::uint64_t{flip}](auto a, auto) { return a ^ mask; });
  }
  Lanes operator~() const { return flipped_if(true); }
  Lanes operator&(const Lanes& other) const {
    return combined(other, [](auto a, auto b) { return a & b; });
  }
  Lanes operator|(const Lanes& other) const {
    return combined(other, [](auto a, auto b) { return a | b; });
  }
  Lanes operator^(const Lanes& other) const {
    return combined(other, [](auto a, auto b) { return a ^ b; });
  }
  bool operator==(const Lanes& other) const { return !(*this ^ other).any(); }

  std::array<std::uint64_t, word_count> words{};

 private:
  [[nodiscard]] Lanes combined(const Lanes& other, auto combine) const {
    Lanes result;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < word_count; ++i) result.words[i] = combine(words[i], other.words[i]);
    return result;
  }
};

/// A xoshiro256++ generator (Blackman and Vigna, 2019) per word. Each pair of seed and stream starts its own.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream);

  /// Each lane is set with exactly this chance.
  [[nodiscard]] Lanes coins(double chance);
  /// In [0, 1).
  [[nodiscard]] double uniform() {
    if (spare_words_ == 0) {
      spare_ = bits();
      spare_words_ = Lanes::word_count;
    }
    return static_cast<double>(spare_.words[--spare_words_] >> 11U) * 0x1p-53;
  }

 private:
  Lanes bits();

  std::array<Lanes, 4> state_;
  Lanes spare_;
  std::size_t spare_words_ = 0;
};

}  // namespace propter::sample
