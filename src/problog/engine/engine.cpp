#include "problog/engine/engine.hpp"

#include <algorithm>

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
