// Any bytes are either refused or a model that can be evaluated. Start from the files in tests/models.
#include <boost/crc.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "base/check.hpp"
#include "propter/model.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // With a right checksum, a mutation reaches the checks behind it.
  std::string bytes(reinterpret_cast<const char*>(data), size < 4 ? 0 : size - 4);
  boost::crc_32_type checksum;
  checksum.process_bytes(bytes.data(), bytes.size());
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(checksum.checksum() >> shift);
  try {
    const propter::Model model = propter::Model::from_bytes(bytes);
    PROPTER_CHECK(model.to_bytes() == bytes);
    const propter::Limits limits{.timeout_seconds = 1, .threads = 1};
    static_cast<void>(propter::prob(model, {}, limits));
    static_cast<void>(model.networks());
    const std::vector<double> row = model.probabilities();
    const std::vector<std::int32_t> first_values(model.settings().size());
    std::vector<double> derivatives(model.queries().size() * row.size());
    model.gradients({.probabilities = row, .settings = first_values}, derivatives, limits);
  } catch (const propter::Error&) {
  }
  return 0;
}
