#include "base/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

namespace propter {
namespace {

utf8proc_ssize_t decode(std::string_view text, utf8proc_int32_t& code) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &code);
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

/// Whether eight bytes are all from 1 to 127.
bool is_ascii_word(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
}

CharacterClass classify(utf8proc_int32_t code) {
  if ((code >= '\t' && code <= '\r') || code == 0x200B || code == 0xFEFF) return CharacterClass::space;
  const utf8proc_category_t category = utf8proc_category(code);
  if (category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT) return CharacterClass::upper;
  if (category >= UTF8PROC_CATEGORY_LL && category <= UTF8PROC_CATEGORY_LO) return CharacterClass::letter;
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) return CharacterClass::mark;
  if (category == UTF8PROC_CATEGORY_ND) return CharacterClass::digit;
  if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) return CharacterClass::space;
  return CharacterClass::other;
}

}  // namespace

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t bytes = decode(text, code);
  if (bytes <= 0) return {U'\uFFFD', 1, CharacterClass::other};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(bytes), classify(code)};
}

std::size_t find_invalid_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (at + 8 <= text.size() && is_ascii_word(&text[at])) {
      at += 8;
      continue;
    }
    if (static_cast<signed char>(text[at]) > 0) {
      ++at;
      continue;
    }
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t bytes = decode(text.substr(at), code);
    if (bytes <= 1) return at;
    at += static_cast<std::size_t>(bytes);
  }
  return std::string_view::npos;
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string_view first_characters(std::string_view text, std::size_t characters) {
  std::size_t at = 0;
  for (; at < text.size(); ++at)
    if (starts_character(text[at]) && characters-- == 0) break;
  return text.substr(0, at);
}

std::string encode_character(char32_t code) {
  const auto point = static_cast<utf8proc_int32_t>(code);
  if (point <= 0 || !utf8proc_codepoint_valid(point)) return {};
  utf8proc_uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(point, bytes)};
}

bool may_be_decomposed(std::string_view text) {
  constexpr std::uint64_t high_bits = 0x8080808080808080U;
  constexpr unsigned char first_mark_byte = 0xCC;
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word)
    if (std::memcpy(&word, &text[at], sizeof word); (word & high_bits) != 0) break;
  return std::ranges::any_of(text.substr(at), [](unsigned char byte) { return byte >= first_mark_byte; });
}

std::string composed(std::string text) {
  if (!may_be_decomposed(text)) return text;
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  if (!result) throw std::bad_alloc();
  return reinterpret_cast<const char*>(result.get());
}

std::string with_case(std::string_view text, bool upper) {
  std::string result;
  while (!text.empty()) {
    const Character first = first_character(text);
    const auto point = static_cast<utf8proc_int32_t>(first.code);
    result += encode_character(static_cast<char32_t>(upper ? utf8proc_toupper(point) : utf8proc_tolower(point)));
    text.remove_prefix(first.bytes);
  }
  return result;
}

}  // namespace propter
