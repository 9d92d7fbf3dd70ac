// An FO(C) theory in the normal forms of its paper.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "propter/program.hpp"

namespace propter {

enum class NormalForm : std::uint8_t {
  nestnf,  ///< no effect is nested in another, apart from atoms
  deff,    ///< the causal theory is deterministic, and the choices are open symbols
  foid,    ///< plain FO(·) with an inductive definition, which IDP-Z3 runs
};

/// The text of a theory that has the same models on the program's vocabulary. `deff` and `foid` fix the domain.
[[nodiscard]] std::string transform(const Program& program, NormalForm form, const Limits& limits = {});

/// One step towards `nestnf`: takes out the smallest compound effect at that place, in the first file that has one.
[[nodiscard]] std::string unnest(const Program& program, std::size_t line, std::size_t column,
                                 const Limits& limits = {});

}  // namespace propter
