// ProbLog programs, with options and examples.
#include <cstdint>

#include "problog_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  propter::fuzz::ground_text("fuzz.pl", {reinterpret_cast<const char*>(data), size});
  return 0;
}
