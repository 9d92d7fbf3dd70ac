// A term is one 32-bit word. Equal terms are equal words.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

#include "base/ids.hpp"

namespace propter::term {

/// The two low bits say what the rest is: a variable's number, a small integer, or a place in a `Store`.
enum class Term : std::uint32_t {};
enum class Tag : std::uint8_t { ground_node, open_node, small_integer, variable };

[[nodiscard]] constexpr Term tagged(Tag tag, std::uint32_t payload) { return Term{payload << 2U | raw(tag)}; }
[[nodiscard]] constexpr Tag tag(Term term) { return static_cast<Tag>(raw(term) & 3U); }
[[nodiscard]] constexpr std::uint32_t payload(Term term) { return raw(term) >> 2U; }

[[nodiscard]] constexpr bool is_ground(Term term) { return (raw(term) & 1U) == 0; }
[[nodiscard]] constexpr bool is_node(Term term) { return (raw(term) & 2U) == 0; }
[[nodiscard]] constexpr bool is_variable(Term term) { return tag(term) == Tag::variable; }
[[nodiscard]] constexpr bool is_small(Term term) { return tag(term) == Tag::small_integer; }

[[nodiscard]] constexpr Term variable(std::uint32_t number) { return tagged(Tag::variable, number); }
[[nodiscard]] constexpr bool fits_small(std::int64_t value) { return value >= -(1 << 29) && value < (1 << 29); }
[[nodiscard]] constexpr Term small(std::int64_t value) {
  return tagged(Tag::small_integer, static_cast<std::uint32_t>(value));
}
[[nodiscard]] constexpr std::int32_t small_value(Term term) { return static_cast<std::int32_t>(raw(term)) >> 2; }

/// Every store starts with these atoms, so their words are known at compile time.
// clang-format off
inline constexpr std::string_view vocabulary[] = {
    // Operators.
    ":-", "<-", "-->", "?-", ";", "|", "->", "*->", ",", "::", "~", "&", "\\+", "not", "=", "\\=", "==", "\\==", "=@=",
    "\\=@=", "=..", "is", "as", "<", ">", "=<", ">=", "=:=", "=\\=", "@<", "@>", "@=<", "@>=", "=>", "~=", "~==",
    "~=/=", "~<", "~>", "~=<", "~>=", ":", "+", "-", "/\\", "\\/", "xor", "#", "><", "*", "/", "//", "mod", "rem",
    "div", "rdiv", "<<", ">>", "^", "**", "\\", "\\\\",
    // Arithmetic.
    "min", "max", "abs", "sign", "integer", "float", "float_integer_part", "float_fractional_part", "ceiling", "floor",
    "round", "truncate", "exp", "log", "log2", "log10", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "atan2",
    "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "gamma", "lgamma", "erf", "erfc", "gcd", "pi", "e", "epsilon",
    "inf", "nan",
    // Programs.
    "[]", ".", "!", "?", "true", "false", "fail", "none", "call", "try_call", "findall", "all", "all_or_none", "forall",
    "bagof", "setof", "aggregate", "query", "evidence", "evidence_after", "intervene", "utility", "decision", "t", "nn",
    "tensor", "module", "use_module", "consult", "library", "except", "op", "dynamic", "discontiguous", "multifile",
    "table", "unknown", "value", "sample", "previous", "$", "$first", "$aggregate", "$Var"};
// clang-format on

inline constexpr std::uint32_t cells_per_atom = 3;

/// `"true"_atom`. A name outside the vocabulary does not compile.
consteval Term operator""_atom(const char* text, std::size_t size) {
  std::uint32_t index = 0;
  while (vocabulary[index] != std::string_view(text, size)) ++index;
  return tagged(Tag::ground_node, index * cells_per_atom);
}

inline constexpr Term nil = "[]"_atom;

}  // namespace propter::term
