// A rough idea of how the conditions bear on each gate, by loopy belief propagation. It only steers the sampler
// (as in Yuan and Druzdzel's EPIS-BN, 2003), so its errors cost samples and bias nothing.
#pragma once

#include "sample/gates.hpp"

namespace propter::sample {

/// Both are logarithms of odds, for the gates that the conditions depend on.
struct Beliefs {
  IdVector<GateId, double> prior;  ///< of the gate being true, going by its inputs
  IdVector<GateId, double> pull;   ///< how much likelier the conditions are if it is true than if it is false
};

[[nodiscard]] Beliefs propagate_beliefs(const Gates& gates, Budget& budget);

}  // namespace propter::sample
