#include "sample/lanes.hpp"

namespace propter::sample {
namespace {

/// SplitMix64, which the generator's authors advise for seeding it.
std::uint64_t split_mix(std::uint64_t& counter) {
  std::uint64_t z = counter += 0x9E3779B97F4A7C15U;
  z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27U) * 0x94D049BB133111EBU;
  return z ^ z >> 31U;
}

}  // namespace

Random::Random(std::uint64_t seed, std::uint64_t stream) {
  std::uint64_t counter = split_mix(seed) + stream;
  counter = split_mix(counter);
  for (Lanes& part : state_)
    for (std::uint64_t& word : part.words) word = split_mix(counter);
}

Lanes Random::bits() {
  auto& [a, b, c, d] = state_;
  Lanes result;
  for (std::size_t i = 0; i < Lanes::word_count; ++i) {
    result.words[i] = std::rotl(a.words[i] + d.words[i], 23) + a.words[i];
    const std::uint64_t shifted = b.words[i] << 17U;
    c.words[i] ^= a.words[i];
    d.words[i] ^= b.words[i];
    b.words[i] ^= c.words[i];
    a.words[i] ^= d.words[i];
    c.words[i] ^= shifted;
    d.words[i] = std::rotl(d.words[i], 45);
  }
  return result;
}

// Each lane compares a uniform number with the chance, one binary digit at a time. Every digit settles half of the
// lanes that are left, so a dozen random bits per lane are enough whatever the chance.
Lanes Random::coins(double chance) {
  if (chance >= 1) return Lanes::all();
  Lanes below;
  for (Lanes tied = Lanes::all(); chance > 0 && tied.any();) {
    const Lanes still_tied = tied & bits();
    chance *= 2;
    if (chance >= 1) {
      chance -= 1;
      below = below | (tied ^ still_tied);
    }
    tied = still_tied;
  }
  return below;
}

}  // namespace propter::sample
