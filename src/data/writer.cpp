#include "data/writer.hpp"

#include <csv.h>

#include <algorithm>

namespace propter::data {
namespace {

bool could_be_formula(std::string_view cell) {
  return cell.size() > 1 && std::string_view("=+-@\t\r").contains(cell[0]) && !parse_number(cell, DecimalMark::point);
}

/// Semicolons and tabs count too: some spreadsheets split at them, which could start a formula in mid-cell.
bool needs_quotes(char byte) { return byte == ',' || byte == '"' || byte == ';' || (byte >= '\t' && byte <= '\r'); }

}  // namespace

void Writer::start_cell() {
  if (row_started_) bytes_ += ',';
  row_started_ = true;
}

void Writer::text(std::string_view cell) {
  std::string guarded;
  if (could_be_formula(cell)) cell = guarded.append("'").append(cell);
  start_cell();
  if (std::ranges::none_of(cell, needs_quotes)) {
    bytes_ += cell;
    return;
  }
  const std::size_t at = bytes_.size();
  const std::size_t room = 2 * cell.size() + 2;
  bytes_.resize(at + room);
  bytes_.resize(at + csv_write(&bytes_[at], room, cell.data(), cell.size()));
}

void Writer::number(double value) {
  start_cell();
  append_number(bytes_, value);
}

void Writer::copy(const Table& table, std::size_t row, std::size_t column) {
  const std::string_view cell = table.text(row, column);
  const bool local_spelling = table.header().decimal_mark == DecimalMark::comma && cell.contains(',');
  const auto number = local_spelling ? table.plain_number(row, column) : std::nullopt;
  text(number ? *number : cell);
}

void Writer::end_row() {
  bytes_ += '\n';
  row_started_ = false;
}

}  // namespace propter::data
