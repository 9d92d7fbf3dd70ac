#include "data/records.hpp"

#include <csv.h>

#include <algorithm>
#include <new>

#include "data/cell.hpp"

namespace propter::data {
namespace {

std::ptrdiff_t open_brackets(std::string_view text) {
  return std::ranges::count(text, '(') + std::ranges::count(text, '[') - std::ranges::count(text, ')') -
         std::ranges::count(text, ']');
}

}  // namespace

RecordSplitter::RecordSplitter(char delimiter, char line_end)
    : delimiter_(delimiter), line_end_(line_end), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), 0);
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), std::size_t{1} << 16U);
}

RecordSplitter::~RecordSplitter() { csv_free(parser_.get()); }

std::size_t RecordSplitter::split(std::string_view text, bool ends_file) {
  const std::size_t end = text.find(line_end_);
  if (end == std::string_view::npos && !ends_file) return 0;
  std::string_view line = text.substr(0, end);
  const std::size_t length = std::min(line.size() + 1, text.size());
  if (line.contains('"')) return split_quoted(text, ends_file);

  // Lines without quotes are nearly all lines, and need none of the parser's work per byte.
  if (line.ends_with('\r')) line.remove_suffix(1);
  cells_.clear();
  in_place_ = true;
  lines_ = 1;
  for (std::size_t cut = 0; cut != std::string_view::npos; line.remove_prefix(cut + 1)) {
    cut = line.find(delimiter_);
    cells_.push_back(trimmed(line.substr(0, cut)));
  }
  return length;
}

std::size_t RecordSplitter::split_quoted(std::string_view text, bool ends_file) {
  const auto on_cell = [](void* bytes, std::size_t size, void* self) {
    static_cast<RecordSplitter*>(self)->copies_.emplace_back(trimmed({static_cast<const char*>(bytes), size}));
  };
  const auto on_record = [](int, void* self) { static_cast<RecordSplitter*>(self)->record_ended_ = true; };
  const auto feed = [&](std::string_view bytes) {
    if (csv_parse(parser_.get(), bytes.data(), bytes.size(), on_cell, on_record, this) != bytes.size())
      throw std::bad_alloc();
  };
  copies_.clear();
  record_ended_ = false;
  std::size_t used = 0;
  for (lines_ = 0; !record_ended_ && used < text.size(); ++lines_) {
    const std::size_t end = text.find(line_end_, used);
    if (end == std::string_view::npos && !ends_file) break;
    feed(text.substr(used, end - used));
    feed("\n");
    used = std::min(end, text.size() - 1) + 1;
  }
  csv_fini(parser_.get(), nullptr, nullptr, nullptr);
  point_at_copies();
  return record_ended_ ? used : 0;
}

void RecordSplitter::join_brackets() {
  std::vector<std::string> joined;
  std::ptrdiff_t depth = 0;
  for (const std::string_view cell : cells_) {
    if (depth > 0) {
      joined.back().append(1, delimiter_).append(cell);
    } else {
      joined.emplace_back(cell);
    }
    depth = std::max<std::ptrdiff_t>(depth + open_brackets(cell), 0);
  }
  if (depth > 0 || joined.size() == cells_.size()) return;
  copies_ = std::move(joined);
  point_at_copies();
}

void RecordSplitter::point_at_copies() {
  cells_.assign(copies_.begin(), copies_.end());
  in_place_ = false;
}

}  // namespace propter::data
