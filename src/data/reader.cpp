#include "data/reader.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>

#include "base/files.hpp"
#include "base/format.hpp"
#include "base/parallel.hpp"
#include "base/unicode.hpp"
#include "data/layout.hpp"
#include "data/records.hpp"

namespace propter::data {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18U;

/// The number of cells up to the last that holds anything.
std::size_t used_cells(std::span<const std::string_view> cells) {
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  return cells.size();
}

/// It holds words alone, one of them above a column of numbers.
bool looks_like_header(const Table& table, std::size_t row) {
  constexpr std::size_t rows_judged = 200;
  const auto is_number = [&](std::size_t at, std::size_t column) {
    return parse_number(table.text(at, column), DecimalMark::point).has_value();
  };
  bool heads_numbers = false;
  for (std::size_t column = 0; row + 1 < table.rows() && column < table.columns(); ++column) {
    if (is_number(row, column) || is_missing(table.text(row, column))) return false;
    bool numbers = true;
    for (std::size_t below = row + 1; below < std::min(table.rows(), rows_judged); ++below)
      numbers &= is_number(below, column);
    heads_numbers |= numbers;
  }
  return heads_numbers;
}

}  // namespace

/// A window on the file, which moves forward a record at a time.
class Reader::Input {
 public:
  Input(const std::string& path, const ReadOptions& options) : name(path == "-" ? "<stdin>" : path), file_(path) {
    do fill();
    while (!ended_ && unread().find_first_of("\r\n") == std::string_view::npos);
    if (unread().starts_with(byte_order_mark)) at_ += byte_order_mark.size();
    if (unread().starts_with("PK\x03\x04"))
      throw error("this is a workbook or an archive, not a CSV file", "save the sheet as CSV (UTF-8)");
    const std::string_view whole_lines = unread().substr(0, unread().find_last_of("\r\n"));
    require_utf8(whole_lines);
    layout = find_layout(unread(), ended_, options.expected);
    splitter.emplace(layout.delimiter, layout.line_end);
  }

  [[nodiscard]] std::string_view unread() const { return std::string_view(window_).substr(at_); }

  /// Splits the next record if the window holds all of it.
  bool peek_in_window() {
    length_ = unread().empty() ? 0 : splitter->split(unread(), ended_);
    if (length_ != 0) require_utf8(unread().substr(0, length_));
    return length_ != 0;
  }
  /// Splits the next record, moving the window if need be. False at the end of the file.
  bool peek() {
    while (!peek_in_window()) {
      if (ended_ && unread().empty()) return false;
      if (ended_)
        throw error(formatted("row {} opens a quote that is never closed", line), "write a \" in a cell as \"\"");
      fill();
    }
    return true;
  }
  void advance() {
    at_ += length_;
    line += splitter->lines();
  }

  [[nodiscard]] Error error(const std::string& message, std::string help = {}) const {
    return {Failure::input, "DataError", message, Place{name, line}, std::move(help)};
  }

  std::string name;
  std::size_t line = 1;
  Layout layout;
  std::optional<RecordSplitter> splitter;

 private:
  /// Doubles the window while one record overflows it, so that splitting it again and again stays linear.
  void fill() {
    window_.erase(0, std::exchange(at_, 0));
    if (window_.size() >= max_row_bytes)
      throw error(formatted("row {} is longer than {} MiB", line, max_row_bytes >> 20U), "is a quote left open?");
    ended_ = !file_.append_to(window_, std::max(block_bytes, window_.size()));
  }

  void require_utf8(std::string_view text) {
    const std::size_t bad = find_invalid_utf8(text);
    if (bad == std::string_view::npos) return;
    line += std::ranges::count(text.substr(0, bad), '\n');
    throw error(formatted("row {} is not UTF-8 text", line), "save the file as CSV (UTF-8)");
  }

  InputFile file_;
  std::string window_;
  std::size_t at_ = 0;
  std::size_t length_ = 0;
  bool ended_ = false;
};

