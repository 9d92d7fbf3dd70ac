// Where the solver keeps its clauses, and the lists that lead from a literal to its constraints.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "base/check.hpp"
#include "search/solver/literal.hpp"

namespace propter::search {

/// What kind of constraint, and which, in one word.
class Ref {
 public:
  enum Kind : std::uint8_t {
    binary,  ///< as a reason, the index is the other literal
    clause,  ///< the index is a place in the arena
    sum,     ///< the index is a term of the sum
    group,   ///< in a watch, an at-most-one in the arena; as a reason, literals that a propagator stored
  };
  static constexpr std::size_t index_limit = std::size_t{1} << 30;

  Ref() = default;
  constexpr Ref(Kind kind, std::size_t index) : word_(static_cast<std::uint32_t>(index) << 2 | kind) {}
  [[nodiscard]] constexpr Kind kind() const { return static_cast<Kind>(word_ & 3); }
  [[nodiscard]] constexpr std::uint32_t index() const { return word_ >> 2; }
  bool operator==(const Ref&) const = default;

 private:
  std::uint32_t word_;
};

/// A view of a clause in the arena, valid until the next one is added.
class Clause {
 public:
  static constexpr std::uint32_t header_words = 3;

  explicit Clause(Lit* words) : words_(words) {}
  [[nodiscard]] std::uint32_t size() const { return raw(words_[0]); }
  [[nodiscard]] Lit* begin() const { return words_ + header_words; }
  [[nodiscard]] Lit* end() const { return begin() + size(); }

  /// Where the last search for a new watch ended (Gent 2013), which keeps long clauses linear.
  [[nodiscard]] std::uint32_t cursor() const { return raw(words_[1]); }
  void set_cursor(std::uint32_t at) { words_[1] = Lit{at}; }

  /// An unwatched literal that is `usable`, or null.
  template <class Usable>
  Lit* find_spare(Usable usable) {
    Lit *const middle = begin() + cursor(), *const last = end();
    Lit* spare = middle;
    while (spare != last && !usable(*spare)) ++spare;
    if (spare == last) {
      for (spare = begin() + 2; spare != middle && !usable(*spare);) ++spare;
      if (spare == middle) return nullptr;
    }
    set_cursor(static_cast<std::uint32_t>(spare - begin()));
    return spare;
  }

  /// The number of decision levels in a learnt clause. 0 for a clause that must stay.
  [[nodiscard]] std::uint32_t glue() const { return raw(words_[2]) >> 2; }
  /// How many more reductions a learnt clause survives for having been used.
  [[nodiscard]] std::uint32_t grace() const { return raw(words_[2]) & 3; }
  void set_quality(std::uint32_t new_glue, std::uint32_t new_grace) { words_[2] = Lit{new_glue << 2 | new_grace}; }

 private:
  Lit* words_;
};

class Arena {
 public:
  std::uint32_t add(std::span<const Lit> lits, std::uint32_t glue) {
    const auto at = static_cast<std::uint32_t>(words_.size());
    PROPTER_CHECK(at + lits.size() < Ref::index_limit);
    words_.insert(words_.end(), {static_cast<Lit>(lits.size()), Lit{2}, Lit{}});
    words_.append_range(lits);
    (*this)[at].set_quality(glue, 1);
    return at;
  }
  Clause operator[](std::uint32_t at) { return Clause(words_.data() + at); }
  [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(words_.size()); }
  [[nodiscard]] std::uint32_t after(std::uint32_t at) const { return at + Clause::header_words + raw(words_[at]); }
  void move_down(std::uint32_t from, std::uint32_t to) {
    if (to != from) std::copy(words_.begin() + from, words_.begin() + after(from), words_.begin() + to);
  }
  void truncate(std::uint32_t at) { words_.resize(at); }

 private:
  std::vector<Lit> words_;
};

struct Watch {
  Lit blocker;  ///< while it is true, the constraint need not be looked at
  Ref ref;
};

/// Millions of short lists: they share one pool, so that they cost no call of malloc and no destructor.
class WatchLists {
 public:
  /// The watches that never move come first, and then those of long clauses.
  struct List {
    Watch* items = nullptr;
    std::uint32_t size = 0;
    std::uint32_t fixed_size : 27 = 0;
    std::uint32_t log_capacity : 5 = 0;  ///< 0 while there are no items

    [[nodiscard]] std::span<Watch> fixed() const { return {items, fixed_size}; }
    [[nodiscard]] std::span<Watch> moving() const { return {items + fixed_size, items + size}; }
  };

  void resize(std::size_t lits) { lists_.resize(lits); }
  List& operator[](Lit lit) { return lists_[lit]; }
  void add_moving(Lit lit, Watch watch) {
    List& list = lists_[lit];
    if (list.size == ((1U << list.log_capacity) & ~1U)) [[unlikely]]
      grow(list);
    list.items[list.size++] = watch;
  }
  void add_fixed(Lit lit, Watch watch) {
    add_moving(lit, watch);
    List& list = lists_[lit];
    std::swap(list.items[list.fixed_size++], list.items[list.size - 1]);
  }

 private:
  void grow(List& list) {
    list.log_capacity = std::max(2, list.log_capacity + 1);
    PROPTER_CHECK(list.log_capacity < 27);
    auto* items = static_cast<Watch*>(pool_.allocate(sizeof(Watch) << list.log_capacity, alignof(Watch)));
    std::copy_n(list.items, list.size, items);
    list.items = items;
  }

  IdVector<Lit, List> lists_;
  std::pmr::monotonic_buffer_resource pool_;
};

}  // namespace propter::search
