// Any bytes are either refused or an array that can be read.
#include "neural/npy.hpp"

#include <cstdint>

#include "propter/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const propter::neural::NpyArray array({reinterpret_cast<const char*>(data), size}, "fuzz.npy");
    static_cast<void>(array.read(std::nullopt));
    static_cast<void>(array.read(1));
  } catch (const propter::Error&) {
  }
  return 0;
}
