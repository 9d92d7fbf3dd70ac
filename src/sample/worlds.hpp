// A batch of worlds, one per lane: its dice and the well-founded values of its gates.
#pragma once

#include <span>
#include <vector>

#include "sample/gates.hpp"
#include "sample/lanes.hpp"

namespace propter::sample {

class Worlds {
 public:
  Worlds(const Gates& gates, Budget& budget);

  void roll_all(const Chances& chances, Random& random);
  void turn(DieId die, std::size_t face, std::size_t lane);
  /// In one world, makes the die show this face, or else one of its others in proportion to their chances.
  void force_face(GateId face, bool shown, std::size_t lane, const Chances& chances, Random& random);
  /// The components that it reads must have been evaluated.
  void evaluate(ComponentId component);

  [[nodiscard]] Lanes holds(Wire wire) const { return read(wire, sure_, possible()); }
  [[nodiscard]] bool is_true(GateId gate, std::size_t lane) const { return sure_[gate][lane]; }
  [[nodiscard]] Lanes undefined(GateId gate) const { return sure_[gate] ^ possible()[gate]; }

 private:
  using Values = IdVector<GateId, Lanes>;

  /// A negation holds where the other bound says that its gate does not.
  [[nodiscard]] static Lanes read(Wire wire, const Values& bound, const Values& other) {
    return (wire.positive ? bound : other)[wire.gate].flipped_if(!wire.positive);
  }
  [[nodiscard]] const Values& possible() const { return possible_.empty() ? sure_ : possible_; }
  [[nodiscard]] Lanes output(GateId gate, const Values& bound, const Values& other) const;
  [[nodiscard]] Lanes reaches_threshold(GateId gate, const Values& bound, const Values& other) const;
  void least_fixpoint(std::span<const GateId> members, Values& bound, const Values& other);
  void roll(DieId die, std::span<const double> chances, Random& random);

  const Gates& gates_;
  Budget& budget_;
  Values sure_;
  Values possible_;  ///< true or undefined; empty unless a cycle runs through negation
  std::vector<double> sums_;
  std::vector<GateId> due_;
  std::vector<GateId> due_next_;
  IdVector<GateId, std::uint8_t> is_due_;
};

}  // namespace propter::sample
