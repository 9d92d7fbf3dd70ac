// The little that Propter needs to know about UTF-8.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace propter {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

enum class CharacterClass { upper, letter, digit, mark, space, other };

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;
  CharacterClass type = CharacterClass::other;  ///< `letter` is any letter that is not a capital
};

/// The first character of valid, non-empty UTF-8. No-break and zero-width spaces are `space`.
[[nodiscard]] Character first_character(std::string_view text);
/// The offset of the first byte that is NUL or not UTF-8, or npos.
[[nodiscard]] std::size_t find_invalid_utf8(std::string_view text);
[[nodiscard]] std::size_t count_characters(std::string_view text);
/// The first `characters` characters, or all if there are fewer.
[[nodiscard]] std::string_view first_characters(std::string_view text, std::size_t characters);
/// Empty for 0 and for what is not a character.
[[nodiscard]] std::string encode_character(char32_t code);
/// A quick test: if not, `composed` changes nothing.
[[nodiscard]] bool may_be_decomposed(std::string_view text);
/// Valid UTF-8 in Unicode's form NFC, so that é is one name however it was typed.
[[nodiscard]] std::string composed(std::string text);
[[nodiscard]] std::string with_case(std::string_view text, bool upper);

}  // namespace propter
