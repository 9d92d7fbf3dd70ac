#include "foc/relation.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>
#include <numeric>

namespace propter::foc {
namespace {

std::vector<std::uint32_t> all_columns(std::size_t arity) {
  std::vector<std::uint32_t> columns(arity);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

}  // namespace

Relation::Index::Index(const Relation& relation, const std::vector<std::uint32_t>& columns)
    : unique_(columns.size() == relation.arity()) {
  for (const std::uint32_t column : columns) {
    const Domain& domain = *relation.columns_[column];
    const std::uint64_t width =
        domain.empty() ? 0 : static_cast<std::uint64_t>(domain.high()) - static_cast<std::uint64_t>(domain.low());
    axes_.push_back({column, domain.low(), width});
    volume_ *= static_cast<double>(width) + 1;
  }
  make_room(relation, 0);
}

void Relation::Index::make_room(const Relation& relation, std::size_t keys) {
  if (dense_ || 2 * keys < heads_.size()) return;
  constexpr double sparsest_array = 8;
  const std::size_t slots = std::bit_ceil(std::max<std::size_t>(2 * keys + 1, 8));
  dense_ = volume_ <= sparsest_array * static_cast<double>(slots);
  shift_ = std::countl_zero(slots) + 1;
  const std::vector<Row> old =
      std::exchange(heads_, std::vector<Row>(dense_ ? static_cast<std::size_t>(volume_) : slots, no_row));
  for (const Row row : old)
    if (row != no_row) *locate(relation, [&](std::size_t i) { return relation.cells(row)[axes_[i].column]; }) = row;
}

void Relation::Index::catch_up(const Relation& relation) {
  make_room(relation, keys_ + relation.size() - indexed_);
  if (!unique_) next_.resize(relation.size());
  // Backwards, so that a chain lists rows in the order in which they lie in memory.
  for (Row row = relation.size(); row-- > indexed_;) {
    Row& head = *locate(relation, [&](std::size_t i) { return relation.cells(row)[axes_[i].column]; });
    keys_ += head == no_row ? 1 : 0;
    if (!unique_) next_[row] = head;
    head = row;
  }
  indexed_ = relation.size();
}

Relation::Relation(std::vector<const Domain*> columns)
    : columns_(std::move(columns)), primary_(*this, all_columns(arity())) {}

Row Relation::append(std::span<const Value> tuple, ground::Literal literal) {
  if (size() == no_row - 1) throw std::bad_alloc();
  for (const Value value : tuple) cells_.push_back(value);
  literals.push_back(literal);
  return size() - 1;
}

std::pair<Row, bool> Relation::insert(std::span<const Value> tuple, ground::Literal literal) {
  if (primary_.indexed_ != size()) primary_.catch_up(*this);
  if (!primary_.dense_) primary_.make_room(*this, size() + 1);
  Row& head = *primary_.locate(*this, [&](std::size_t i) { return tuple[i]; });
  if (head != no_row) return {head, false};
  head = append(tuple, literal);
  primary_.keys_ = primary_.indexed_ = size();
  return {head, true};
}

void Relation::reserve(std::size_t rows) {
  cells_.reserve(rows * arity());
  literals.reserve(rows);
}

Relation::Index& Relation::index(const std::vector<std::uint32_t>& columns) {
  for (const auto& known : secondary_)
    if (std::ranges::equal(known->axes_, columns, {}, &Index::Axis::column)) return *known;
  return *secondary_.emplace_back(std::make_unique<Index>(*this, columns));
}

std::vector<Row> Relation::sorted_rows() const {
  std::vector<Row> rows;
  const auto keep = [&](Row row) {
    if (row != no_row && literals[row] != ground::never) rows.push_back(row);
  };
  rows.reserve(size());
  if (primary_.dense_ && primary_.indexed_ == size()) {
    std::ranges::for_each(primary_.heads_, keep);
    return rows;
  }
  for (Row row = 0; row < size(); ++row) keep(row);
  const auto before = [&](Row a, Row b) { return std::ranges::lexicographical_compare(tuple(a), tuple(b)); };
  if (!std::ranges::is_sorted(rows, before)) std::ranges::sort(rows, before);
  return rows;
}

}  // namespace propter::foc
