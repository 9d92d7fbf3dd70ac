// Tabled, goal-directed evaluation that records how uncertain answers are derived.
//
// A new call is evaluated to the end before its caller sees an answer. Only a call into a cycle has to be suspended,
// and the oldest call of the cycle resumes those until nothing is new (SLG resolution with local scheduling).
// All state is on the stacks below, so the depth of a recursion is bounded by memory alone.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/engine/closure.hpp"
#include "problog/engine/guards.hpp"
#include "problog/engine/table.hpp"
#include "problog/problog.hpp"

namespace propter::problog {

[[nodiscard]] inline std::uint64_t pair_key(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32U | low;
}

/// Decides the choices, when one world is to be drawn rather than all of them described.
class World {
 public:
  virtual ~World() = default;
  virtual bool picks(ChoiceId choice, std::uint32_t head) = 0;
  /// What was drawn for an atom with a distribution, or `none<Term>`.
  [[nodiscard]] virtual Term value(Term atom) const = 0;
  /// The true queries of the world before, if there was one.
  virtual std::optional<std::vector<Term>> previous() = 0;
};

class Engine {
 public:
  Engine(std::shared_ptr<Store> terms, std::shared_ptr<const Database> clauses, const Sources& texts,
         const Environment& outside, Budget& limits);

  const std::shared_ptr<Store> shared_store;
  Store& store;
  const Sources& sources;
  const Environment& environment;
  Budget& budget;
  Bindings bindings;
  Arithmetic arithmetic;
  Derivations derivations;
  Guards guards;

  bool keep_all = false;
  std::size_t max_steps = 0;  ///< tables and answers; 0 is no limit
  unsigned nesting = 0;       ///< of `subquery`
  World* world = nullptr;
  /// While the program loads: the database itself, and the goals that ask to load more.
  Database* loading = nullptr;
  std::vector<Term> load_requests;
  std::int64_t sequence = 0;  ///< of `seq/1`

  /// Evaluates a goal from outside. Errors with no better place get `where`.
  TableId solve(Term goal, Span where, ModuleId module = ModuleId::user);
  /// That some answer of the table holds.
  Literal any_answer(TableId id);
  [[nodiscard]] const Table& table(TableId id) const { return tables_[raw(id)]; }
  /// Later calls are evaluated afresh.
  void forget_tables();
  /// Whether two terms unify. Each has variables of its own.
  [[nodiscard]] bool matches(Term pattern, Term atom);
  /// The node that stands for an atom of `guards`.
  NodeId forcible_node(PredicateId predicate, Term atom);
  [[nodiscard]] Diagnostic unknown_predicate(Term goal, Span where = {}) const;

  [[nodiscard]] const Database& database() const { return *database_; }
  [[nodiscard]] const std::shared_ptr<const Database>& shared_database() const { return database_; }
  /// Copies the program's database the first time.
  Database& writable_database();
  void clauses_changed() { ++epoch_; }
  [[nodiscard]] bool clauses_have_changed() const { return epoch_ != 0; }

  // What built-ins can do. One that returns false after `offer` or `demand` is resumed by backtracking.

  /// The complete table of a goal. If it returns none, return false: the built-in is called again when it is ready.
  TableId demand(Term goal, Mode mode);
  /// The answers of a table, as instances of its goal.
  std::vector<Answer> instances(TableId id);
  /// Gives a goal's variables, in the order of `Bindings::canonical`, the values of an answer.
  void bind_values(Term values, std::span<const Term> variables);
  enum class Variables : std::uint8_t { of_frame, own };
  /// Unifies `target` with each answer in turn.
  bool offer(Term target, std::span<const Answer> answers, Variables variables);
  bool offer_range(Term unbound, std::int64_t first, std::int64_t last);
  bool call(Term goal);
  /// Calls the goal with only these of the user's clauses.
  bool call_in_scope(Term goal, std::span<const Term> clause_numbers);
  /// Succeeds at most once, however many proofs the ground goal has.
  bool test(Term goal);
  bool negate(Term goal) { return negate(goal, none<PredicateId>); }
  /// Adds a condition to the derivation under way.
  bool assume(Literal literal);
  /// That a choice has that outcome.
  Literal outcome(ClauseId clause, Term key, std::uint32_t heads, std::uint32_t head);
  void depends_on_mode(Term term);
  [[nodiscard]] bool is_defined(Term goal) const;
  [[nodiscard]] bool has_single_answer(Term goal) const;
  [[nodiscard]] ModuleId module() const { return frames_.empty() ? outer_module_ : frames_.back().module; }
  [[nodiscard]] EntryCursor candidates(const Predicate& predicate, Term goal);
  /// The clause of the user's that is running.
  [[nodiscard]] Span current_span() const;
  /// A term of the running clause, for a message.
  [[nodiscard]] std::string show(Term term) const;

