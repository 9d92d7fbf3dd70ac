// Draws dice exactly given the conditions, by walking down a circuit for their probability.
#pragma once

#include <vector>

#include "circuit/circuit.hpp"
#include "sample/worlds.hpp"

namespace propter::sample {

class Posterior {
 public:
  /// Output 0 of the circuit is the probability of the gates' conditions.
  Posterior(circuit::Circuit circuit, const Gates& gates, Budget& budget);

  [[nodiscard]] Scaled probability() const { return probability_; }
  /// Turns the dice that matter in each world. Those that the walk does not meet keep their faces.
  void impose(Worlds& worlds, Random& random, Budget& budget) const;

 private:
  struct Face {
    DieId die = none<DieId>;
    std::uint32_t index = 0;
  };

  circuit::Circuit circuit_;
  Scaled probability_;
  std::vector<double> shares_;  ///< per product, the share of its sum that it and those before it make up
  std::vector<Face> faces_;     ///< per input
};

}  // namespace propter::sample
