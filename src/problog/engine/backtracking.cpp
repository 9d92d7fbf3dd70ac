// The alternatives that a goal leaves behind, and taking the next of them.
#include "problog/engine/engine.hpp"
#include "problog/program/body.hpp"

namespace propter::problog {

Engine::ChoicePoint& Engine::push(ChoicePoint::Type type, std::span<const Term> saved) {
  const auto first_saved = static_cast<std::uint32_t>(saved_.size());
  for (const Term term : saved) saved_.push_back(term);
  return choice_points_.emplace_back(ChoicePoint{.type = type,
                                                 .step = step_,
                                                 .frames = static_cast<std::uint32_t>(frames_.size()),
                                                 .literals = static_cast<std::uint32_t>(literals_.size()),
                                                 .first_saved = first_saved,
                                                 .saved = static_cast<std::uint32_t>(saved.size()),
                                                 .mark = bindings.mark()});
}

/// Returns whether there is a step to go on with.
bool Engine::retry() {
  ChoicePoint& point = choice_points_.back();
  bindings.undo(point.mark);
  frames_.erase(frames_.begin() + point.frames, frames_.end());
  literals_.erase(literals_.begin() + point.literals, literals_.end());
  saved_.erase(saved_.begin() + point.first_saved + point.saved, saved_.end());
  step_ = point.step;
  bool found = true;
  switch (point.type) {
    case ChoicePoint::Type::branch:
      pop();
      return true;
    case ChoicePoint::Type::clauses:
      return next_clause(point);
    case ChoicePoint::Type::completion: {
      const TableId id{point.owner};
      if (resume_consumer(unfinished_[table(id).position])) return false;
      finish(id);
      pop();
      return !frames_.empty();  // the caller repeats its call, and now finds the table
    }
    case ChoicePoint::Type::facts:
      found = next_fact(point);
      break;
    case ChoicePoint::Type::answers:
      found = next_answer(point);
      break;
    case ChoicePoint::Type::offers:
      found = next_offer(point);
      break;
    case ChoicePoint::Type::range:
      bindings.bind(point.term, store.integer(point.next));
      point.next == point.last ? pop() : void(++point.next);
      break;
  }
  ++step_;
  return found;
}

bool Engine::unify_next_fact(PredicateId predicate, Term goal, EntryCursor& cursor) {
  const std::vector<Entry>& entries = database_->predicates[predicate].entries;
  const auto arguments = store.arguments(goal);
  for (const Bindings::Mark before = bindings.mark(); !cursor.done(); bindings.undo(before)) {
    const Entry& entry = entries[cursor.take()];
    std::size_t unified = 0;
    while (unified < arguments.size() && bindings.unify(arguments[unified], store.argument(entry.head, unified)))
      ++unified;
    if (unified == arguments.size() && is_usable(entry.clause, frames_.back().scope)) return true;
  }
  return false;
}

bool Engine::next_fact(ChoicePoint& point) {
  const bool found = unify_next_fact(PredicateId{point.owner}, point.term, point.cursor);
  if (point.cursor.done()) pop();
  return found;
}

bool Engine::next_clause(ChoicePoint& point) {
  const TableId id{point.owner};
  const Table& owner = table(id);
  const auto first_literal = static_cast<std::uint32_t>(literals_.size());
  if (owner.predicate == none<PredicateId>) {
    point.type = ChoicePoint::Type::completion;
    bindings.open_frame(owner.variables);
    frames_.push_back({id, none<ClauseId>, 0, 0, first_literal, step_, owner.module, owner.mode, owner.scope});
    step_ = own_code_start + static_cast<std::uint32_t>(own_code_.size());
    compile_body(store, owner.goal, own_code_, [](Term) { return none<PredicateId>; }, budget);
    return true;
  }
  const std::vector<Entry>& entries = database_->predicates[owner.predicate].entries;
  const auto arguments = store.arguments(owner.goal);
  for (; !point.cursor.done() && !owner.circular; bindings.undo(point.mark)) {
    const Entry& entry = entries[point.cursor.take()];
    const Clause& clause = database_->clauses[entry.clause];
    if (!is_usable(entry.clause, owner.scope)) continue;
    bindings.open_frame(clause.variables + owner.variables);
    frames_.push_back({id, entry.clause, entry.head_index, clause.variables, first_literal, point.step, clause.module,
                       owner.mode, owner.scope});
    step_ = clause.code;
    std::size_t unified = 0;
    for (; unified < arguments.size(); ++unified) {
      const Term given = arguments[unified];
      const Term shifted = is_ground(given) ? given : bindings.shift(given, clause.variables);
      if (!bindings.unify(store.argument(entry.head, unified), shifted)) break;
    }
    if (unified == arguments.size()) return true;
    frames_.pop_back();
  }
  point.type = ChoicePoint::Type::completion;
  return false;
}

void Engine::bind_values(Term values, std::span<const Term> variables) {
  if (!is_ground(values)) values = bindings.import(values);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Term value = variables.size() == 1 ? values : store.argument(values, i);
    // Unifying cannot fail here. It keeps the clause's variables, which have names, as the unbound ones.
    is_ground(value) ? bindings.bind(variables[i], value) : void(bindings.unify(variables[i], value));
  }
}

bool Engine::take_answer(Answer answer, std::span<const Term> variables) {
  bind_values(answer.values, variables);
  return assume(answer.literal);
}

bool Engine::next_answer(ChoicePoint& point) {
  const std::uint32_t number = point.cursor.take();
  const Answer answer = table(TableId{point.owner}).answers[point.order != nullptr ? point.order[number] : number];
  const auto variables = std::span(saved_).subspan(point.first_saved, point.saved);
  if (point.cursor.done()) pop();
  return take_answer(answer, variables);
}

bool Engine::offer(Term target, std::span<const Answer> answers, Variables variables) {
  if (answers.empty()) return false;
  scratch_.clear();
  for (const Answer& answer : answers) scratch_.insert(scratch_.end(), {answer.values, Term{answer.literal.code()}});
  ChoicePoint& point = push(ChoicePoint::Type::offers, scratch_);
  point.variables = variables;
  point.term = target;
  point.cursor.end = static_cast<std::uint32_t>(answers.size());
  return next_offer(point);
}

bool Engine::next_offer(ChoicePoint& point) {
  const std::uint32_t at = point.first_saved + 2 * point.cursor.take();
  const Term target = point.term;
  const Term value = point.variables == Variables::own ? bindings.import(saved_[at]) : saved_[at];
  const std::uint32_t code = raw(saved_[at + 1]);
  if (point.cursor.done()) pop();
  return bindings.unify(target, value) && assume({NodeId{code / 2}, code % 2 == 0});
}

bool Engine::offer_range(Term unbound, std::int64_t first, std::int64_t last) {
  if (first > last) return false;
  ChoicePoint& point = push(ChoicePoint::Type::range);
  point.term = unbound;
  point.next = first;
  point.last = last;
  return false;
}

}  // namespace propter::problog
