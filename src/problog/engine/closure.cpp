#include "problog/engine/closure.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "problog/engine/engine.hpp"

namespace propter::problog {
namespace {

constexpr std::size_t max_closure_components = 40'000;  // 100 MB

/// The goal as a step from one variable to the other.
std::optional<EdgeSource> as_edge(const Store& store, const Database& database, const Goal& goal, Term from, Term to) {
  const auto ends = store.arguments(goal.term);
  if (!(ends[0] == from && ends[1] == to) && !(ends[0] == to && ends[1] == from)) return std::nullopt;
  return EdgeSource{database.resolve(PredicateId{goal.operand}), ends[0] != from};
}

/// The one or two steps by which a clause gets from its head's first argument to its second, if that is all it does.
std::vector<EdgeSource> path_of(const Store& store, const Database& database, const Entry& entry) {
  const Clause& clause = database.clauses[entry.clause];
  const Term from = variable(0);
  const Term to = variable(1);
  const Term middle = variable(2);
  if (clause.annotation != Annotation::plain || database.is_erased(entry.clause) ||
      store.argument(entry.head, 0) != from || store.argument(entry.head, 1) != to)
    return {};
  const Goal* goals = &database.code[clause.code];
  std::size_t count = 0;
  for (; goals[count].step != Goal::Step::end; ++count)
    if (goals[count].step != Goal::Step::call || store.arity(goals[count].term) != 2) return {};
  if (count == 1)
    if (const auto edge = as_edge(store, database, goals[0], from, to)) return {*edge};
  for (std::size_t first = 0; count == 2 && first < 2; ++first) {
    const auto one = as_edge(store, database, goals[first], from, middle);
    const auto other = as_edge(store, database, goals[1 - first], middle, to);
    if (one && other) return {*one, *other};
  }
  return {};
}

}  // namespace

std::vector<EdgeSource> closure_edges(const Store& store, const Database& database, PredicateId id) {
  const EdgeSource itself{id};
  std::set<EdgeSource> single, before, after;
  for (const Entry& entry : database.predicates[id].entries) {
    const std::vector<EdgeSource> path = path_of(store, database, entry);
    if (path.size() == 1)
      single.insert(path[0]);
    else if (path.size() == 2 && path[0] == itself)
      after.insert(path[1]);
    else if (path.size() == 2 && path[1] == itself)
      before.insert(path[0]);
    else
      return {};
  }
  const bool doubles = after.erase(itself) != 0;
  const bool only_those = std::ranges::includes(single, before) && std::ranges::includes(single, after);
  if (!only_those || !(doubles || before == single || after == single)) return {};
  return {single.begin(), single.end()};
}

std::unique_ptr<Closure> Closure::of(const Store& store, const Database& database, std::span<const EdgeSource> sources,
                                     Budget& budget) {
  auto closure = std::make_unique<Closure>();
  const auto number = [&](Term term) {
    const auto [entry, is_new] =
        closure->numbers_.try_emplace(term, static_cast<std::uint32_t>(closure->terms_.size()));
    if (is_new) closure->terms_.push_back(term);
    return entry->second;
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (const auto [predicate, reversed] : sources)
    for (const Entry& entry : database.predicates[predicate].entries) {
      budget.poll();
      if (database.is_erased(entry.clause)) continue;
      const std::uint32_t from = number(store.argument(entry.head, reversed ? 1 : 0));
      pairs.emplace_back(from, number(store.argument(entry.head, reversed ? 0 : 1)));
    }
  const auto edges = FlatLists<std::uint32_t, std::uint32_t>::grouped(closure->terms_.size(), [&](auto emit) {
    for (const auto& [from, to] : pairs) emit(from, to);
  });
  closure->components_ = find_components(edges);
  if (closure->components_.members.size() > max_closure_components) return nullptr;
  closure->fill_rows(edges, budget);
  return closure;
}

void Closure::fill_rows(const FlatLists<std::uint32_t, std::uint32_t>& edges, Budget& budget) {
  std::vector<std::uint64_t> row;
  for (const ComponentId component : components_.members.ids()) {
    budget.poll();
    row.assign(raw(component) / 64 + 1, 0);
    for (const std::uint32_t member : components_.members[component])
      for (const std::uint32_t target : edges[member]) {
        const ComponentId next = components_.of[target];
        const std::uint64_t bit = std::uint64_t{1} << (raw(next) % 64);
        if (next != component && (row[raw(next) / 64] & bit) == 0)
          std::ranges::transform(rows_[next], row, row.begin(), std::bit_or{});
        row[raw(next) / 64] |= bit;
      }
    rows_.add(row);
  }
}

bool Closure::holds(Term from, Term to) const {
  const auto one = numbers_.find(from);
  const auto other = numbers_.find(to);
  return one != numbers_.end() && other != numbers_.end() &&
         leads(components_.of[one->second], components_.of[other->second]);
}

void Closure::neighbours(Term term, bool forward, std::vector<Term>& found) const {
  const auto known = numbers_.find(term);
  if (known == numbers_.end()) return;
  const ComponentId own = components_.of[known->second];
  const auto add = [&](std::size_t component) {
    for (const std::uint32_t member : components_.members[static_cast<ComponentId>(component)])
      found.push_back(terms_[member]);
  };
  for (std::size_t word = 0; forward && word < rows_[own].size(); ++word)
    for (std::uint64_t bits = rows_[own][word]; bits != 0; bits &= bits - 1) add(word * 64 + std::countr_zero(bits));
  for (std::size_t other = raw(own); !forward && other < rows_.size(); ++other)
    if (leads(static_cast<ComponentId>(other), own)) add(other);
}

// The matrix is built only once tabling has done about as much work as it costs, so a small question never pays.
const Closure* Engine::closure_of(PredicateId id) {
  if (keep_all || epoch_ != 0 || current_mode() != Mode::answers || current_scope() != nil) return nullptr;
  const auto [entry, is_new] = closures_.try_emplace(id);
  ClosurePlan& plan = entry->second;
  if (is_new && !guards.contains(id)) {
    plan.edges = closure_edges(store, *database_, id);
    std::size_t count = 0;
    for (const EdgeSource& source : plan.edges) count += database_->predicates[source.predicate].entries.size();
    plan.worthwhile_after = steps_ + count + std::min(count, 2 * max_closure_components) * count / 2048;
    if (!std::ranges::all_of(plan.edges,
                             [&](const EdgeSource& source) { return is_certain_relation(source.predicate); }))
      plan.edges.clear();
  }
  if (!plan.edges.empty() && steps_ >= plan.worthwhile_after)
    plan.closure = Closure::of(store, *database_, std::exchange(plan.edges, {}), budget);
  return plan.closure.get();
}

/// Fills `scratch_` with the values that the next goal, if it is a lookup in facts, allows the variable.
bool Engine::values_allowed_next(Term unbound, std::size_t at_most) {
  const Goal& next = goal_at(step_ + 1);
  if (next.step != Goal::Step::call || next.operand == raw(none<PredicateId>)) return false;
  const PredicateId id = database_->resolve(PredicateId{next.operand});
  const auto arguments = store.arguments(next.term);
  const auto place = std::ranges::find(arguments, unbound, [&](Term each) { return bindings.look(each); });
  if (!is_certain_relation(id) || place == arguments.end()) return false;
  const Predicate& facts = database_->predicates[id];
  scratch_.clear();
  for (EntryCursor cursor = candidates(facts, next.term); !cursor.done();) {
    if (scratch_.size() == at_most) return false;
    scratch_.push_back(store.argument(facts.entries[cursor.take()].head, place - arguments.begin()));
  }
  std::ranges::sort(scratch_);
  scratch_.erase(std::unique(scratch_.begin(), scratch_.end()), scratch_.end());
  return true;
}

std::optional<bool> Engine::call_closure(Term goal, PredicateId id) {
  const Closure* closure = store.arity(goal) == 2 ? closure_of(id) : nullptr;
  if (closure == nullptr) return std::nullopt;
  const Term from = bindings.resolve(store.argument(goal, 0));
  const Term to = bindings.resolve(store.argument(goal, 1));
  if (is_ground(from) && is_ground(to)) return closure->holds(from, to);
  if (!is_ground(from) && !is_ground(to)) return std::nullopt;
  const bool forward = is_ground(from);
  const Term open = forward ? to : from;
  if (is_variable(open) && values_allowed_next(open, 1 + closure->node_count() / 64)) {
    std::erase_if(scratch_,
                  [&](Term value) { return forward ? !closure->holds(from, value) : !closure->holds(value, to); });
  } else {
    scratch_.clear();
    closure->neighbours(forward ? from : to, forward, scratch_);
  }
  std::vector<Answer> answers(scratch_.size());
  std::ranges::transform(scratch_, answers.begin(), [](Term value) { return Answer{value}; });
  return offer(open, answers, Variables::of_frame);
}

}  // namespace propter::problog
