// Calling goals that are given as terms.
#include "base/format.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/engine/engine.hpp"
#include "problog/program/body.hpp"

namespace propter::problog {
namespace {

bool call_goal(const Call& c) { return c.engine.call(c.extended_goal(0)); }

bool try_goal(const Call& c) {
  Term goal = c.extended_goal(0);
  if (!is_control(c.store, goal)) return c.engine.is_defined(goal) && c.engine.call(goal);
  const bool is_plain = c.store.name(goal) == ","_atom || c.store.name(goal) == ";"_atom;
  if (is_plain || is_negation(c.store, goal)) {
    std::vector<Term> parts;
    for (const Term part : c.store.arguments(goal)) parts.push_back(c.store.compound("try_call"_atom, {part}));
    goal = c.store.compound(c.store.name(goal), parts);
  }
  return c.engine.call(goal);
}

Term negation_of(Store& store, Term goal) { return store.compound("\\+"_atom, {goal}); }

bool for_all(const Call& c) {
  return c.engine.negate(c.store.compound(","_atom, {c.callable(0), negation_of(c.store, c[1])}));
}

bool ignore_failure(const Call& c) {
  return c.engine.call(
      c.store.compound(";"_atom, {c.store.compound("->"_atom, {c.callable(0), "true"_atom}), "true"_atom}));
}

/// The condition of `->`: in each world, the first proof that holds there.
bool first_proof(const Call& c) {
  const Term goal = c.bindings.resolve(c.callable(0));
  if (c.engine.has_single_answer(goal)) return c.engine.call(goal);
  if (is_ground(goal)) return c.engine.test(goal);
  const TableId id = c.engine.demand(goal, Mode::proofs);
  if (id == none<TableId>) return false;
  std::vector<Answer> firsts;
  Literal none_before = always;
  for (const Answer& proof : c.engine.table(id).answers) {
    firsts.push_back(
        {instance(c.store, c.engine.table(id), proof.values), c.engine.derivations.both(none_before, proof.literal)});
    none_before = c.engine.derivations.both(none_before, ~proof.literal);
    if (none_before == never) break;
  }
  return c.engine.offer(goal, firsts, Engine::Variables::own);
}

bool is_possible(const Call& c) {
  const TableId id = c.engine.demand(c.callable(0), Mode::answers);
  if (id == none<TableId>) return false;
  std::vector<Answer> answers = c.engine.instances(id);
  for (Answer& answer : answers) answer.literal = always;
  return c.engine.offer(c[0], answers, Engine::Variables::own);
}

bool succeed(const Call& /*c*/) { return true; }
bool fail_call(const Call& /*c*/) { return false; }

bool unsupported(const Call& c) {
  throw Diagnostic("UnknownClause",
                   formatted("{}/{} works on the inner state of ProbLog's engine, and Propter does not have it",
                             c.store.text(c.store.name(c.goal)), c.arity()),
                   {}, "pass the state as an argument, or use scoped atoms and library(scope)");
}

}  // namespace

std::span<const Builtin> control_builtins() {
  constexpr unsigned single = Builtin::single;
  static constexpr Builtin table[] = {
      {"true", 0, 0, single, succeed},
      {"fail", 0, 0, single, fail_call},
      {"false", 0, 0, single, fail_call},
      {"call", 1, 9, 0, call_goal},
      {"call_nc", 1, 9, 0, call_goal},
      {"once", 1, 1, 0, call_goal},
      {"try_call", 1, 9, 0, try_goal},
      {"forall", 2, 2, 0, for_all},
      {"ignore", 1, 1, Builtin::replaceable, ignore_failure},
      {"$first", 1, 1, 0, first_proof},
      {"possible", 1, 1, 0, is_possible},
      // These steer or watch ProbLog's engine, and leave the answers alone.
      {"nocache", 2, 2, single, succeed},
      {"trace", 0, 0, single, succeed},
      {"notrace", 0, 0, single, succeed},
      {"dbg_printdb", 0, 0, single, succeed},
      {"table", 1, 1, single | Builtin::replaceable, succeed},
      {"set_state", 1, 1, Builtin::replaceable, unsupported},
      {"reset_state", 0, 0, Builtin::replaceable, unsupported},
      {"check_state", 1, 1, Builtin::replaceable, unsupported},
      {"print_state", 0, 0, Builtin::replaceable, unsupported},
      {"condition", 1, 1, Builtin::replaceable, unsupported},
      {"probabilityX", 1, 1, Builtin::replaceable, unsupported},
  };
  return table;
}

}  // namespace propter::problog
