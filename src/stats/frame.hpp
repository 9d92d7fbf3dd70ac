// The columns that an estimate uses, as numbers, from a CSV file or from arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "data/reader.hpp"
#include "propter/estimate.hpp"

namespace propter::stats {

enum class ColumnKind : std::uint8_t { binary, number, number_or_category };

struct WantedColumn {
  std::size_t index;  ///< in the header
  ColumnKind kind;
};

struct Column {
  std::string name;
  std::vector<double> values;  ///< of a category, its number
  std::size_t categories = 0;  ///< 0 if it holds numbers
};

struct Frame {
  data::Header header;
  std::vector<Column> columns;     ///< as in the header; those that were not wanted have no values
  std::vector<std::size_t> lines;  ///< of each row; for arrays, its index

  [[nodiscard]] std::size_t rows() const { return lines.size(); }
  [[nodiscard]] const Column& operator[](std::string_view name) const { return columns[header.require(name)]; }
  [[nodiscard]] Error error(std::size_t row, const Column& column, std::string_view problem,
                            std::string help = {}) const;
};

[[nodiscard]] data::Header header_of(std::span<const DataColumn> columns);
[[nodiscard]] Frame copy_frame(std::span<const DataColumn> columns, std::span<const WantedColumn> wanted);

/// `visit` sees each block of rows too, in order.
[[nodiscard]] Frame read_frame(data::Reader& reader, std::span<const WantedColumn> wanted, Budget& budget,
                               const std::function<void(const data::Table&)>& visit = {});

}  // namespace propter::stats
