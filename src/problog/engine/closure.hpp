// The transitive closure of certain facts, as a matrix of bits in place of a table per call.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <vector>

#include "base/budget.hpp"
#include "base/components.hpp"
#include "problog/program/database.hpp"

namespace propter::problog {

struct EdgeSource {
  PredicateId predicate;
  bool reversed = false;
  auto operator<=>(const EdgeSource&) const = default;
};

/// If the predicate's clauses say "one or more steps along these predicates", those. Otherwise nothing.
[[nodiscard]] std::vector<EdgeSource> closure_edges(const Store& store, const Database& database, PredicateId id);

class Closure {
 public:
  /// The sources must be ground facts. Null if the matrix would be too large.
  static std::unique_ptr<Closure> of(const Store& store, const Database& database, std::span<const EdgeSource> sources,
                                     Budget& budget);

  [[nodiscard]] bool holds(Term from, Term to) const;
  [[nodiscard]] std::size_t node_count() const { return terms_.size(); }
  /// All that `term` leads to or, if not `forward`, all that leads to it.
  void neighbours(Term term, bool forward, std::vector<Term>& found) const;

 private:
  [[nodiscard]] bool leads(ComponentId from, ComponentId to) const {
    return to <= from && (rows_[from][raw(to) / 64] >> (raw(to) % 64) & 1U) != 0;
  }
  void fill_rows(const FlatLists<std::uint32_t, std::uint32_t>& edges, Budget& budget);

  boost::unordered_flat_map<Term, std::uint32_t> numbers_;
  std::vector<Term> terms_;
  Components<std::uint32_t> components_;
  FlatLists<ComponentId, std::uint64_t> rows_;  // a triangle, since components are numbered bottom-up
};

}  // namespace propter::problog
