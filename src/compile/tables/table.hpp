// A sparse table: the states that some part of a network can leave its boundary in.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compile/prepare/network.hpp"

namespace propter::compile {

using Word = std::uint64_t;

/// How many leaves mention a variable. A table is done with a variable once it holds all of them.
struct Mentions {
  std::uint32_t uses = 0;
  std::uint32_t writes = 0;      ///< leaves with some of its causes
  std::uint32_t cycle_uses = 0;  ///< leaves in which it is a head, or a step round its cycle

  friend Mentions operator+(Mentions a, Mentions b) {
    return {a.uses + b.uses, a.writes + b.writes, a.cycle_uses + b.cycle_uses};
  }
};

struct Column {
  Mentions total;
  std::uint32_t values = 0;  ///< that can occur
  std::uint32_t bits = 0;
  double log_values = 0;
};
using Columns = IdVector<VariableId, Column>;

inline constexpr std::uint32_t absent = none<std::uint32_t>;

/// What a row says of one variable. Each field is a bit offset into the key, or `absent`.
struct Slot {
  VariableId variable;
  Mentions mentions;
  /// Its value. While some causes are outside the table this is a guess, made only if a cause inside reads it.
  std::uint32_t value = absent;
  /// What the causes inside give it so far.
  std::uint32_t derived = absent;
  /// In place of `derived`, for a variable on a positive cycle: the index of its lane.
  std::uint32_t lane = absent;
};

/// A lane is the set of lanes from which a true atom follows, or just `source_lane` once it is derived. It
/// includes itself while causes remain outside. A false atom's lane is empty. So cycles are never unrolled.
using Lane = std::uint16_t;
inline constexpr std::uint32_t most_lanes = 15;
inline constexpr Lane source_lane = 1U << most_lanes;
inline constexpr std::uint32_t lanes_per_word = 4;

/// A key is `field_words` of packed fields, none of which straddles a word, and then the lanes.
struct Layout {
  std::vector<Slot> slots;  ///< sorted by variable
  std::uint32_t field_bits = 0;
  std::uint32_t lanes = 0;

  [[nodiscard]] std::uint32_t field_words() const { return field_bits <= 64 ? 1 : (field_bits + 63) / 64; }
  [[nodiscard]] std::uint32_t words() const { return field_words() + (lanes + lanes_per_word - 1) / lanes_per_word; }
  std::uint32_t add_field(std::uint32_t bits) {
    if (field_bits % 64 + bits > 64) field_bits += 64 - field_bits % 64;
    field_bits += bits;
    return field_bits - bits;
  }
};

struct Table {
  Layout layout;
  std::vector<Word> keys;
  /// A leaf: its guesses are not yet checked against its own causes, and its lanes are not yet closed.
  bool unchecked = false;

  [[nodiscard]] std::size_t rows() const { return keys.size() / layout.words(); }
};

[[nodiscard]] inline Word low_bits(std::uint32_t bits) { return bits >= 64 ? ~Word{0} : (Word{1} << bits) - 1; }

/// Calls `visit(left, right)` per variable of either list; the one that lacks it gives an empty slot.
template <class Visit>
void merge_slots(std::span<const Slot> left, std::span<const Slot> right, Visit visit) {
  auto one = left.begin();
  auto other = right.begin();
  while (one != left.end() || other != right.end()) {
    if (other == right.end() || (one != left.end() && one->variable < other->variable)) {
      visit(*one, Slot{one->variable});
      ++one;
    } else if (one == left.end() || other->variable < one->variable) {
      visit(Slot{other->variable}, *other);
      ++other;
    } else {
      visit(*one++, *other++);
    }
  }
}

/// Which fields a variable has once two tables are joined.
struct JoinedSlot {
  JoinedSlot(const Slot& left, const Slot& right, const Column& column)
      : mentions(left.mentions + right.mentions),
        known(left.value != absent || right.value != absent),
        accumulates(left.derived != absent || right.derived != absent),
        on_cycle(left.lane != absent || right.lane != absent),
        complete(mentions.writes == column.total.writes),
        stays(mentions.uses < column.total.uses),
        keeps_value(stays && (known || (accumulates && complete))),
        keeps_derived(stays && accumulates && !complete),
        keeps_lane(on_cycle && mentions.cycle_uses < column.total.cycle_uses) {}

  Mentions mentions;
  bool known, accumulates, on_cycle, complete, stays, keeps_value, keeps_derived, keeps_lane;
};

}  // namespace propter::compile