Reader::Reader(const std::string& path, const ReadOptions& options) : input_(std::make_unique<Input>(path, options)) {
  Input& input = *input_;
  for (std::size_t i = 0; i < input.layout.records_above_header && input.peek(); ++i) input.advance();
  while (input.peek() && used_cells(input.splitter->cells()) == 0) input.advance();
  Header header{input.name, input.line, {}, input.layout.decimal_mark};
  if (input.peek()) {
    input.splitter->join_brackets();
    const auto cells = input.splitter->cells();
    for (const std::string_view cell : cells.first(used_cells(cells)))
      header.names.push_back(composed(std::string(cell)));
    if (!options.header_is_data) input.advance();
  } else if (!options.header_is_data) {
    throw Error(Failure::input, "DataError", "the file is empty", Place{input.name}, "its first row names the columns");
  }
  header_ = std::make_shared<const Header>(std::move(header));
}

Reader::~Reader() = default;

const Header& Reader::header() const { return *header_; }

void Reader::start(Table& table) const {
  table.header_ = header_;
  table.columns_ = header_->names.size();
  table.bytes_.clear();
  table.cells_.clear();
  table.lines_.clear();
}

bool Reader::append_rows(Table& table) {
  Input& input = *input_;
  RecordSplitter& record = *input.splitter;
  if (!input.peek()) return false;
  // Cells without quotes point into one copy of the window; the others are copied behind it.
  const char* const window = input.unread().data();
  const std::size_t window_copy = table.bytes_.size();
  table.bytes_ += input.unread();
  const bool may_compose = may_be_decomposed(input.unread());
  const std::size_t cell_limit = table.cells_.size() + block_bytes;
  do {
    if (used_cells(record.cells()) > table.columns_) record.join_brackets();
    const auto cells = record.cells().first(used_cells(record.cells()));
    if (cells.size() > table.columns_)
      throw input.error(formatted("row {} has {} cells, but the header on line {} has {}", input.line, cells.size(),
                                  header_->line, table.columns_),
                        "put quotes round a cell that holds the separator, such as a decimal comma");
    if (!cells.empty()) {
      for (const std::string_view cell : cells) {
        const bool in_place = record.in_place() && !(may_compose && may_be_decomposed(cell));
        const std::size_t begin = in_place ? window_copy + (cell.data() - window) : table.bytes_.size();
        if (!in_place) table.bytes_ += composed(std::string(cell));
        const std::size_t size = in_place ? cell.size() : table.bytes_.size() - begin;
        table.cells_.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(size)});
      }
      table.lines_.push_back(input.line);
      table.cells_.resize(table.rows() * table.columns_);
    }
    input.advance();
  } while (table.cells_.size() < cell_limit && input.peek_in_window());
  return true;
}

bool Reader::next(Table& block) {
  do start(block);
  while (append_rows(block) && block.rows() == 0);
  return block.rows() != 0;
}

Table Reader::rest(Budget& budget) {
  Table table;
  start(table);
  while (append_rows(table)) {
    budget.poll();
    if (table.bytes_.size() > max_table_bytes)
      throw Error(Failure::input, "InputTooLarge",
                  formatted("{} is larger than {} MiB", header_->file, max_table_bytes >> 20U));
  }
  return table;
}

Table read_table(const std::string& path, Budget& budget, const ReadOptions& options) {
  Table table = Reader(path, options).rest(budget);
  if (const std::size_t row = options.header_is_data ? 1 : 0; looks_like_header(table, row))
    budget.warn(formatted("line {} of {} is read as data, but looks like the header; if so, delete the title above it",
                          table.line(row), table.header().file));
  return table;
}

void for_each_block(Reader& reader, Budget& budget, const std::function<void(const Table&, unsigned)>& work,
                    const std::function<void(unsigned)>& finish) {
  std::mutex reading;
  std::size_t blocks_read = 0;
  std::mutex finishing;
  std::condition_variable turn_passed;
  std::size_t blocks_finished = 0;
  std::exception_ptr first_error;

  parallel_for(budget.threads(), budget, [&](std::size_t, unsigned worker) {
    Table block;
    for (bool more = true; more;) {
      std::size_t turn = 0;
      std::exception_ptr error;
      try {
        {
          const std::lock_guard lock(reading);
          turn = blocks_read++;
          more = reader.next(block);
        }
        budget.poll();
        if (more) work(block, worker);
      } catch (...) {
        error = std::current_exception();
      }
      std::unique_lock lock(finishing);
      turn_passed.wait(lock, [&] { return blocks_finished == turn; });
      try {
        if (more && !error && !first_error) finish(worker);
      } catch (...) {
        error = std::current_exception();
      }
      if (!first_error) first_error = error;
      more = more && !first_error;
      ++blocks_finished;
      turn_passed.notify_all();
    }
  });
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace propter::data
