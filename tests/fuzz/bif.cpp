// Bayesian networks, with options.
#include <cstdint>

#include "problog_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  propter::fuzz::ground_text("fuzz.bif", {reinterpret_cast<const char*>(data), size});
  return 0;
}
