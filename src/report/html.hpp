// HTML and SVG in which users' text stays text.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/format.hpp"

namespace propter::report {

/// Text that is markup already. Plain strings only become part of it by being escaped.
struct Html {
  std::string markup;
  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

[[nodiscard]] std::string escaped(std::string_view text);
[[nodiscard]] inline std::string escaped(const Html& html) { return html.markup; }
template <class Number>
  requires std::is_arithmetic_v<Number>
[[nodiscard]] Number escaped(Number number) {
  return number;
}

/// Fills in a pattern of markup, escaping every argument that is not `Html`.
template <class... Arguments>
[[nodiscard]] Html html(const char* pattern, const Arguments&... arguments) {
  return {formatted(fmt::runtime(pattern), escaped(arguments)...)};
}

/// Four significant digits, with a real minus sign.
[[nodiscard]] std::string figure(double number);
[[nodiscard]] Html section(std::string_view title, const Html& body);
[[nodiscard]] Html remark(std::string_view text);
[[nodiscard]] Html warnings(const std::vector<std::string>& messages);
/// The first column holds names, and the others figures or bars.
[[nodiscard]] Html table(std::initializer_list<std::string_view> headings, const Html& rows);
template <class... Cells>
[[nodiscard]] Html row(std::string_view name, const Cells&... cells) {
  Html all = html("<th scope=row>{}</th>", name);
  ((all += html("<td>{}</td>", cells)), ...);
  return html("<tr>{}</tr>\n", all);
}

/// A whole page. It has no script, and its policy forbids loading anything.
[[nodiscard]] std::string page(std::string_view title, const Html& body);

}  // namespace propter::report
