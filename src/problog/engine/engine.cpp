#include "problog/engine/engine.hpp"

#include "problog/program/body.hpp"

namespace propter::problog {

Engine::Engine(std::shared_ptr<Store> terms, std::shared_ptr<const Database> clauses, const Sources& texts,
               const Environment& outside, Budget& limits)
    : shared_store(std::move(terms)),
      store(*shared_store),
      sources(texts),
      environment(outside),
      budget(limits),
      bindings(store, budget),
      arithmetic(store, bindings, budget),
      database_(std::move(clauses)),
      original_database_(database_) {}

Database& Engine::writable_database() {
  if (loading != nullptr) return *loading;
  if (own_database_ == nullptr) {
    auto copy = std::make_shared<Database>(*database_);
    own_database_ = copy.get();
    database_ = std::move(copy);
  }
  return *own_database_;
}

TableId Engine::solve(Term goal, Span where, ModuleId module) {
  outer_module_ = module;
  outer_span_ = where;
  const Bindings::Mark outside = bindings.mark();
  try {
    bindings.open_frame(0);
    goal = bindings.import(goal);
    const PredicateId predicate = callee_of(goal, none<PredicateId>).predicate;
    TableId id = find_or_start(goal, predicate, Mode::answers);
    if (id == none<TableId>) {
      run();
      id = std::exchange(just_finished_, none<TableId>);
    }
    bindings.undo(outside);
    return id;
  } catch (Diagnostic& error) {
    explain(error);
    throw;
  } catch (const Error& error) {
    if (error.failure == Failure::limit) name_what_grows(error.kind, error.what());
    throw;
  }
}

void Engine::run() {
  while (!choice_points_.empty()) {
    budget.poll();
    if (retry())
      while (step()) {
      }
  }
}

const Goal& Engine::goal_at(std::uint32_t step) const {
  return step < own_code_start ? database_->code[step] : own_code_[step - own_code_start];
}

bool Engine::step() {
  const Goal goal = goal_at(step_);
  switch (goal.step) {
    case Goal::Step::call:
      if (!call(goal.term, PredicateId{goal.operand})) return false;
      break;
    case Goal::Step::negate:
      if (!negate(goal.term, PredicateId{goal.operand})) return false;
      break;
    case Goal::Step::either:
      push(ChoicePoint::Type::branch).step += goal.operand;
      break;
    case Goal::Step::jump:
      step_ += goal.operand - 1;
      break;
    case Goal::Step::end:
      add_answer();
      return false;
  }
  ++step_;
  return true;
}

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

bool Engine::is_certain_relation(PredicateId id) const {
  const Predicate& predicate = database_->predicates[id];
  return predicate.only_facts && predicate.defined && !keep_all && (guards.empty() || !guards.contains(id));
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

bool Engine::negate(Term goal, PredicateId known) {
  const Callee callee = callee_of(goal, known);
  if (callee.builtin != nullptr && callee.builtin->has(Builtin::single)) {
    depends_on_mode(goal);
    const Bindings::Mark before = bindings.mark();
    const bool holds = run_builtin(*callee.builtin, goal);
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

bool Engine::assume(Literal literal) {
  if (literal == always || literal == never) return literal == always;
  if (contradicts_derivation(literal)) return false;
  literals_.push_back(literal);
  return true;
}

// As in ProbLog, `a, \+a` is no proof. It is kept if `a` could be undefined, which would leave the head so.
bool Engine::contradicts_derivation(Literal literal) const {
  constexpr std::size_t looked_at = 16;
  const auto own = std::span(literals_).subspan(frames_.back().first_literal);
  if (negation_in_cycle_ || std::ranges::count(own.last(std::min(own.size(), looked_at)), ~literal) == 0) return false;
  const Node& node = derivations.nodes[literal.atom()];
  return node.type != Node::Type::answer || table(TableId{node.owner}).complete();
}

EntryCursor Engine::candidates(const Predicate& predicate, Term goal) {
  constexpr std::uint32_t worth_an_index = 4;
  const auto count = static_cast<std::uint32_t>(predicate.entries.size());
  if (count <= worth_an_index) return {.end = count};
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
  if (bound == 0) return {.end = count};
  const ClauseIndex& index = predicate.indexes.on(bound, store, predicate.entries);
  return {&index, index.first(key), index.first_open(), count};
}

bool Engine::next_fact(ChoicePoint& point) {
  const std::vector<Entry>& entries = database_->predicates[PredicateId{point.owner}].entries;
  const auto arguments = store.arguments(point.term);
  for (; !point.cursor.done(); bindings.undo(point.mark)) {
    const Entry& entry = entries[point.cursor.take()];
    std::size_t unified = 0;
    while (unified < arguments.size() && bindings.unify(arguments[unified], store.argument(entry.head, unified)))
      ++unified;
    if (unified < arguments.size() || !is_usable(entry.clause, frames_.back().scope)) continue;
    if (point.cursor.done()) pop();
    return true;
  }
  pop();
  return false;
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
    compile_body(
        store, owner.goal, own_code_, [](Term) { return none<PredicateId>; }, budget);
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

bool Engine::matches(Term pattern, Term atom) {
  if (is_ground(pattern) && is_ground(atom)) return pattern == atom;
  const Bindings::Mark before = bindings.mark();
  bindings.open_frame(0);
  const Term imported = bindings.import(pattern);
  const bool result = bindings.unify(imported, bindings.import(atom));
  bindings.undo(before);
  return result;
}

}  // namespace propter::problog
