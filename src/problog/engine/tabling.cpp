// The life of a table: started by its first call, suspended on in cycles, and completed with its whole cycle.
#include <algorithm>

#include "problog/engine/engine.hpp"

namespace propter::problog {

std::uint64_t Engine::table_key(Term variant, PredicateId predicate, Mode mode, Term scope) {
  if (scope != nil) variant = store.compound("$"_atom, {scope, variant});
  const std::uint32_t context = predicate != none<PredicateId> ? raw(predicate) * 2 : raw(module()) * 2 + 1;
  return pair_key(raw(variant), context * 2 + raw(mode));
}

TableId Engine::find_or_start(Term goal, PredicateId predicate, Mode mode) {
  if (predicate != none<PredicateId> && store.name(goal) != database_->predicates[predicate].name)
    goal = store.compound(database_->predicates[predicate].name, store.arguments(goal));  // imported with `as`
  variables_.clear();
  const Term variant = is_ground(goal) ? goal : bindings.canonical(goal, variables_);
  // A table is out of date once the clauses have changed, except to the call that has been waiting for it.
  const auto current = [&](Mode wanted) {
    const auto known = table_ids_.find(table_key(variant, predicate, wanted, current_scope()));
    if (known == table_ids_.end()) return none<TableId>;
    const Table& found = table(known->second);
    const bool awaited = known->second == just_finished_ && !found.circular;
    if (awaited) just_finished_ = none<TableId>;
    return awaited || found.epoch == epoch_ || found.circular || !found.complete() ? known->second : none<TableId>;
  };

  if (mode == Mode::proofs) {
    const TableId id = current(mode);
    if (id == none<TableId>) {
      const bool needs_atoms = predicate != none<PredicateId> && (keep_all || guards.contains(predicate));
      const TableId atoms = needs_atoms ? current(Mode::answers) : none<TableId>;
      if (atoms != none<TableId> && !table(atoms).complete()) circular_collection();
      if (needs_atoms && atoms == none<TableId>) mode = Mode::answers;
      start(variant, predicate, mode);
      return none<TableId>;
    }
    if (!table(id).complete() && !table(id).circular)
      for (const Unfinished& each : std::span(unfinished_).subspan(table(id).position))
        table_at(each.table).circular = table(each.table).mode == Mode::proofs;
    if (!table(id).circular) return id;
  }
  const TableId id = current(Mode::answers);
  if (id == none<TableId>) start(variant, predicate, Mode::answers);
  return id;
}

void Engine::start(Term goal, PredicateId predicate, Mode mode) {
  count_step();
  const auto id = static_cast<TableId>(tables_.size());
  const auto position = static_cast<std::uint32_t>(unfinished_.size());
  const bool guarded = !guards.empty() && guards.contains(predicate);
  tables_.push_back({.goal = goal,
                     .predicate = predicate,
                     .variables = static_cast<std::uint32_t>(variables_.size()),
                     .position = position,
                     .epoch = epoch_,
                     .scope = current_scope(),
                     .module = module(),
                     .mode = mode,
                     .guarded = guarded});
  table_ids_[table_key(goal, predicate, mode, current_scope())] = id;
  unfinished_.push_back({id, position, running_, static_cast<std::uint32_t>(woken_.size())});
  running_ = position;
  if (guarded && mode == Mode::answers) add_asserted(id);
  EntryCursor cursor;
  if (predicate != none<PredicateId>) {
    const Bindings::Mark before = bindings.mark();
    bindings.open_frame(table(id).variables);
    cursor = candidates(database_->predicates[predicate], goal);
    bindings.undo(before);
  }
  ChoicePoint& point = push(ChoicePoint::Type::clauses);
  point.owner = raw(id);
  point.cursor = cursor;
}

TableId Engine::demand(Term goal, Mode mode) {
  const TableId id = find_or_start(goal, callee_of(goal, none<PredicateId>).predicate, mode);
  if (id == none<TableId>) return id;
  if (!table(id).complete()) circular_collection();
  depends_on_mode(goal);
  return id;
}

std::vector<Answer> Engine::instances(TableId id) {
  std::vector<Answer> result(table(id).answers.begin(), table(id).answers.end());
  for (Answer& answer : result) answer.values = instance(store, table(id), answer.values);
  return result;
}

void Engine::forget_tables() {
  table_ids_.clear();
  closures_.clear();
}

void Engine::depend_on(const Table& needed) {
  unfinished_[running_].oldest_needed = std::min(unfinished_[running_].oldest_needed, needed.position);
}

bool Engine::consume(TableId id) {
  const Table& source = table(id);
  if (source.mode_dependent)
    for (const Term each : variables_) depends_on_mode(each);
  if (!source.complete()) {
    if (current_mode() == Mode::proofs) circular_collection();
    depend_on(source);
    suspend(id);
  }
  if (source.answers.size() <= 1) return !source.answers.empty() && take_answer(source.answers.front(), variables_);
  const auto picked = source.complete() && equation_follows() ? join(id) : std::nullopt;
  if (picked && picked->empty()) return false;
  ChoicePoint& point = push(ChoicePoint::Type::answers, variables_);
  point.owner = raw(id);
  point.cursor.end = static_cast<std::uint32_t>(picked ? picked->size() : source.answers.size());
  point.order = picked ? picked->data() : nullptr;
  return next_answer(point);
}

void Engine::suspend(TableId id) {
  Unfinished& source = unfinished_[table(id).position];
  const auto slots = bindings.frame();
  const auto literals = std::span(literals_).subspan(frames_.back().first_literal);
  const auto size = [](const auto& range) { return static_cast<std::uint32_t>(range.size()); };
  source.consumers.push_back({frames_.back(), step_, size(table(id).answers), size(slots), size(variables_),
                              size(source.terms), size(source.literals), size(literals)});
  source.terms.append_range(slots);
  source.terms.append_range(variables_);
  source.literals.append_range(literals);
}

/// Sets up one suspended clause to take its new answers, unless an older table leads the cycle.
bool Engine::resume_consumer(Unfinished& leader) {
  while (leader.oldest_needed == running_ && woken_.size() > leader.first_woken) {
    Unfinished& source = unfinished_[woken_.back()];
    if (source.next_consumer == source.consumers.size()) {
      source.next_consumer = no_position;
      woken_.pop_back();
      continue;
    }
    Consumer& consumer = source.consumers[source.next_consumer++];
    const auto available = static_cast<std::uint32_t>(table(source.table).answers.size());
    if (consumer.consumed == available) continue;
    const auto terms = std::span(source.terms).subspan(consumer.first_term, consumer.slots + consumer.variables);
    const auto literals = std::span(source.literals).subspan(consumer.first_literal, consumer.literals);
    frames_.push_back(consumer.frame);
    frames_.back().first_literal = static_cast<std::uint32_t>(literals_.size());
    frames_.back().caller_step = std::exchange(step_, consumer.step);
    bindings.open_frame(terms.first(consumer.slots));
    literals_.append_range(literals);
    ChoicePoint& point = push(ChoicePoint::Type::answers, terms.last(consumer.variables));
    point.owner = raw(source.table);
    point.cursor.keyed = std::exchange(consumer.consumed, available);
    point.cursor.end = available;
    return true;
  }
  return false;
}

void Engine::finish(TableId id) {
  const std::uint32_t position = running_;
  const std::uint32_t oldest_needed = unfinished_[position].oldest_needed;
  running_ = unfinished_[position].caller;
  just_finished_ = id;
  if (oldest_needed < position) {
    if (table(id).mode == Mode::proofs) circular_collection();
    unfinished_[running_].oldest_needed = std::min(unfinished_[running_].oldest_needed, oldest_needed);
    return;
  }
  const auto cycle = std::span(unfinished_).subspan(position);
  const bool mode_dependent =
      std::ranges::any_of(cycle, [&](const Unfinished& each) { return table(each.table).mode_dependent; });
  for (const Unfinished& each : cycle) {
    Table& finished = table_at(each.table);
    finished.mode_dependent = mode_dependent && finished.variables != 0;
    complete(finished, each.table);
  }
  unfinished_.erase(unfinished_.begin() + position, unfinished_.end());
}

void Engine::complete(Table& finished, TableId id) {
  finished.position = no_position;
  if (finished.any != never) {
    const NodeId placeholder = std::exchange(finished.any, never).atom();
    const Literal any = any_answer(id);
    derivations.nodes[placeholder].same_as = any;
  }
  if (finished.mode == Mode::proofs && !finished.circular && finished.predicate != none<PredicateId> &&
      (keep_all || finished.guarded))
    route_proofs_through_atoms(id);
}

Literal Engine::any_answer(TableId id) {
  Table& source = table_at(id);
  if (source.answers.size() == 1 && source.variables == 0) return source.answers.front().literal;
  if (source.any != never) return source.any;
  if (!source.complete()) return source.any = derivations.add_node();
  std::vector<Literal> literals;
  for (const Answer& answer : source.answers) literals.push_back(answer.literal);
  return source.any = derivations.any_of(literals);
}

}  // namespace propter::problog
