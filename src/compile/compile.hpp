// Exact probabilities of a ground program, as numbers or as a circuit.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "base/scaled.hpp"
#include "circuit/circuit.hpp"
#include "ground/program.hpp"

namespace propter::compile {

/// The program's constraints are conditions too.
struct Goal {
  std::vector<ground::Literal> conditions;
  std::vector<ground::Literal> queries;
};

/// Every method gives the same answers. All but `automatic` are for tests and measurements.
enum class Method : std::uint8_t { automatic, tree, forward, diagrams, branching, direct };

/// Output 0 is P(conditions), and output 1 + i is P(query i and conditions). The inputs are laid out as
/// `program.weights.items()`. No atom that the goal needs may be open.
/// Throws a `NegativeCycle` diagnostic if an atom of the goal is undefined in some world.
[[nodiscard]] circuit::Circuit build_circuit(const ground::Program& program, const Goal& goal, Budget& budget,
                                             Method method = Method::automatic);

/// The same, or nothing once it has taken `work`, in units of about 10 ns that do not depend on the machine.
[[nodiscard]] std::optional<circuit::Circuit> try_circuit(const ground::Program& program, const Goal& goal, double work,
                                                          Budget& budget);

/// The outputs of that circuit under the program's own weights, without the cost of keeping it.
[[nodiscard]] std::vector<Scaled> weigh(const ground::Program& program, const Goal& goal, Budget& budget,
                                        Method method = Method::automatic);

}  // namespace propter::compile
