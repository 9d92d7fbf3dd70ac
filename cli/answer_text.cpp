#include "answer_text.hpp"

#include <algorithm>

namespace propter::cli {

std::size_t width_of(std::string_view text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

void write_table(Output& out, const AtomValues& values, std::size_t value_width) {
  if (values.empty()) out << '\n';
  std::size_t widest = 0;
  for (const auto& [atom, value] : values) widest = std::max(widest, width_of(atom));
  for (const auto& [atom, value] : values) {
    std::string digits = significant(value, 8);
    digits.resize(std::max(digits.size(), value_width), ' ');
    out << std::string(widest - width_of(atom), ' ') << atom << ":\t" << digits << '\n';
  }
}

}  // namespace propter::cli
