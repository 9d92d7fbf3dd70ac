// Any text must give a theory or an error, and a small theory must then ground in each way or give an error.
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "base/diagnostic.hpp"
#include "foc/chance.hpp"
#include "foc/expansion.hpp"
#include "foc/read.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace propter;
  Sources sources;
  Budget budget({.timeout_seconds = 0.2, .max_memory_bytes = std::size_t{1500} << 20U});
  const auto attempt = [&](const auto& work) {
    try {
      with_places(sources, work);
    } catch (const Error& error) {
      static_cast<void>(error.render());
    }
  };
  attempt([&] {
    const Span text = sources.add("fuzz.foc", std::string(bytes, bytes + size));
    const auto theory = std::make_shared<const foc::Theory>(foc::read_theory(sources, {&text, 1}, budget));
    attempt([&] { static_cast<void>(foc::expand(theory, {.break_symmetry = true}, budget)); });
    attempt([&] {
      static_cast<void>(
          foc::expand(theory, {.open_domain = true, .creation_depth = 2, .blame = foc::Blame::everything}, budget));
    });
    attempt([&] { static_cast<void>(foc::ground(theory, sources, {.creation_depth = 2}, {}, budget)); });
  });
  return 0;
}
