// The header and the cells of a CSV file. Errors are `Error`s that name the file, the row and the column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/cell.hpp"
#include "propter/error.hpp"

namespace propter::data {

struct Header {
  std::string file;  ///< empty for columns that come from no file
  std::size_t line = 1;
  std::vector<std::string> names;
  DecimalMark decimal_mark = DecimalMark::presumably_point;

  /// The column of that name or, failing that, of the same `folded` name. Throws if there are two.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// The one column that ends in that name, as `p_cube`, `P(cube)` and `shape(img,cube)` end in `cube`.
  [[nodiscard]] std::optional<std::size_t> find_ending(std::string_view name) const;
  /// As `find`, but a missing column is an error that lists those there are.
  [[nodiscard]] std::size_t require(std::string_view name) const;
  [[nodiscard]] Error error(const std::string& message, std::string help = {}) const;
  [[nodiscard]] Error error_on(std::size_t row_line, const std::string& message, std::string help = {}) const;
};

/// Consecutive rows of a file, each with a cell per column. Cells are converted on demand, on any thread.
class Table {
 public:
  Table() = default;
  /// Rows `first` up to `end` of columns that come from no file. NaN is an empty cell, and a row's line is its index.
  Table(Header header, std::span<const std::span<const double>> numbers, std::size_t first, std::size_t end);

  [[nodiscard]] const Header& header() const { return *header_; }
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// The line of the file on which the row starts.
  [[nodiscard]] std::size_t line(std::size_t row) const { return lines_[row]; }

  /// Valid UTF-8, without its quotes and the spaces round it.
  [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const {
    const Cell cell = cells_[row * columns_ + column];
    return {bytes_.data() + cell.begin, cell.size};
  }
  /// Throws unless the cell holds a finite number.
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;
  /// Throws unless the cell says yes or no.
  [[nodiscard]] bool truth(std::size_t row, std::size_t column) const;
  /// For a column of any type: a number in Propter's own spelling (`1.234,50` is `1234.50`), or else nothing.
  /// Throws if the cell could be either of two numbers.
  [[nodiscard]] std::optional<std::string> plain_number(std::size_t row, std::size_t column) const;

  /// "row 7, column age: PROBLEM". Rows are numbered as the file's lines are.
  [[nodiscard]] Error error(std::size_t row, std::size_t column, std::string_view problem, std::string help = {}) const;
  /// "row 7: PROBLEM"
  [[nodiscard]] Error row_error(std::size_t row, std::string_view problem, std::string help = {}) const;

 private:
  friend class Reader;
  struct Cell {
    std::uint32_t begin = 0;
    std::uint32_t size = 0;
  };
  void refuse_ambiguous_number(std::size_t row, std::size_t column) const;
  [[nodiscard]] Error not_a(std::string_view kind, std::size_t row, std::size_t column, std::string help) const;

  std::shared_ptr<const Header> header_;
  std::size_t columns_ = 0;
  std::string bytes_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> lines_;
};

}  // namespace propter::data
