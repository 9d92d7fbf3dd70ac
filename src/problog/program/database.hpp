// The clauses of a program, by predicate, with their bodies compiled.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "problog/program/clause_index.hpp"
#include "term/operators.hpp"

namespace propter::problog {

struct Builtin;

enum class PredicateId : std::uint32_t {};
enum class ModuleId : std::uint16_t { user };

/// One step of a compiled body.
struct Goal {
  enum class Step : std::uint8_t {
    call,
    negate,
    either,  ///< go on, and later try again `operand` steps ahead
    jump,    ///< go `operand` steps ahead
    end,
  };
  Step step = Step::end;
  std::uint32_t operand = 0;  ///< of `call` and `negate`: the predicate, or none to look it up when it is reached
  Term term = nil;
};

enum class Annotation : std::uint8_t { plain, weighted, learnt, decision, neural };

struct Head {
  Term atom;
  Term weight;
  bool negated = false;
};

struct Clause {
  Span span;
  Term head = nil;  ///< as written, with any annotations
  Term body = "true"_atom;
  Term names = nil;
  /// `$(X, Y)`: an annotated clause has one choice per value of these. The first `required` must be ground.
  Term key = nil;
  std::uint32_t required = 0;
  std::uint32_t variables = 0;
  std::uint32_t code = 0;                        ///< where the body starts
  std::uint32_t first_head = 0, head_count = 0;  ///< of an annotated clause
  ModuleId module = ModuleId::user;
  Annotation annotation = Annotation::plain;
};

struct Predicate {
  Term name;
  std::uint32_t arity = 0;
  ModuleId module = ModuleId::user;
  bool defined = false;
  bool only_plain = true;  ///< no clause is annotated
  bool only_facts = true;  ///< certain and ground, so that calls need no table
  const Builtin* builtin = nullptr;
  PredicateId fallback = none<PredicateId>;  ///< what the name means unless it is defined here
  /// With negated heads it holds if `causes` does and `inhibitors` does not. Those two have its clauses.
  PredicateId causes = none<PredicateId>, inhibitors = none<PredicateId>;
  std::vector<Entry> entries;
  std::uint32_t first_unerased = 0;          ///< so that a counter kept by `retract` and `assertz` takes constant time
  std::vector<std::uint32_t> ground_counts;  ///< per argument, the heads in which it is ground
  ClauseIndexes indexes;
};

struct Module {
  std::string name;
  bool library = false;
};

/// `name/arity`
[[nodiscard]] inline bool is_indicator(const Store& store, Term term) {
  return store.is(term, "/"_atom, 2) && store.is_atom(store.argument(term, 0)) && is_small(store.argument(term, 1)) &&
         payload(store.argument(term, 1)) <= max_arity;
}

struct Record {
  Term key, value;
  std::int32_t reference = 0;
};

struct Database {
  IdVector<PredicateId, Predicate> predicates;
  IdVector<ClauseId, Clause> clauses;
  std::vector<ClauseId> neural_clauses;
  std::vector<Head> heads;
  std::vector<Goal> code{Goal{}};  // starts with the body of every fact
  IdVector<ModuleId, Module> modules{Module{"user"}};
  IdVector<ClauseId, bool> erased;  ///< as long as it needs to be
  std::deque<Record> records;
  std::int32_t record_count = 0;
  Operators operators;
  bool unknown_fails = false;
  bool needs_sampler = false;

  /// The predicate of that module itself, made if it is new.
  PredicateId mention(const Store& store, ModuleId module, Term name, std::uint32_t arity);
  /// What a name means in a module, or none.
  [[nodiscard]] PredicateId find(ModuleId module, Term name, std::uint32_t arity) const;
  [[nodiscard]] PredicateId resolve(PredicateId id) const {
    while (!predicates[id].defined && predicates[id].fallback != none<PredicateId>) id = predicates[id].fallback;
    return id;
  }
  /// Whether the predicate's own name means it in the user's text, so that its atoms may be shown by that name.
  [[nodiscard]] bool is_visible(PredicateId id) const;
  [[nodiscard]] bool is_erased(ClauseId id) const { return raw(id) < erased.size() && erased[id]; }
  void add_entry(const Store& store, PredicateId id, Entry entry);

  [[nodiscard]] std::span<const Head> heads_of(const Clause& clause) const {
    return std::span(heads).subspan(clause.first_head, clause.head_count);
  }
  /// The entries that the user wrote for the predicate's positive heads.
  [[nodiscard]] std::span<const Entry> written_entries(PredicateId id) const {
    return predicates[predicates[id].causes == none<PredicateId> ? id : predicates[id].causes].entries;
  }

 private:
  boost::unordered_flat_map<std::uint64_t, PredicateId> by_name_;
};

}  // namespace propter::problog
