// What a goal names, and the cheapest way to call it.
#include "problog/engine/engine.hpp"
#include "problog/program/body.hpp"

namespace propter::problog {

Engine::Callee Engine::callee_of(Term goal, PredicateId known) const {
  if (known == none<PredicateId> && is_control(store, goal)) return {};
  const PredicateId id = known != none<PredicateId> ? database_->resolve(known)
                                                    : database_->find(module(), store.name(goal), store.arity(goal));
  if (id == none<PredicateId>) {
    if (const Builtin* builtin = find_builtin({}, store.text(store.name(goal)), store.arity(goal)))
      return {id, builtin};
  } else if (const Predicate& predicate = database_->predicates[id]; predicate.defined || guards.contains(id)) {
    return {id};
  } else if (predicate.builtin != nullptr) {
    return {none<PredicateId>, predicate.builtin};
  }
  if (!database_->unknown_fails) throw unknown_predicate(goal);
  return {none<PredicateId>, find_builtin({}, "fail", 0)};
}

bool Engine::is_defined(Term goal) const {
  const PredicateId id = database_->find(module(), store.name(goal), store.arity(goal));
  if (id == none<PredicateId>) return find_builtin({}, store.text(store.name(goal)), store.arity(goal)) != nullptr;
  return database_->predicates[id].defined || database_->predicates[id].builtin != nullptr || guards.contains(id);
}

bool Engine::has_single_answer(Term goal) const {
  const Builtin* builtin = callee_of(goal, none<PredicateId>).builtin;
  return builtin != nullptr && builtin->has(Builtin::single);
}

bool Engine::is_certain_relation(PredicateId id) const {
  const Predicate& predicate = database_->predicates[id];
  return predicate.only_facts && predicate.defined && !keep_all && (guards.empty() || !guards.contains(id));
}

EntryCursor Engine::candidates(const Predicate& predicate, Term goal) {
  constexpr std::uint32_t worth_an_index = 4;
  const auto count = static_cast<std::uint32_t>(predicate.entries.size());
  const EntryCursor all{.keyed = predicate.first_unerased, .end = count};
  if (count - all.keyed <= worth_an_index) return all;
  ArgumentSet bound = 0;
  std::uint64_t key = 0;
  for (std::uint32_t i = 0; i < predicate.ground_counts.size(); ++i) {
    if (predicate.ground_counts[i] < count - count / 2) continue;
    Term argument = bindings.look(store.argument(goal, i));
    if (tag(argument) == Tag::open_node) argument = bindings.resolve(argument);
    if (!is_ground(argument)) continue;
    bound |= 1U << i;
    key = ClauseIndex::extend_key(key, argument);
  }
  if (bound == 0) return all;
  const ClauseIndex& index = predicate.indexes.on(bound, store, predicate.entries);
  return {&index, index.first(key), index.first_open(), count};
}

bool Engine::run_builtin(const Builtin& builtin, Term goal) {
  if (builtin.has(Builtin::tests_mode)) depends_on_mode(goal);
  return builtin.run({*this, store, bindings, arithmetic, budget, goal});
}

// A library calls a goal on behalf of whoever passed it, so the name means what it does there.
bool Engine::call(Term goal) {
  PredicateId id = none<PredicateId>;
  if (database_->modules[module()].library && !is_control(store, goal)) {
    for (const ModuleId each : database_->modules.ids()) {
      if (database_->modules[each].library) continue;
      id = database_->find(each, store.name(goal), store.arity(goal));
      if (id != none<PredicateId> && database_->predicates[id].defined) break;
      id = none<PredicateId>;
    }
  }
  // `call(call(...))` goes through a table, so that it does not nest on the machine's stack.
  if (call_depth_ != 0 && callee_of(goal, id).builtin != nullptr) {
    const TableId table = find_or_start(goal, none<PredicateId>, current_mode());
    return table != none<TableId> && consume(table);
  }
  ++call_depth_;
  const bool succeeded = call(goal, id);
  --call_depth_;
  return succeeded;
}

bool Engine::call(Term goal, PredicateId known) {
  const Callee callee = callee_of(goal, known);
  if (callee.builtin != nullptr) return run_builtin(*callee.builtin, goal);
  if (callee.predicate != none<PredicateId> && is_certain_relation(callee.predicate)) {
    const EntryCursor cursor = candidates(database_->predicates[callee.predicate], goal);
    if (cursor.done()) return false;
    if (cursor.index != nullptr || !equation_follows()) {
      ChoicePoint& point = push(ChoicePoint::Type::facts);
      point.owner = raw(callee.predicate);
      point.term = goal;
      point.cursor = cursor;
      return next_fact(point);
    }
  } else if (callee.predicate != none<PredicateId> && database_->predicates[callee.predicate].only_plain) {
    if (const auto succeeded = call_closure(goal, callee.predicate)) return *succeeded;
  }
  const TableId id = find_or_start(goal, callee.predicate, current_mode());
  return id != none<TableId> && consume(id);
}

bool Engine::call_in_scope(Term goal, std::span<const Term> clause_numbers) {
  entered_scope_ = store.compound("$"_atom, {store.list(clause_numbers)});
  for (const Term number : clause_numbers) scope_members_.insert(pair_key(raw(entered_scope_), payload(number)));
  const TableId id = find_or_start(goal, callee_of(goal, none<PredicateId>).predicate, current_mode());
  entered_scope_ = none<Term>;
  return id != none<TableId> && consume(id);
}

bool Engine::test(Term goal) {
  const TableId id = find_or_start(goal, callee_of(goal, none<PredicateId>).predicate, Mode::answers);
  return id != none<TableId> && consume(id);
}

bool Engine::negate(Term goal, PredicateId known) {
  const Callee callee = callee_of(goal, known);
  if (callee.builtin != nullptr && callee.builtin->has(Builtin::single)) {
    depends_on_mode(goal);
    const Bindings::Mark before = bindings.mark();
    const bool holds = run_builtin(*callee.builtin, goal);
    bindings.undo(before);
    return !holds;
  }
  if (callee.predicate != none<PredicateId> && is_certain_relation(callee.predicate)) {
    depends_on_mode(goal);
    EntryCursor cursor = candidates(database_->predicates[callee.predicate], goal);
    const Bindings::Mark before = bindings.mark();
    const bool holds = unify_next_fact(callee.predicate, goal, cursor);
    bindings.undo(before);
    return !holds;
  }
  if (store.is(goal, "call"_atom, 1) && is_variable(bindings.look(store.argument(goal, 0)))) return call(goal, known);
  const TableId id = find_or_start(goal, callee.predicate, Mode::answers);
  if (id == none<TableId>) return false;
  if (table(id).variables != 0) depends_on_mode(goal);
  if (!table(id).complete()) {
    negation_in_cycle_ = true;
    depend_on(table(id));
  }
  return assume(~any_answer(id));
}

}  // namespace propter::problog
