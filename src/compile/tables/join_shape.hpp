// Where the fields of two tables go when they are joined.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "compile/tables/table.hpp"

namespace propter::compile {

/// Copies runs of bits from one key into another.
class Projection {
 public:
  void clear() { moves_.clear(); }
  void add(std::uint32_t from, std::uint32_t to, std::uint32_t bits) {
    const auto rotation = static_cast<int>((to - from) % 64);
    const Word mask = low_bits(bits) << (from % 64);
    for (Move& move : std::span(moves_).last(std::min<std::size_t>(moves_.size(), 4)))
      if (move.from == from / 64 && move.to == to / 64 && move.rotation == rotation) {
        move.mask |= mask;
        return;
      }
    moves_.push_back({mask, from / 64, to / 64, rotation});
  }

  /// Into a single word.
  [[nodiscard]] Word operator()(const Word* key) const {
    Word result = 0;
    for (const Move& move : moves_) result |= std::rotl(key[move.from] & move.mask, move.rotation);
    return result;
  }
  /// `target` must be zero.
  void apply(const Word* key, Word* target) const {
    for (const Move& move : moves_) target[move.to] |= std::rotl(key[move.from] & move.mask, move.rotation);
  }

 private:
  struct Move {
    Word mask;
    std::uint32_t from;
    std::uint32_t to;
    int rotation;
  };
  std::vector<Move> moves_;
};

struct SideShape {
  Projection match;                                ///< the values that both sides hold
  Projection guessed;                              ///< values to be checked against...
  Projection derived;                              ///< ...what is derived, at the same offsets
  Projection kept;                                 ///< into the result
  std::array<std::uint8_t, most_lanes> lane_of{};  ///< each of its lanes, among those of both sides
};

/// Two rows join if their `match` is equal and their guesses stand. The result's key is the union of what each
/// side keeps, which also adds up what is derived.
struct JoinShape {
  /// Throws `OutOfReach` if the guesses do not fit a word, or the cycles the lanes.
  void plan(const Table& left, const Table& right, const Columns& columns);

  std::array<SideShape, 2> sides;
  Layout result;
  std::uint32_t match_bits = 0;
  Word exact = 0;  ///< where the derived bits must equal the guess; elsewhere they must not exceed it

  /// The lanes of the result come first.
  std::uint32_t lanes = 0;
  Lane pivots = 0;      ///< where paths may cross from one side to the other
  Lane incomplete = 0;  ///< lanes that may still get causes, and the source

  /// Fields of the left side that pass into the result unchanged, as (offset, bits), newest variable last.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> carried;

 private:
  void plan_checks(const Slot& left, const Slot& right, const JoinedSlot& joined, std::uint32_t bits, bool fresh);
  void plan_lanes(const Table& left, const Table& right, const Columns& columns);

  std::uint32_t check_bits_ = 0;
};

}  // namespace propter::compile
