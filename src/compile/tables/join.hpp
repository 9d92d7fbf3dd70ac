// Pairs up the rows of two tables, summing out the variables that nothing else mentions.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "compile/solver.hpp"
#include "compile/tables/join_shape.hpp"
#include "compile/tables/key_index.hpp"

namespace propter::compile {

/// The weight of row `result` gains the product of rows `left` and `right`.
struct Link {
  std::uint32_t left;
  std::uint32_t right;
  std::uint32_t result;
};

/// Works on keys alone, and reports the arithmetic as links. One object serves join after join.
class Join {
 public:
  /// Receives links in blocks, with the number of result rows so far.
  using Sink = std::function<void(std::span<const Link>, std::uint32_t)>;

  /// The tables must outlive the calls of `run`. Fastest if `left` is the larger.
  void prepare(const Table& left, const Table& right, const Columns& columns);

  [[nodiscard]] const Layout& layout() const { return shape_.result; }
  [[nodiscard]] double pairs() const { return pairs_; }
  [[nodiscard]] Work work() const;

  /// No two parts give the same key, so each has a small index that stays in the cache, and any thread may run it.
  [[nodiscard]] std::size_t parts() const { return parts_.size(); }
  /// Leaves the part's keys in `index`. Result rows count from 0 within the part.
  void run(std::size_t part, KeyIndex& index, Budget& budget, const Sink& sink) const;

 private:
  struct LeftRow {
    std::uint32_t row;
    std::uint32_t group;
  };

  void group_right_rows();
  void partition_left_rows();
  /// Writes a row's guesses, derived bits, kept fields and lanes, in the layout of the result.
  void spread(std::size_t side, const Word* key, Word* record) const;
  template <bool Narrow, std::uint32_t Lanes>
  void run_part(std::span<const LeftRow> rows, KeyIndex& index, Budget& budget, const Sink& sink) const;

  std::array<const Table*, 2> tables_{};
  JoinShape shape_;
  std::uint32_t record_words_ = 0;
  KeyIndex groups_;                                     // of the right rows, by their match
  FlatLists<std::uint32_t, std::uint32_t> right_rows_;  // per group
  std::vector<Word> right_records_;                     // in the order of `right_rows_`
  std::vector<std::uint32_t> group_of_;
  FlatLists<std::uint32_t, LeftRow> parts_;
  double pairs_ = 0;
};

}  // namespace propter::compile
