#include "sample/worlds.hpp"

#include <algorithm>
#include <numeric>

namespace propter::sample {

Worlds::Worlds(const Gates& gates, Budget& budget) : gates_(gates), budget_(budget), is_due_(gates.gates.size()) {
  const bool three_valued = std::ranges::count(gates.cycles, Cycle::negative) > 0;
  budget.reserve(gates.gates.size() * sizeof(Lanes) * (three_valued ? 2 : 1));
  sure_.resize(gates.gates.size());
  if (three_valued) possible_.resize(gates.gates.size());
}

void Worlds::roll_all(const Chances& chances, Random& random) {
  for (const DieId die : chances.ids()) {
    budget_.poll();
    roll(die, chances[die], random);
  }
}

void Worlds::roll(DieId die, std::span<const double> chances, Random& random) {
  const auto faces = gates_.faces[die];
  sums_.resize(chances.size());
  std::partial_sum(chances.rbegin(), chances.rend(), sums_.rbegin());
  // A coin per face for all lanes at once, unless there are so many faces that a search per lane is quicker.
  constexpr std::size_t most_coins = 64;
  if (faces.size() <= most_coins) {
    Lanes left = Lanes::all();
    for (std::size_t i = 0; i < faces.size(); ++i) {
      sure_[faces[i]] = chances[i] == 0 ? Lanes{} : left & random.coins(chances[i] / sums_[i]);
      left = left ^ sure_[faces[i]];
    }
    return;
  }
  for (const GateId face : faces) sure_[face] = {};
  for (std::size_t lane = 0; lane < Lanes::size; ++lane) {
    const double point = random.uniform() * sums_[0];
    const std::size_t face =
        std::ranges::partition_point(sums_, [&](double sum) { return sum > point; }) - sums_.begin() - 1;
    if (face < faces.size()) sure_[faces[face]].set(lane, true);
  }
}

void Worlds::turn(DieId die, std::size_t face, std::size_t lane) {
  const auto faces = gates_.faces[die];
  for (std::size_t i = 0; i < faces.size(); ++i) sure_[faces[i]].set(lane, i == face);
}

void Worlds::force_face(GateId face, bool shown, std::size_t lane, const Chances& chances, Random& random) {
  if (sure_[face][lane] == shown) return;
  const auto chance = chances[gates_.die_of(face)];
  std::size_t picked = gates_.gates[face].face;
  if (!shown) {
    const std::size_t barred = picked;
    double others = 0;
    for (std::size_t i = 0; i < chance.size(); ++i) others += i == barred ? 0 : chance[i];
    double point = random.uniform() * others;
    for (std::size_t i = 0; i < chance.size() && point >= 0; ++i) {
      if (i == barred || chance[i] == 0) continue;
      picked = i;
      point -= chance[i];
    }
  }
  turn(gates_.die_of(face), picked, lane);
}

Lanes Worlds::output(GateId gate, const Values& bound, const Values& other) const {
  Lanes value;
  switch (gates_.gates[gate].kind) {
    case GateKind::face:
      return sure_[gate];
    case GateKind::all:
      value = Lanes::all();
      for (const Wire input : gates_.inputs[gate]) value = value & read(input, bound, other);
      return value;
    case GateKind::any:
      for (const Wire input : gates_.inputs[gate]) value = value | read(input, bound, other);
      return value;
    case GateKind::at_least:
      return reaches_threshold(gate, bound, other);
  }
  return value;
}

// A binary counter per lane, with one `Lanes` per digit. It starts so that it overflows at the threshold.
Lanes Worlds::reaches_threshold(GateId gate, const Values& bound, const Values& other) const {
  const ground::ThresholdId threshold = gates_.threshold_of(gate);
  const std::int64_t needed = gates_.program.thresholds[threshold].at_least;
  if (needed <= 0) return Lanes::all();
  const unsigned digits = std::bit_width(static_cast<std::uint64_t>(needed));
  const std::uint64_t start = (std::uint64_t{1} << digits) - static_cast<std::uint64_t>(needed);
  std::array<Lanes, 63> counter;
  for (unsigned digit = 0; digit < digits; ++digit) counter[digit] = Lanes{}.flipped_if((start >> digit & 1U) != 0);

  Lanes reached;
  const auto addends = gates_.program.addends[threshold];
  for (std::size_t i = 0; i < addends.size(); ++i) {
    const Lanes counts = read(gates_.inputs[gate][i], bound, other);
    const auto weight = static_cast<std::uint64_t>(std::min(addends[i].weight, needed));
    Lanes carry;
    for (unsigned digit = 0; digit < digits; ++digit) {
      const Lanes added = (weight >> digit & 1U) != 0 ? counts : Lanes{};
      const Lanes half = counter[digit] ^ added;
      const Lanes carried = (counter[digit] & added) | (half & carry);
      counter[digit] = half ^ carry;
      carry = carried;
    }
    reached = reached | carry;
  }
  return reached;
}

void Worlds::least_fixpoint(std::span<const GateId> members, Values& bound, const Values& other) {
  due_.assign(members.rbegin(), members.rend());
  for (const GateId gate : members) {
    bound[gate] = {};
    is_due_[gate] = 1;
  }
  for (; !due_.empty(); std::swap(due_, due_next_)) {
    budget_.poll();
    due_next_.clear();
    for (const GateId gate : due_) {
      is_due_[gate] = 0;
      const Lanes value = output(gate, bound, other);
      if (value == bound[gate]) continue;
      bound[gate] = value;
      for (const GateId user : gates_.users_on_cycle[gate])
        if (std::exchange(is_due_[user], 1) == 0) due_next_.push_back(user);
    }
  }
}

void Worlds::evaluate(ComponentId component) {
  const auto members = gates_.components.members[component];
  switch (gates_.cycles[component]) {
    case Cycle::none:
      sure_[members[0]] = output(members[0], sure_, possible());
      if (!possible_.empty()) possible_[members[0]] = output(members[0], possible_, sure_);
      return;
    case Cycle::positive:
      least_fixpoint(members, sure_, possible());
      if (!possible_.empty()) least_fixpoint(members, possible_, sure_);
      return;
    case Cycle::negative:
      break;
  }
  // Van Gelder's alternating fixpoint. What is sure only grows, so its size shows when to stop.
  for (const GateId gate : members) sure_[gate] = {};
  for (std::size_t before = 1, size = 0; size != before;) {
    least_fixpoint(members, possible_, sure_);
    least_fixpoint(members, sure_, possible_);
    before = std::exchange(size, 0);
    for (const GateId gate : members) size += sure_[gate].count();
  }
}

}  // namespace propter::sample
