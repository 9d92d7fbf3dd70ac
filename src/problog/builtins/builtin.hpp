// Predicates written in C++, and what they are handed when they are called.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problog/terms.hpp"
#include "term/arithmetic.hpp"
#include "term/bindings.hpp"

namespace propter::problog {

class Engine;
struct Database;

/// The accessors throw `CallModeError` if an argument is not what they return.
struct Call {
  Engine& engine;
  Store& store;
  Bindings& bindings;
  Arithmetic& arithmetic;
  Budget& budget;
  Term goal;

  [[nodiscard]] std::uint32_t arity() const { return store.arity(goal); }
  /// Bindings are followed at the top of the argument only.
  Term operator[](std::size_t i) const { return bindings.look(store.argument(goal, i)); }
  [[nodiscard]] bool unbound(std::size_t i) const { return is_variable((*this)[i]); }
  [[nodiscard]] Term resolved(std::size_t i) const { return bindings.resolve((*this)[i]); }
  [[nodiscard]] Term ground(std::size_t i) const;
  [[nodiscard]] Term callable(std::size_t i) const;
  /// Argument i with all later arguments added to its own.
  [[nodiscard]] Term extended_goal(std::size_t i) const;
  [[nodiscard]] std::int64_t integer(std::size_t i) const;
  [[nodiscard]] std::vector<Term> list(std::size_t i) const;
  /// Of an atom, a string or a number.
  [[nodiscard]] std::string text(std::size_t i) const;
  /// Any term as `write` shows it.
  [[nodiscard]] std::string unquoted(Term term) const;
  [[noreturn]] void wrong(std::size_t i, std::string_view expected) const;

  [[nodiscard]] bool unify(std::size_t i, Term value) const { return bindings.unify((*this)[i], value); }
  /// Succeeds once for each of the values that unifies with `target`.
  [[nodiscard]] bool each(Term target, std::span<const Term> values) const;
  /// For an answer that would differ had the caller bound more of `term`, as that of `var/1` would.
  void depends_on_mode(Term term) const;
};

struct Builtin {
  enum Trait : std::uint8_t {
    single = 1,       ///< at most one answer, which is certain, and no goal is called
    tests_mode = 2,   ///< `depends_on_mode` holds for all its arguments
    replaceable = 4,  ///< ProbLog lacks it, so a program may have its own
  };
  std::string_view name;
  std::uint8_t min_arity, max_arity;
  unsigned traits;
  bool (*run)(const Call&);
  std::string_view library = {};  ///< the one that it is part of, if any

  [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
};

[[nodiscard]] const Builtin* find_builtin(std::string_view library, std::string_view name, std::uint32_t arity);
[[nodiscard]] std::vector<const Builtin*> all_builtins();

/// `subquery(Goal, P, Evidence, ...)` with its goal at argument `first`, on these clauses.
bool subquery_in(const Call& c, std::size_t first, std::shared_ptr<const Database> database);

/// One per file of this folder.
std::span<const Builtin> arithmetic_builtins();
std::span<const Builtin> collecting_builtins();
std::span<const Builtin> control_builtins();
std::span<const Builtin> database_builtins();
std::span<const Builtin> list_builtins();
std::span<const Builtin> probability_builtins();
std::span<const Builtin> scope_builtins();
std::span<const Builtin> table_builtins();
std::span<const Builtin> term_builtins();
std::span<const Builtin> text_builtins();

}  // namespace propter::problog
