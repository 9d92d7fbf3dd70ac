// A question as terms, gathered from the program's directives and the request's texts.
#pragma once

#include <vector>

#include "problog/engine/engine.hpp"
#include "problog/program/program.hpp"

namespace propter::problog {

/// A literal, which may have variables.
struct Asked {
  Term atom;
  bool positive = true;
  Span span;
};

inline constexpr Term every_value = none<Term>;

/// An atom with a truth value, or a pattern whose one blank takes a value.
struct Setting {
  Term subject;
  Term value = every_value;
  Span span;
  /// The pattern of the atoms that exclude each other, if there is one: the subject, or a network's outcomes.
  Term family = none<Term>;
  PredicateId predicate = none<PredicateId>;  ///< set by `guard_setting`
};

struct Conditions {
  std::vector<Asked> evidence;  ///< each instance, in place of a pattern that has some
  std::vector<Asked> after;
  std::vector<Setting> interventions, observable, forcible;
};

/// Takes any negations off a goal and checks what is left.
[[nodiscard]] Asked asked_literal(const Engine& engine, Term literal, Span span);
/// Calls `visit` with each head of the directive `name/arity` whose body is possible, and its clause's span.
void for_each_directive(Engine& engine, Term name, std::uint32_t arity, const std::function<void(Term, Span)>& visit);

/// Replaces each literal that has variables by its instances, if it has any.
[[nodiscard]] std::vector<Asked> each_instance(Engine& engine, std::span<const Asked> observations);

/// Call these two before and after the forced atoms are guarded: evidence is about the actual world, and queries
/// are about the other.
[[nodiscard]] Conditions read_conditions(Engine& engine, const Program& program, const ground::Request& request,
                                         const Options& options);
[[nodiscard]] std::vector<Asked> read_queries(Engine& engine, const Program& program, const ground::Request& request,
                                              const Options& options);
/// The literal of an `evidence` fact; nothing for `none`.
[[nodiscard]] std::optional<Asked> observation(const Engine& engine, Term fact, Span span);

}  // namespace propter::problog
