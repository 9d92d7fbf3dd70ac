// From FO(C) text to the typed syntax tree. Bad input is a `Diagnostic`.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "foc/theory.hpp"

namespace propter::foc {

inline constexpr std::size_t max_nesting = 200;
inline constexpr std::size_t max_arity = 64;
/// Bound at one point of a formula or an effect.
inline constexpr std::size_t max_variables = 256;
/// Of a type whose elements are stored one by one, which is any but a single range.
inline constexpr std::size_t max_listed_elements = 10'000'000;

/// A CSV file that lists a type or gives a symbol in full.
struct DataFile {
  std::string name;  ///< `edge`, or `edge(from,to)` to pick the columns by their headers
  std::string path;
};

/// The texts are one program.
[[nodiscard]] Theory read_theory(const Sources& sources, std::span<const Span> texts, Budget& budget,
                                 std::span<const DataFile> data = {});

/// A closed formula, or a closed number term, over the theory's vocabulary. Its variables are added to the theory.
[[nodiscard]] Expression read_formula(Theory& theory, const Sources& sources, Span text);
[[nodiscard]] Expression read_number_term(Theory& theory, const Sources& sources, Span text);

}  // namespace propter::foc
