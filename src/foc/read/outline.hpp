// The first pass over the text. It reads the vocabularies and notes where everything else stands, since a structure
// may list the elements that an earlier theory names.
#pragma once

#include <span>
#include <vector>

#include "base/budget.hpp"
#include "foc/read/lexer.hpp"
#include "foc/read/lexicon.hpp"

namespace propter::foc {

/// `name := ...` or `name :> ...`
struct Interpretation {
  Token name;
  bool full = true;
  bool in_vocabulary = false;
  Lexer body;  ///< at the token after the sign
};

struct Outline {
  std::vector<Interpretation> interpretations;
  std::vector<Lexer> statements;  ///< each at the start of a sentence, a definition or a causal block
};

[[nodiscard]] Outline read_outline(const Sources& sources, std::span<const Span> texts, Lexicon& lexicon,
                                   Budget& budget);

}  // namespace propter::foc
