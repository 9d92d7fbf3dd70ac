#include "data/cell.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <memory>

#include "base/unicode.hpp"

namespace propter::data {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_visible_ascii(char byte) { return static_cast<signed char>(byte) > ' '; }

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> lower_case_words) {
  const auto same = [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; };
  return std::ranges::any_of(lower_case_words, [&](auto word) { return std::ranges::equal(text, word, same); });
}

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// One to three digits that do not start with 0, then groups of three, each after `separator`.
bool is_grouped(std::string_view digits, char separator) {
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits[0] == '0') return false;
  for (std::size_t i = 0; i < digits.size(); ++i)
    if ((digits.size() - i) % 4 == 0 ? digits[i] != separator : !is_digit(digits[i])) return false;
  return true;
}

/// With an ASCII minus, and an ASCII space for every space or apostrophe.
std::string without_typography(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.type == CharacterClass::space || next.code == U'\'' || next.code == U'’') {
      plain += ' ';
    } else {
      plain += next.code == U'−' ? "-" : text.substr(0, next.bytes);
    }
    text.remove_prefix(next.bytes);
  }
  return plain;
}

/// Where the fraction of an unsigned number starts: `nowhere` if it has none, and nothing if that is ambiguous.
std::optional<std::size_t> find_decimal_mark(std::string_view number, DecimalMark mark) {
  const std::size_t last = number.find_last_of(".,");
  if (last == nowhere || !is_grouped(number, number[last])) return last;
  if (number.size() > 7) return nowhere;
  if (mark == DecimalMark::unknown || (mark == DecimalMark::presumably_point && number[last] == ',')) return {};
  return (number[last] == ',') == (mark == DecimalMark::comma) ? last : nowhere;
}

std::optional<double> parse_formatted(std::string_view text, DecimalMark mark) {
  std::string number = without_typography(text);
  const bool percent = number.ends_with('%');
  if (percent) number.resize(number.find_last_not_of(' ', number.size() - 2) + 1);
  const bool negative = number.starts_with('-');
  if (negative || number.starts_with('+')) number.erase(0, 1);
  if (number.starts_with('-')) return std::nullopt;

  const auto fraction = find_decimal_mark(number, mark);
  if (!fraction) return std::nullopt;
  std::string plain = number.substr(0, *fraction);
  if (const std::size_t group = plain.find_first_of("., "); group != nowhere) {
    const char separator = plain[group];
    if (!is_grouped(plain, separator) || (*fraction != nowhere && number[*fraction] == separator)) return std::nullopt;
    std::erase(plain, separator);
  }
  if (*fraction != nowhere) plain.append(".").append(number, *fraction + 1);
  // An exponent keeps 7% the same double as 0.07, which a division would not.
  const auto value = parse_plain(percent ? plain + "e-2" : plain);
  return value && negative ? -*value : value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) return text;
  std::size_t begin = nowhere;
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const Character next = first_character(text.substr(at));
    if (next.type != CharacterClass::space) {
      begin = std::min(begin, at);
      end = at + next.bytes;
    }
    at += next.bytes;
  }
  return begin == nowhere ? text.substr(0, 0) : text.substr(begin, end - begin);
}

std::string folded(std::string_view name) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> mapped(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(std::string(name).c_str())), std::free);
  std::string result(mapped ? reinterpret_cast<const char*>(mapped.get()) : name);
  std::erase_if(result, [](char byte) { return byte == ' ' || byte == '_' || byte == '\n' || byte == '\r'; });
  return result;
}

std::optional<double> parse_number(std::string_view text, DecimalMark mark) {
  if (mark == DecimalMark::point || mark == DecimalMark::presumably_point)
    if (const auto value = parse_plain(text)) return value;
  return parse_formatted(text, mark);
}

void append_number(std::string& text, double value) {
  char digits[32];
  if (!std::isnan(value)) text.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
}

std::optional<bool> parse_truth(std::string_view text) {
  if (text == "1" || is_one_of(text, {"true", "yes", "t", "y"})) return true;
  if (text == "0" || is_one_of(text, {"false", "no", "f", "n"})) return false;
  if (const auto value = parse_number(text, DecimalMark::presumably_point); value == 0.0 || value == 1.0)
    return value == 1.0;
  return std::nullopt;
}

bool is_missing(std::string_view text) { return is_one_of(text, {"", "na", "n/a", "#n/a", "nan", "null", "<na>"}); }

}  // namespace propter::data
