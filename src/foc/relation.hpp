// The tuples that may hold of a relation, each with the ground literal that says when it does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "foc/domain.hpp"
#include "ground/program.hpp"

namespace propter::foc {

using Row = std::uint32_t;
inline constexpr Row no_row = ~Row{0};

class Relation {
 public:
  /// Finds the rows with given values in some columns. It is a hash table while keys are sparse, and an array once they
  /// fill a fair part of their box. It takes in new rows only when it is asked.
  class Index {
   public:
    Index(const Relation& relation, const std::vector<std::uint32_t>& columns);

    /// `key(i)` is the value for the index's i-th column. Rows added later are not met by `next`.
    template <class Key>
    [[nodiscard]] Row first(const Relation& relation, const Key& key) {
      if (indexed_ != relation.size()) catch_up(relation);
      const Row* head = locate(relation, key);
      return head == nullptr ? no_row : *head;
    }
    [[nodiscard]] Row next(Row row) const { return next_[row]; }

   private:
    friend class Relation;
    struct Axis {
      std::uint32_t column;
      Value low;
      std::uint64_t width;  // high - low
    };

    template <class Key>
    Row* locate(const Relation& relation, const Key& key) {
      std::uint64_t at = 0;
      if (dense_) {
        for (std::size_t i = 0; i < axes_.size(); ++i) {
          const std::uint64_t offset = static_cast<std::uint64_t>(key(i)) - static_cast<std::uint64_t>(axes_[i].low);
          if (offset > axes_[i].width) return nullptr;
          at = at * (axes_[i].width + 1) + offset;
        }
        return &heads_[at];
      }
      constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
      for (std::size_t i = 0; i < axes_.size(); ++i)
        at = ((at ^ (at >> 29U)) + static_cast<std::uint64_t>(key(i))) * golden_ratio;
      for (at >>= shift_;; at = (at + 1) & (heads_.size() - 1)) {
        if (heads_[at] == no_row) return &heads_[at];
        const Value* cells = relation.cells(heads_[at]);
        std::size_t i = 0;
        while (i < axes_.size() && cells[axes_[i].column] == key(i)) ++i;
        if (i == axes_.size()) return &heads_[at];
      }
    }
    void catch_up(const Relation& relation);
    void make_room(const Relation& relation, std::size_t keys);

    std::vector<Axis> axes_;
    double volume_ = 1;
    bool unique_;
    bool dense_ = false;
    unsigned shift_ = 0;
    std::size_t keys_ = 0;
    std::size_t indexed_ = 0;
    std::vector<Row> heads_;
    std::vector<Row> next_;
  };

  /// Every tuple must lie within the columns, which must outlive the relation.
  explicit Relation(std::vector<const Domain*> columns);

  [[nodiscard]] std::span<const Domain* const> columns() const { return columns_; }
  [[nodiscard]] std::size_t arity() const { return columns_.size(); }
  [[nodiscard]] Row size() const { return static_cast<Row>(literals.size()); }
  /// Valid until the next row is added.
  [[nodiscard]] const Value* cells(Row row) const { return cells_.data() + row * columns_.size(); }
  [[nodiscard]] std::span<const Value> tuple(Row row) const { return {cells(row), arity()}; }

  template <class Key>
  [[nodiscard]] Row find_by(const Key& key) {
    return primary_.first(*this, key);
  }
  [[nodiscard]] Row find(std::span<const Value> tuple) {
    return find_by([&](std::size_t i) { return tuple[i]; });
  }
  [[nodiscard]] ground::Literal literal_of(std::span<const Value> tuple) {
    const Row row = find(tuple);
    return row == no_row ? ground::never : literals[row];
  }
  /// For a tuple that is known to be new.
  Row append(std::span<const Value> tuple, ground::Literal literal);
  /// The tuple's row, and whether it was added with this literal.
  std::pair<Row, bool> insert(std::span<const Value> tuple, ground::Literal literal);
  /// Starts to load what inserting the tuple will read.
  void prefetch(std::span<const Value> tuple) {
    if (primary_.dense_) __builtin_prefetch(primary_.locate(*this, [&](std::size_t i) { return tuple[i]; }));
  }
  void reserve(std::size_t rows);
  /// Lives until `drop_secondary_indexes`.
  [[nodiscard]] Index& index(const std::vector<std::uint32_t>& columns);

  /// The rows that are not `never`, in lexical order.
  [[nodiscard]] std::vector<Row> sorted_rows() const;
  void drop_secondary_indexes() { secondary_.clear(); }

  std::vector<ground::Literal> literals;

 private:
  std::vector<const Domain*> columns_;
  std::vector<Value> cells_;
  Index primary_;
  std::vector<std::unique_ptr<Index>> secondary_;
};

}  // namespace propter::foc
