// Numbers packed keys in the order of their first appearance.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/ids.hpp"
#include "compile/hash.hpp"

namespace propter::compile {

/// The innermost loop of every join. The keys lie in one array, which becomes the next table as it is.
class KeyIndex {
 public:
  /// Keys of `words` words. If one word of few enough `bits`, each key is its own hash.
  void reset(std::uint32_t words, std::uint32_t bits, std::size_t expected) {
    words_ = words;
    direct_ = words == 1 && bits <= 24 && (std::size_t{1} << bits) <= 16 * expected + 64;
    slots_.assign(direct_ ? std::size_t{1} << bits : std::bit_ceil(2 * expected + 8), none<std::uint32_t>);
    keys.clear();
    count_ = 0;
  }

  /// `Words` is the number of words, or 0 for any.
  template <std::uint32_t Words>
  std::uint32_t insert(const std::uint64_t* key) {
    std::uint32_t& slot = slots_[locate<Words>(key)];
    if (slot != none<std::uint32_t>) return slot;
    slot = count_;
    for (std::uint32_t word = 0; word < (Words != 0 ? Words : words_); ++word) keys.push_back(key[word]);
    if (!direct_ && 2 * std::size_t{count_} >= slots_.size()) [[unlikely]]
      grow();
    return count_++;
  }

  [[nodiscard]] std::uint32_t find(std::uint64_t key) const { return slots_[locate<1>(&key)]; }
  [[nodiscard]] std::uint32_t size() const { return count_; }

  std::vector<std::uint64_t> keys;

 private:
  template <std::uint32_t Words>
  [[nodiscard]] std::size_t locate(const std::uint64_t* key) const {
    if (Words == 1 && direct_) return key[0];
    const std::uint32_t words = Words != 0 ? Words : words_;
    std::uint64_t hash = 0;
    for (std::uint32_t word = 0; word < words; ++word) hash = mix(hash, key[word]);
    for (std::size_t at = hash;; ++at) {
      at &= slots_.size() - 1;
      const std::uint32_t row = slots_[at];
      if (row == none<std::uint32_t>) return at;
      std::uint64_t difference = 0;
      for (std::uint32_t word = 0; word < words; ++word)
        difference |= key[word] ^ keys[std::size_t{row} * words + word];
      if (difference == 0) return at;
    }
  }

  [[gnu::noinline]] void grow() {
    slots_.assign(slots_.size() * 4, none<std::uint32_t>);
    for (std::uint32_t row = 0; row <= count_; ++row) slots_[locate<0>(&keys[std::size_t{row} * words_])] = row;
  }

  std::vector<std::uint32_t> slots_;
  std::uint32_t words_ = 1;
  std::uint32_t count_ = 0;
  bool direct_ = false;
};

}  // namespace propter::compile
