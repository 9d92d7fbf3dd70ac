// How a CSV file is laid out, judged from its start.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "data/cell.hpp"

namespace propter::data {

struct Layout {
  char delimiter = ',';
  char line_end = '\n';
  DecimalMark decimal_mark = DecimalMark::presumably_point;
  std::size_t records_above_header = 0;  ///< titles and empty rows
};

/// `expected` are column names that mark a row as the header.
[[nodiscard]] Layout find_layout(std::string_view start, bool whole_file, std::span<const std::string> expected);

}  // namespace propter::data
