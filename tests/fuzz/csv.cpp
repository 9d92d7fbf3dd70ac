// Any bytes are either refused or a table, each cell of which converts or gives an error.
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

#include "base/check.hpp"
#include "data/reader.hpp"

namespace {

void attempt(const auto& work) {
  try {
    static_cast<void>(work());
  } catch (const propter::Error& error) {
    static_cast<void>(error.render());
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace propter;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  PROPTER_CHECK(file && std::fwrite(bytes, 1, size, file.get()) == size && std::fflush(file.get()) == 0);
  attempt([&] {
    Budget budget;
    const data::Table table = data::read_table("/dev/fd/" + std::to_string(fileno(file.get())), budget,
                                               {.expected = {"input"}, .header_is_data = size % 4 == 0});
    attempt([&] { return table.header().require("input"); });
    for (std::size_t row = 0; row < table.rows(); ++row)
      for (std::size_t column = 0; column < table.columns(); ++column) {
        attempt([&] { return table.number(row, column); });
        attempt([&] { return table.truth(row, column); });
        attempt([&] { return table.plain_number(row, column); });
      }
  });
  return 0;
}
