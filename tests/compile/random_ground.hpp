// Seeded random ground programs, in the shapes that the compiler treats specially.
#pragma once

#include <string>

#include "compile/compile.hpp"

namespace propter::compile {

struct Instance {
  ground::Program program;
  Goal goal;
  [[nodiscard]] std::string text() const;
};

/// `scale` 1 has few enough worlds to enumerate.
[[nodiscard]] Instance random_instance(std::uint32_t seed, std::uint32_t scale = 1);

/// The spans that the symbols of a small grammar yield, with a few rules miswritten.
[[nodiscard]] Instance random_grammar(std::uint32_t seed);

}  // namespace propter::compile
