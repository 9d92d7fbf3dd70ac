// What happens when a clause has succeeded: its choice, its answer and its ground rule are recorded.
#include <algorithm>

#include "base/format.hpp"
#include "problog/engine/engine.hpp"
#include "term/writer.hpp"

namespace propter::problog {

void Engine::count_step() {
  if (++steps_ == max_steps) name_what_grows("EndlessGrounding", "the grounding does not seem to end");
}

Term Engine::values_of_call(std::uint32_t first, std::uint32_t count) {
  if (count == 0) return nil;
  scratch_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    const Term value = bindings.look(variable(first + i));
    scratch_.push_back(is_ground(value) ? value : bindings.resolve(value));
  }
  const Term values = count == 1 ? scratch_.front() : store.compound("$"_atom, scratch_);
  return is_ground(values) ? values : bindings.canonical(values);
}

Literal Engine::outcome(ClauseId clause, Term key, std::uint32_t heads, std::uint32_t head) {
  const auto [entry, is_new] =
      choice_ids_.try_emplace(pair_key(raw(clause), raw(key)), static_cast<ChoiceId>(derivations.choices.size()));
  const ChoiceId id = entry->second;
  if (is_new) {
    derivations.choices.add({clause, key, static_cast<NodeId>(derivations.nodes.size())});
    for (std::uint32_t i = 0; i < heads && world == nullptr; ++i) derivations.add_node(Node::Type::outcome, raw(id));
  }
  if (world != nullptr) return world->picks(id, head) ? always : never;
  return NodeId{raw(derivations.choices[id].first_outcome) + head};
}

bool Engine::add_outcome(const Frame& frame) {
  if (frame.clause == none<ClauseId>) return true;
  const Clause& clause = database_->clauses[frame.clause];
  if (clause.annotation == Annotation::plain) return true;
  Term key = bindings.resolve(clause.key);
  if (!is_ground(key)) {
    if (!std::ranges::all_of(store.arguments(key).first(clause.required), is_ground)) unbound_choice(clause, key);
    key = bindings.canonical(key);
  }
  return assume(outcome(frame.clause, key, clause.head_count, frame.head));
}

/// A new answer has the literal `never`.
Answer& Engine::find_answer(TableId id, Term values) {
  constexpr std::size_t worth_hashing = 16;
  auto& answers = table_at(id).answers;
  const std::uint32_t position = table(id).position;
  Unfinished& state = unfinished_[position];
  if (answers.size() < worth_hashing) {
    for (Answer& answer : answers)
      if (answer.values == values) return answer;
  } else {
    if (state.answer_numbers.empty())
      for (std::uint32_t i = 0; i < answers.size(); ++i) state.answer_numbers.emplace(answers[i].values, i);
    const auto [entry, is_new] = state.answer_numbers.try_emplace(values, static_cast<std::uint32_t>(answers.size()));
    if (!is_new) return answers[entry->second];
  }
  count_step();
  if (!state.consumers.empty() && std::exchange(state.next_consumer, 0) == no_position) woken_.push_back(position);
  return answers.emplace_back(Answer{values, never});
}

void Engine::add_answer() {
  const Frame frame = frames_.back();
  if (!add_outcome(frame)) return;
  Table& owner = table_at(frame.table);
  const Term values = values_of_call(frame.call_variables, owner.variables);
  const auto body = std::span(literals_).subspan(frame.first_literal);
  if (!is_ground(values)) owner.mode_dependent = true;
  const Term atom = owner.guarded ? instance(store, owner, values) : nil;
  const bool forcible = owner.guarded && is_forcible(owner, atom);
  if (forcible && world != nullptr) return;
  if (owner.mode == Mode::proofs) {
    count_step();
    owner.answers.push_back({values, derivations.all_of(body)});
    return;
  }
  Answer& answer = find_answer(frame.table, values);
  if (answer.literal == always) return;
  if (body.empty() && !forcible &&
      !(keep_all && is_ground(values) && owner.predicate != none<PredicateId> &&
        database_->is_visible(owner.predicate))) {
    if (answer.literal != never) derivations.nodes[answer.literal.atom()].same_as = always;
    answer.literal = always;
    return;
  }
  if (answer.literal == never)
    answer.literal = forcible ? forcible_node(owner.predicate, atom)
                              : derivations.add_node(Node::Type::answer, raw(frame.table), values);
  derivations.add_rule(answer.literal.atom(), body, frame.clause);
}

