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
    words_.insert(words_.end(), lits.begin(), lits.end());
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
  struct List {
    Watch* items = nullptr;
    std::uint32_t size = 0, capacity = 0;

    [[nodiscard]] Watch* begin() const { return items; }
    [[nodiscard]] Watch* end() const { return items + size; }
  };

  void resize(std::size_t lits) { lists_.resize(lits); }
  List& operator[](Lit lit) { return lists_[lit]; }
  void add(Lit lit, Watch watch) {
    List& list = lists_[lit];
    if (list.size == list.capacity) [[unlikely]]
      grow(list);
    list.items[list.size++] = watch;
  }

 private:
  void grow(List& list) {
    list.capacity = std::max(4U, 2 * list.capacity);
    auto* items = static_cast<Watch*>(pool_.allocate(list.capacity * sizeof(Watch), alignof(Watch)));
    std::copy(list.begin(), list.end(), items);
    list.items = items;
  }

  IdVector<Lit, List> lists_;
  std::pmr::monotonic_buffer_resource pool_;
};

}  // namespace propter::search