 private:
  /// One clause being run for one table. The call's variables follow the clause's own.
  struct Frame {
    TableId table;
    ClauseId clause;
    std::uint32_t head;
    std::uint32_t call_variables;
    std::uint32_t first_literal;
    std::uint32_t caller_step;
    ModuleId module;
    Mode mode;  // the table's, kept here for speed
    Term scope;
  };

  struct ChoicePoint {
    enum class Type : std::uint8_t { branch, facts, answers, offers, range, clauses, completion };
    Type type;
    Variables variables = Variables::of_frame;
    std::uint32_t step, frames, literals;
    std::uint32_t first_saved, saved;  // its part of `saved_`
    Bindings::Mark mark;
    std::uint32_t owner = 0;  // a table or a predicate
    Term term = nil;
    EntryCursor cursor;                    // also the counter of `answers` and `offers`
    const std::uint32_t* order = nullptr;  // the answers that a join has picked
    std::int64_t next = 0, last = 0;
  };

  /// The rest of a clause, waiting for more answers of a table that is not complete.
  struct Consumer {
    Frame frame;
    std::uint32_t step, consumed;
    std::uint32_t slots, variables;  // how many of each `terms` has
    std::uint32_t first_term, first_literal, literals;
  };

  struct Unfinished {
    TableId table;
    std::uint32_t oldest_needed;  // Tarjan's low-link, as a position
    std::uint32_t caller;
    std::uint32_t first_woken;
    std::uint32_t next_consumer = no_position;  // while it is among `woken_`
    std::vector<Consumer> consumers;
    std::vector<Term> terms;
    std::vector<Literal> literals;
    boost::unordered_flat_map<Term, std::uint32_t> answer_numbers;  // once there are too many to scan
  };

  /// A table's answers in the order of one variable's values. Empty unless all those are small integers.
  struct Column {
    std::vector<std::int32_t> values;
    std::vector<std::uint32_t> order;
  };

  struct ClosurePlan {
    std::vector<EdgeSource> edges;  // until the closure is built, if it can be
    std::size_t worthwhile_after = 0;
    std::unique_ptr<Closure> closure;
  };

  struct Callee {
    PredicateId predicate = none<PredicateId>;
    const Builtin* builtin = nullptr;
  };

  // engine.cpp
  void run();
  bool step();
  [[nodiscard]] const Goal& goal_at(std::uint32_t step) const;
  [[nodiscard]] bool contradicts_derivation(Literal literal) const;

  // calls.cpp
  [[nodiscard]] Callee callee_of(Term goal, PredicateId known) const;
  /// Nothing but certain, ground facts, none of which may be forced.
  [[nodiscard]] bool is_certain_relation(PredicateId id) const;
  bool run_builtin(const Builtin& builtin, Term goal);
  bool call(Term goal, PredicateId known);
  bool negate(Term goal, PredicateId known);

  // backtracking.cpp
  ChoicePoint& push(ChoicePoint::Type type, std::span<const Term> saved = {});
  void pop() { choice_points_.pop_back(); }
  bool retry();
  bool unify_next_fact(PredicateId predicate, Term goal, EntryCursor& cursor);
  bool next_fact(ChoicePoint& point);
  bool next_clause(ChoicePoint& point);
  bool next_answer(ChoicePoint& point);
  bool next_offer(ChoicePoint& point);
  bool take_answer(Answer answer, std::span<const Term> variables);

