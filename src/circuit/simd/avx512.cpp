#ifdef __x86_64__
#include "circuit/simd/lanes.hpp"

namespace propter::circuit {

const Passes<double> avx512_passes = passes_with<Lanes<xsimd::avx512f>, double>;

}  // namespace propter::circuit
#endif
