// The part of a ground program that a question needs, as gates over dice.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/components.hpp"
#include "base/scaled.hpp"
#include "ground/program.hpp"

namespace propter::sample {

enum class GateId : std::uint32_t {};
enum class DieId : std::uint32_t {};

struct Wire {
  GateId gate{};
  bool positive = true;
};

enum class GateKind : std::uint8_t { face, all, any, at_least };

struct Gate {
  GateKind kind = GateKind::any;
  std::uint32_t owner = 0;    ///< the die of a face, or the program's threshold
  std::uint32_t face = 0;     ///< its index on the die
  std::uint32_t outcome = 0;  ///< and in the choice
};

enum class Cycle : std::uint8_t { none, positive, negative };

/// The chance of each face. A die is a choice with a face for each outcome that is read, and a last one, which has no
/// gate, for all the others.
using Chances = FlatLists<DieId, double>;

struct Gates {
  /// The program's constraints count as conditions. The program must outlive the gates.
  Gates(const ground::Program& source, std::span<const ground::Literal> condition_literals,
        std::span<const ground::Literal> query_literals, Budget& budget);

  [[nodiscard]] DieId die_of(GateId face) const { return DieId{gates[face].owner}; }
  [[nodiscard]] ground::ThresholdId threshold_of(GateId gate) const { return ground::ThresholdId{gates[gate].owner}; }
  [[nodiscard]] bool on_cycle(GateId gate) const { return cycles[components.of[gate]] != Cycle::none; }

  const ground::Program& program;
  /// Numbered breadth first from the conditions, and then from the queries.
  IdVector<GateId, Gate> gates;
  FlatLists<GateId, Wire> inputs;  ///< of a threshold, in the order of its addends
  /// The conditions depend on the gates below this number.
  std::size_t condition_gates = 0;
  std::vector<Wire> conditions;
  std::vector<Wire> queries;

  Components<GateId> components;
  IdVector<ComponentId, Cycle> cycles;
  FlatLists<GateId, GateId> users_on_cycle;  ///< those in the gate's own component that read it positively

  IdVector<DieId, ground::ChoiceId> choices;
  FlatLists<DieId, GateId> faces;
  /// The values that the conditions leave no doubt about.
  IdVector<GateId, std::optional<bool>> implied;
  /// Given the implied faces, which are thus never sampled against.
  Chances chances;
  Scaled implied_probability{1.0};  ///< of those faces; 0 if the conditions contradict each other
};

}  // namespace propter::sample