bool Engine::is_forcible(const Table& owner, Term atom) {
  const Guard& guard = guards.at(owner.predicate);
  const auto covers = [&](Term forced) { return matches(forced, atom); };
  if (is_ground(atom)) return guard.atoms.contains(atom) || std::ranges::any_of(guard.patterns, covers);
  if (std::ranges::none_of(guard.atoms, covers) && std::ranges::none_of(guard.patterns, covers)) return false;
  throw Diagnostic("NonGroundQuery",
                   formatted("this clause makes all of {} true at once, so one of those atoms cannot be forced",
                             to_text(store, database_->operators, atom, {.brief = true})),
                   {}, "bind the variables of its head in its body");
}

NodeId Engine::forcible_node(PredicateId predicate, Term atom) {
  Guard& guard = guards.at(predicate);
  const auto [entry, is_new] = guard.nodes.try_emplace(atom);
  if (is_new) {
    entry->second = derivations.add_node(Node::Type::forcible, raw(predicate), atom);
    guard.reached.push_back(atom);
  }
  return entry->second;
}

void Engine::add_asserted(TableId id) {
  const Table& owner = table(id);
  Guard& guard = guards.at(owner.predicate);
  guard.called = true;
  const auto add = [&](Term atom, Term values) {
    const Literal literal = world != nullptr ? always : forcible_node(owner.predicate, atom);
    find_answer(id, values).literal = literal;
  };
  if (owner.variables == 0) {
    if (guard.asserted.contains(owner.goal)) add(owner.goal, nil);
    return;
  }
  for (const Term atom : guard.asserted_in_order) {
    const Bindings::Mark before = bindings.mark();
    bindings.open_frame(owner.variables);
    if (bindings.unify(owner.goal, atom)) add(atom, values_of_call(0, owner.variables));
    bindings.undo(before);
  }
}

// An atom that may be forced keeps its proofs while it holds, and has one more if it holds without any.
void Engine::route_proofs_through_atoms(TableId id) {
  Table& proofs = table_at(id);
  const Table& atoms = table(table_ids_.at(table_key(proofs.goal, proofs.predicate, Mode::answers, proofs.scope)));
  boost::unordered_flat_map<Term, std::vector<std::size_t>> proofs_of;
  for (std::size_t i = 0; i < proofs.answers.size(); ++i) proofs_of[proofs.answers[i].values].push_back(i);
  for (const Answer& atom : atoms.answers) {
    const std::vector<std::size_t>& own = proofs_of[atom.values];
    const bool certain = std::ranges::any_of(own, [&](std::size_t i) { return proofs.answers[i].literal == always; });
    const bool forcible = proofs.guarded && is_forcible(proofs, instance(store, proofs, atom.values));
    if (!forcible && (!keep_all || certain || own.empty() || !database_->is_visible(proofs.predicate))) continue;
    if (own.size() == 1) {
      proofs.answers[own.front()].literal = atom.literal;
      continue;
    }
    std::vector<Literal> unproved{atom.literal};
    for (const std::size_t i : own) {
      unproved.push_back(~proofs.answers[i].literal);
      proofs.answers[i].literal = derivations.both(proofs.answers[i].literal, atom.literal);
    }
    if (!certain) proofs.answers.push_back({atom.values, derivations.all_of(unproved)});
  }
}

void Engine::depends_on_mode(Term term) {
  const auto has_value = [&](Term part) { return is_ground(bindings.look(part)); };
  if (frames_.empty() || has_value(term)) return;
  if (!is_variable(term) && std::ranges::all_of(store.arguments(term), has_value)) return;
  const Frame& frame = frames_.back();
  Table& owner = table_at(frame.table);
  if (owner.variables == 0 || owner.mode_dependent) return;
  std::vector<Term> of_call;
  for (std::uint32_t i = 0; i < owner.variables; ++i)
    for_each_variable(store, bindings.resolve(variable(frame.call_variables + i)),
                      [&](Term each) { of_call.push_back(each); });
  if (of_call.empty()) return;
  std::ranges::sort(of_call);
  for_each_variable(store, bindings.resolve(term), [&](Term each) {
    if (std::ranges::binary_search(of_call, each)) owner.mode_dependent = true;
  });
}

}  // namespace propter::problog
