#include "columns.hpp"

#include <algorithm>

#include "answer_text.hpp"

namespace propter::cli {

void write_columns(Output& out, const TextRows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line.append(row[i]).append(widths[i] - width_of(row[i]) + 2, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    out << line << '\n';
  }
}

std::string bracketed(double low, double high, int digits) {
  return '[' + significant(low, digits) + ", " + significant(high, digits) + ']';
}

}  // namespace propter::cli
