// The little structure that networks need to see in the text of a term.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace propter::neural {

/// Cuts at the commas that are outside brackets and quotes.
[[nodiscard]] std::vector<std::string> split_terms(std::string_view text);
[[nodiscard]] std::string join_terms(std::span<const std::string> terms);

struct Compound {
  std::string name;  ///< empty for a list
  std::vector<std::string> arguments;
};
[[nodiscard]] std::optional<Compound> as_compound(std::string_view term);

inline constexpr std::size_t max_embedding_depth = 256;
/// The network and the inputs in `tensor(nn(NETWORK,[INPUTS]))`, the term that nn/3 makes.
[[nodiscard]] std::optional<Compound> as_embedding(std::string_view term);
/// Also inside embeddings.
[[nodiscard]] std::vector<std::string> with_input_replaced(std::vector<std::string> inputs, std::string_view term,
                                                           std::string_view replacement, std::size_t depth = 0);
[[nodiscard]] std::string quoted_atom(std::string_view text);
/// Puts quotes round text such as `Photo 1.png`, which would not read as one ground term.
[[nodiscard]] std::string as_term(const std::string& text);

/// Equal for the ways that people type one term: `f(a, b)` and `f(a,b)`; `'a.png'` and `a.png`.
[[nodiscard]] std::string term_key(std::string_view term);

}  // namespace propter::neural
