#include "circuit/simd/lanes.hpp"

namespace propter::circuit {

const Passes<double> baseline_passes = passes_with<Lanes<xsimd::default_arch>, double>;

}  // namespace propter::circuit
