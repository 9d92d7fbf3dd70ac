#include "compile/tables/join_shape.hpp"

#include "compile/solver.hpp"

namespace propter::compile {

void JoinShape::plan(const Table& left, const Table& right, const Columns& columns) {
  for (SideShape& side : sides)
    for (Projection* projection : {&side.match, &side.guessed, &side.derived, &side.kept}) projection->clear();
  result = {};
  result.slots.reserve(left.layout.slots.size() + right.layout.slots.size());
  carried.clear();
  match_bits = check_bits_ = 0;
  exact = 0;
  merge_slots(left.layout.slots, right.layout.slots, [&](const Slot& one, const Slot& other) {
    const Column& column = columns[one.variable];
    const JoinedSlot joined(one, other, column);
    const bool fresh = (one.mentions.uses > 0 || right.unchecked) && (other.mentions.uses > 0 || left.unchecked);
    plan_checks(one, other, joined, column.bits, fresh);
    if (!joined.stays) return;
    Slot& slot = result.slots.emplace_back(Slot{one.variable, joined.mentions});
    if (joined.keeps_lane) slot.lane = result.lanes++;
    if (joined.keeps_value) slot.value = result.add_field(column.bits);
    if (joined.keeps_derived) slot.derived = result.add_field(column.bits);
    if (one.value != absent) {
      sides[0].kept.add(one.value, slot.value, column.bits);
      carried.emplace_back(one.value, column.bits);
    } else if (other.value != absent) {
      sides[1].kept.add(other.value, slot.value, column.bits);
    }
    const std::uint32_t target = joined.known || joined.keeps_derived ? slot.derived : slot.value;
    if (target == absent) return;
    if (one.derived != absent) sides[0].kept.add(one.derived, target, column.bits);
    if (other.derived != absent) sides[1].kept.add(other.derived, target, column.bits);
    if (one.derived != absent && other.derived == absent) carried.emplace_back(one.derived, column.bits);
  });
  lanes = 0;
  if (left.layout.lanes + right.layout.lanes > 0) plan_lanes(left, right, columns);
}

void JoinShape::plan_checks(const Slot& left, const Slot& right, const JoinedSlot& joined, std::uint32_t bits,
                            bool fresh) {
  const auto add_check = [&](bool equal) {
    if (check_bits_ + bits > 64) throw OutOfReach();
    if (equal) exact |= low_bits(bits) << check_bits_;
    return std::exchange(check_bits_, check_bits_ + bits);
  };
  if (left.value != absent && right.value != absent) {
    if (match_bits + bits <= 64) {
      sides[0].match.add(left.value, match_bits, bits);
      sides[1].match.add(right.value, match_bits, bits);
      match_bits += bits;
    } else {
      const std::uint32_t at = add_check(true);
      sides[0].guessed.add(left.value, at, bits);
      sides[1].derived.add(right.value, at, bits);
    }
  }
  if (!fresh || !joined.known || !joined.accumulates) return;
  const std::uint32_t at = add_check(joined.complete);
  if (left.value != absent)
    sides[0].guessed.add(left.value, at, bits);
  else
    sides[1].guessed.add(right.value, at, bits);
  if (left.derived != absent) sides[0].derived.add(left.derived, at, bits);
  if (right.derived != absent) sides[1].derived.add(right.derived, at, bits);
}

void JoinShape::plan_lanes(const Table& left, const Table& right, const Columns& columns) {
  std::uint32_t kept = 0;
  lanes = result.lanes;
  pivots = 0;
  incomplete = source_lane;
  merge_slots(left.layout.slots, right.layout.slots, [&](const Slot& one, const Slot& other) {
    const JoinedSlot joined(one, other, columns[one.variable]);
    if (!joined.on_cycle) return;
    const std::uint32_t lane = joined.keeps_lane ? kept++ : lanes++;
    if (lanes > most_lanes) throw OutOfReach();
    if (one.lane != absent) sides[0].lane_of[one.lane] = lane;
    if (other.lane != absent) sides[1].lane_of[other.lane] = lane;
    if ((one.lane != absent || right.unchecked) && (other.lane != absent || left.unchecked)) pivots |= 1U << lane;
    if (!joined.complete) incomplete |= 1U << lane;
  });
}

}  // namespace propter::compile
