// Cuts the bytes of a CSV file into records and cells.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace propter::data {

class RecordSplitter {
 public:
  RecordSplitter(char delimiter, char line_end);
  ~RecordSplitter();

  /// Splits the first record of `text`, and returns its length with the line end. Returns 0 if the record may go
  /// on past `text`; where `text` ends the file, that means a quote is never closed.
  std::size_t split(std::string_view text, bool ends_file);
  /// Rejoins a term such as shape(img,cube) that was typed without quotes.
  void join_brackets();

  /// Trimmed. They are valid until the next `split`, and as long as its text is.
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  /// The record holds no quote, so its cells point into the text.
  [[nodiscard]] bool in_place() const { return in_place_; }
  [[nodiscard]] std::size_t lines() const { return lines_; }

 private:
  std::size_t split_quoted(std::string_view text, bool ends_file);
  void point_at_copies();

  char delimiter_;
  char line_end_;
  std::unique_ptr<csv_parser> parser_;
  std::vector<std::string_view> cells_;
  std::vector<std::string> copies_;
  bool in_place_ = true;
  bool record_ended_ = false;
  std::size_t lines_ = 0;
};

}  // namespace propter::data
