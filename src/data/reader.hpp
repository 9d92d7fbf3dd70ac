// Reads CSV files as people save them (docs/csv.md), whole or as a stream of blocks.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "data/table.hpp"

namespace propter::data {

inline constexpr std::size_t max_row_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t max_table_bytes = std::size_t{1} << 30U;

struct ReadOptions {
  /// Columns that the caller will look for. They tell the header from a title that looks like one.
  std::vector<std::string> expected;
  /// The first row is returned as data too, for files that may have no header.
  bool header_is_data = false;
};

class Reader {
 public:
  /// Reads as far as the header; "-" is standard input.
  explicit Reader(const std::string& path, const ReadOptions& options = {});
  ~Reader();

  [[nodiscard]] const Header& header() const;
  /// Replaces `block` with the next rows, about 256 KiB of them. False at the end of the file.
  bool next(Table& block);
  /// All the remaining rows, up to `max_table_bytes`.
  [[nodiscard]] Table rest(Budget& budget);

 private:
  void start(Table& table) const;
  bool append_rows(Table& table);

  class Input;
  std::unique_ptr<Input> input_;
  std::shared_ptr<const Header> header_;
};

[[nodiscard]] Table read_table(const std::string& path, Budget& budget, const ReadOptions& options = {});

/// Streams the remaining rows through the budget's threads, in constant memory. `work(block, worker)` runs for
/// several blocks at once; `finish(worker)` follows each, one at a time and in the order of the file. Of several
/// errors, the earliest in the file is thrown.
void for_each_block(Reader& reader, Budget& budget, const std::function<void(const Table&, unsigned)>& work,
                    const std::function<void(unsigned)>& finish);

}  // namespace propter::data
