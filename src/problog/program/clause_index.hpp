// Finds the clauses that may answer a call, by whichever arguments the call has bound.
#pragma once

#include <atomic>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "problog/terms.hpp"

namespace propter::problog {

enum class ClauseId : std::uint32_t {};

/// One head of one clause.
struct Entry {
  Term head;
  ClauseId clause;
  std::uint32_t head_index = 0;
};

/// A bit for each of the first arguments.
using ArgumentSet = std::uint32_t;
inline constexpr std::uint32_t indexed_arguments = 32;
inline constexpr std::uint32_t no_entry = none<std::uint32_t>;

/// Chains the entries that agree on some arguments. Those with a variable there are on a chain of their own.
class ClauseIndex {
 public:
  explicit ClauseIndex(ArgumentSet arguments) : arguments_(arguments) {}

  [[nodiscard]] static std::uint64_t extend_key(std::uint64_t key, Term argument) {
    return std::rotl(key * 0x9E3779B97F4A7C15ULL, 32) ^ raw(argument);
  }
  [[nodiscard]] ArgumentSet arguments() const { return arguments_; }
  [[nodiscard]] std::uint32_t first(std::uint64_t key) const {
    const auto chain = chains_.find(key);
    return chain == chains_.end() ? no_entry : chain->second.first;
  }
  [[nodiscard]] std::uint32_t first_open() const { return open_.first; }
  [[nodiscard]] std::uint32_t next(std::uint32_t entry) const { return next_[entry]; }
  void add(const Store& store, Term head);

 private:
  friend class ClauseIndexes;
  struct Chain {
    std::uint32_t first = no_entry, last = no_entry;
  };
  ArgumentSet arguments_;
  boost::unordered_flat_map<std::uint64_t, Chain> chains_;
  Chain open_;
  std::vector<std::uint32_t> next_;
  ClauseIndex* older_ = nullptr;
};

/// The indexes of one predicate. Each is built by the first call that needs it, on any thread. A copy starts empty.
class ClauseIndexes {
 public:
  ClauseIndexes() = default;
  ClauseIndexes(const ClauseIndexes& /*other*/) {}
  ClauseIndexes(ClauseIndexes&& other) noexcept : newest_(other.newest_.exchange(nullptr)) {}
  ~ClauseIndexes() { clear(); }

  const ClauseIndex& on(ArgumentSet arguments, const Store& store, std::span<const Entry> entries) const {
    for (const ClauseIndex* index = newest_.load(std::memory_order_acquire); index != nullptr; index = index->older_)
      if (index->arguments() == arguments) return *index;
    return build(arguments, store, entries);
  }
  void add(const Store& store, Term head);
  void clear();

 private:
  const ClauseIndex& build(ArgumentSet arguments, const Store& store, std::span<const Entry> entries) const;
  mutable std::atomic<ClauseIndex*> newest_ = nullptr;
};

/// Goes through the candidates in the order of the program. Entries added after its start are left out.
struct EntryCursor {
  const ClauseIndex* index = nullptr;
  std::uint32_t keyed = 0, open = no_entry, end = 0;

  [[nodiscard]] bool done() const { return keyed >= end && open >= end; }
  std::uint32_t take() {
    if (index == nullptr) return keyed++;
    std::uint32_t& lower = keyed < open ? keyed : open;
    return std::exchange(lower, index->next(lower));
  }
};

}  // namespace propter::problog
