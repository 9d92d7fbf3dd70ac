#include "problog/program/body.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"

namespace propter::problog {
namespace {

bool is_disjunction(const Store& store, Term goal) {
  return store.is(goal, ";"_atom, 2) || store.is(goal, "|"_atom, 2);
}
bool is_conditional(const Store& store, Term goal) {
  return store.is(goal, "->"_atom, 2) || store.is(goal, "*->"_atom, 2);
}
bool is_collector(const Store& store, Term goal) {
  const Term name = store.name(goal);
  return store.arity(goal) == 3 && (name == "findall"_atom || name == "all"_atom || name == "all_or_none"_atom ||
                                    name == "bagof"_atom || name == "setof"_atom);
}

Goal simple_goal(Store& store, Term goal, const std::function<PredicateId(Term)>& predicate_of) {
  const bool negated = is_negation(store, goal);
  if (negated) goal = store.argument(goal, 0);
  if (is_variable(goal)) goal = store.compound("call"_atom, {goal});
  if (!store.is_callable(goal)) throw Diagnostic("GroundingError", "a number or a string is not a goal");
  return {negated ? Goal::Step::negate : Goal::Step::call,
          raw(is_control(store, goal) ? none<PredicateId> : predicate_of(goal)), goal};
}

}  // namespace

bool is_control(const Store& store, Term goal) {
  return store.is(goal, ","_atom, 2) || is_disjunction(store, goal) || is_conditional(store, goal) ||
         is_negation(store, goal);
}

void compile_body(Store& store, Term body, std::vector<Goal>& code,
                  const std::function<PredicateId(Term)>& predicate_of, Budget& budget) {
  enum class Task : std::uint8_t { compile, start_second_branch, end_second_branch };
  struct Work {
    Task task;
    Term term;
    std::size_t step = 0;  // the one that is to lead here
  };
  const auto lead_here = [&](std::size_t step) { code[step].operand = static_cast<std::uint32_t>(code.size() - step); };
  for (std::vector<Work> pending{{Task::compile, body}}; !pending.empty();) {
    budget.poll();
    const auto [task, term, step] = pending.back();
    pending.pop_back();
    if (task == Task::end_second_branch) {
      lead_here(step);
    } else if (task == Task::start_second_branch) {
      pending.push_back({Task::end_second_branch, nil, code.size()});
      pending.push_back({Task::compile, term});
      code.push_back({Goal::Step::jump});
      lead_here(step);
    } else if (store.is(term, ","_atom, 2) || is_conditional(store, term)) {
      const Term first = store.argument(term, 0);
      pending.push_back({Task::compile, store.argument(term, 1)});
      pending.push_back(
          {Task::compile, store.name(term) == "->"_atom ? store.compound("$first"_atom, {first}) : first});
    } else if (is_disjunction(store, term)) {
      const Term first = store.argument(term, 0);
      Term second = store.argument(term, 1);
      if (is_conditional(store, first))
        second = store.compound(","_atom, {store.compound("\\+"_atom, {store.argument(first, 0)}), second});
      pending.push_back({Task::start_second_branch, second, code.size()});
      pending.push_back({Task::compile, first});
      code.push_back({Goal::Step::either});
    } else if (term != "true"_atom) {
      code.push_back(simple_goal(store, term, predicate_of));
    }
  }
  code.push_back({Goal::Step::end});
}

void find_choice_variables(Store& store, Clause& clause, std::span<const Head> heads) {
  clause.key = "$"_atom;
  if (clause.variables == 0) return;
  // A variable of an if-then-else counts, but may stay unbound, as only one branch runs.
  enum class Use : std::uint8_t { local, conditional, required };
  std::vector<Use> uses(clause.variables, Use::local);
  const auto note = [&](Term term, Use use) {
    for_each_variable(store, term, [&](Term each) { uses[payload(each)] = std::max(uses[payload(each)], use); });
  };
  for (const Head& head : heads) {
    note(head.atom, Use::required);
    if (store.name(head.weight) != "t"_atom) note(head.weight, Use::required);
  }
  for (std::vector<std::pair<Term, Use>> pending{{clause.body, Use::required}}; !pending.empty();) {
    auto [goal, use] = pending.back();
    pending.pop_back();
    if (is_negation(store, goal) || store.is(goal, "forall"_atom, 2)) continue;
    if (!is_control(store, goal)) {
      note(is_collector(store, goal) ? store.argument(goal, 2) : goal, use);
      continue;
    }
    if (is_disjunction(store, goal) && is_conditional(store, store.argument(goal, 0))) use = Use::conditional;
    for (const Term part : store.arguments(goal)) pending.emplace_back(part, use);
  }
  std::vector<Term> counted;
  for (const Use use : {Use::required, Use::conditional}) {
    clause.required = static_cast<std::uint32_t>(counted.size());
    for (std::uint32_t i = 0; i < clause.variables; ++i)
      if (uses[i] == use) counted.push_back(variable(i));
  }
  clause.key = store.compound("$"_atom, counted);
}

}  // namespace propter::problog