  // tabling.cpp
  [[nodiscard]] Table& table_at(TableId id) { return tables_[raw(id)]; }
  [[nodiscard]] Mode current_mode() const { return frames_.back().mode; }
  [[nodiscard]] Term current_scope() const {
    return entered_scope_ != none<Term> ? entered_scope_ : frames_.empty() ? nil : frames_.back().scope;
  }
  [[nodiscard]] bool is_usable(ClauseId clause, Term scope) const {
    return !database_->is_erased(clause) &&
           (scope == nil || database_->modules[database_->clauses[clause].module].library ||
            scope_members_.contains(pair_key(raw(scope), raw(clause))));
  }
  std::uint64_t table_key(Term variant, PredicateId predicate, Mode mode, Term scope);
  /// Leaves the goal's variables in `variables_`.
  TableId find_or_start(Term goal, PredicateId predicate, Mode mode);
  void start(Term goal, PredicateId predicate, Mode mode);
  bool consume(TableId id);
  void depend_on(const Table& needed);
  void suspend(TableId id);
  bool resume_consumer(Unfinished& leader);
  void finish(TableId id);
  void complete(Table& finished, TableId id);

  // answers.cpp
  void add_answer();
  Term values_of_call(std::uint32_t first, std::uint32_t count);
  bool add_outcome(const Frame& frame);
  Answer& find_answer(TableId id, Term values);
  void add_asserted(TableId id);
  [[nodiscard]] bool is_forcible(const Table& owner, Term atom);
  void route_proofs_through_atoms(TableId id);
  void count_step();

  // join.cpp
  [[nodiscard]] bool equation_follows() const;
  std::optional<std::span<const std::uint32_t>> join(TableId id);

  // closure.cpp
  const Closure* closure_of(PredicateId id);
  bool values_allowed_next(Term unbound, std::size_t at_most);
  /// Nothing if the call has to go through a table.
  std::optional<bool> call_closure(Term goal, PredicateId id);

  // errors.cpp
  void explain(Diagnostic& error);
  [[noreturn]] void name_what_grows(const std::string& kind, const std::string& message) const;
  [[noreturn]] void unbound_choice(const Clause& clause, Term key) const;
  [[noreturn]] void circular_collection() const;

  std::shared_ptr<const Database> database_, original_database_;
  Database* own_database_ = nullptr;
  std::uint32_t epoch_ = 0;
  std::size_t steps_ = 0;
  unsigned call_depth_ = 0;
  bool negation_in_cycle_ = false;
  /// The scope that the goal being called is to have in place of its caller's.
  Term entered_scope_ = none<Term>;
  boost::unordered_flat_set<std::uint64_t> scope_members_;
  ModuleId outer_module_ = ModuleId::user;
  Span outer_span_;

  /// The steps of goals that were put together at run time. They are numbered from `own_code_start`.
  static constexpr std::uint32_t own_code_start = 1U << 31U;
  std::vector<Goal> own_code_;
  std::uint32_t step_ = 0;
  std::vector<Frame> frames_;
  std::vector<ChoicePoint> choice_points_;
  std::vector<Literal> literals_;
  std::vector<Term> saved_, variables_, scratch_;

  std::deque<Table> tables_;
  boost::unordered_flat_map<std::uint64_t, TableId> table_ids_;
  std::vector<Unfinished> unfinished_;
  std::vector<std::uint32_t> woken_;  // the positions of tables with answers that a consumer has not seen
  std::uint32_t running_ = no_position;
  TableId just_finished_ = none<TableId>;
  boost::unordered_flat_map<std::uint64_t, ChoiceId> choice_ids_;
  boost::unordered_flat_map<std::uint64_t, Column> columns_;
  boost::unordered_flat_map<PredicateId, ClosurePlan> closures_;
};

}  // namespace propter::problog
