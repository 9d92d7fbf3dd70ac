// From a statement to a clause of the database.
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "problog/program/database.hpp"
#include "problog/syntax/reader.hpp"

namespace propter::problog {

[[nodiscard]] inline bool is_rule(const Store& store, Term term) {
  return store.is(term, ":-"_atom, 2) || store.is(term, "<-"_atom, 2);
}
[[nodiscard]] inline bool is_directive(const Store& store, Term term) {
  return store.is(term, ":-"_atom, 1) || store.is(term, "?-"_atom, 1);
}
[[nodiscard]] inline bool is_annotated(const Store& store, Term head) {
  return store.is(head, "::"_atom, 2) || store.is(head, "~"_atom, 2);
}

class ClauseBuilder {
 public:
  ClauseBuilder(Store& store, Database& database, Budget& budget)
      : store_(store), database_(database), budget_(budget) {}

  void add(const Statement& statement, ModuleId module);

 private:
  void build(const Statement& statement, ModuleId module);
  void read_heads(Clause& clause);
  [[nodiscard]] Annotation annotation_of(Term weight) const;
  void expand_network(Clause& clause);
  void expand_aggregate(Clause& clause);
  void compile(Clause& clause);
  PredicateId predicate_for(const Head& head, const Clause& clause);
  void allow_inhibitors(PredicateId id, const Clause& first);
  [[nodiscard]] std::string shown(Term term, const Clause& clause) const;

  Store& store_;
  Database& database_;
  Budget& budget_;
  std::vector<Term> parts_;
  std::vector<Head> heads_;
};

}  // namespace propter::problog
