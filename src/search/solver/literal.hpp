// The solver's variables and literals. They are not the program's atoms: equivalent atoms share a variable.
#pragma once

#include <cstdint>

#include "base/ids.hpp"

namespace propter::search {

enum class Var : std::uint32_t {};
enum class Lit : std::uint32_t {};
enum class Value : std::int8_t { no = -1, unknown = 0, yes = 1 };

[[nodiscard]] constexpr Lit lit_of(Var var, bool positive = true) { return Lit{raw(var) * 2 + (positive ? 0 : 1)}; }
[[nodiscard]] constexpr Var var_of(Lit lit) { return Var{raw(lit) / 2}; }
[[nodiscard]] constexpr bool is_positive(Lit lit) { return raw(lit) % 2 == 0; }
[[nodiscard]] constexpr Lit operator~(Lit lit) { return Lit{raw(lit) ^ 1}; }

/// Every solver starts with a variable that is true.
inline constexpr Lit true_lit = lit_of(Var{0});
inline constexpr Lit false_lit = ~true_lit;

struct WeightedLit {
  Lit lit;
  std::int64_t weight;
};

}  // namespace propter::search
