#include "answer_text.hpp"

#include <algorithm>

namespace propter::cli {

std::size_t width_of(std::string_view text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string with_point(std::string number) {
  if (number.find_first_not_of("-0123456789") == std::string::npos) number += ".0";
  return number;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

void write_program(Console& console, std::string_view text) {
  Json json(console.out);
  if (console.json())
    json.object([&] { json.field("program", text); });
  else
    console.out << text;
}

void write_rows(Output& out, const AtomTexts& rows) {
  if (rows.empty()) out << '\n';
  std::size_t widest = 0;
  for (const auto& [atom, text] : rows) widest = std::max(widest, width_of(atom));
  for (const auto& [atom, text] : rows)
    out << std::string(widest - width_of(atom), ' ') << atom << ":\t" << text << '\n';
}

void write_table(Output& out, const AtomValues& values, std::size_t value_width,
                 const std::vector<std::string>& remarks) {
  AtomTexts rows;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::string& digits = rows.emplace_back(values[i].first, significant(values[i].second, 8)).second;
    digits.resize(std::max(digits.size(), value_width), ' ');
    if (!remarks.empty()) digits += '\t' + remarks[i];
  }
  write_rows(out, rows);
}

}  // namespace propter::cli
