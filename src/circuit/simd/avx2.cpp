#ifdef __x86_64__
#include "circuit/simd/lanes.hpp"

namespace propter::circuit {

const Passes<double> avx2_passes = passes_with<Lanes<xsimd::fma3<xsimd::avx2>>, double>;

}  // namespace propter::circuit
#endif
