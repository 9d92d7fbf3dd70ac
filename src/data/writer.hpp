// Writes CSV with commas and decimal points, whatever the input had.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "data/table.hpp"

namespace propter::data {

/// Collects rows in memory. To stream, hand on `bytes()` and `clear()` after each block.
class Writer {
 public:
  /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
  void text(std::string_view cell);
  /// The shortest digits that read back to the same double. NaN, for no answer, is an empty cell.
  void number(double value);
  /// Passes a cell of the input through, with a decimal comma turned into a point.
  void copy(const Table& table, std::size_t row, std::size_t column);
  void end_row();

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  void clear() { bytes_.clear(); }

 private:
  void start_cell();

  std::string bytes_;
  bool row_started_ = false;
};

}  // namespace propter::data
