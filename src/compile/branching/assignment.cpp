#include "compile/branching/assignment.hpp"

#include <algorithm>

namespace propter::compile {

Assignment::Assignment(const Network& network)
    : network_(network),
      allowed_(network.allowed.items().begin(), network.allowed.items().end()),
      fired_(network.variables.size(), 0),
      queued_(network.variables.size(), 0),
      dead_(network.causes.size(), 0),
      active_(network.causes.size(), 0) {
  readers_.regroup(network.variables.size(), [&](auto emit) {
    for (const CauseId cause : network.causes.ids())
      for (const Test& test : network.tests[cause]) emit(test.variable, cause);
  });
  writers_.regroup(allowed_.size(), [&](auto emit) {
    for (const CauseId id : network.causes.ids())
      if (const Cause& cause = network.causes[id]; cause.head != none<VariableId>)
        emit(atom(cause.head, cause.value), id);
  });
  for (const std::uint32_t id : writers_.ids()) support_.push_back(static_cast<std::uint32_t>(writers_[id].size()));
  for (const VariableId variable : network.variables.ids())
    values_.add(static_cast<std::uint32_t>(std::ranges::count(network.allowed[variable], 1)));
}

void Assignment::enqueue(VariableId variable) {
  if (std::exchange(queued_[variable], 1) == 0) queue_.push_back(variable);
}

void Assignment::exclude(VariableId variable, std::uint32_t value) {
  if (std::exchange(allowed_[atom(variable, value)], 0) == 0) return;
  trail_.push_back({Change::excluded, raw(variable), value});
  conflict_ |= --values_[variable] == 0;
  enqueue(variable);
}

void Assignment::require(const Test& test) {
  if (!test.equal) return exclude(test.variable, test.value);
  for (std::uint32_t value = 0; value < network_.size(test.variable); ++value)
    if (value != test.value) exclude(test.variable, value);
}

void Assignment::kill(CauseId id) {
  dead_[id] = 1;
  trail_.push_back({Change::died, raw(id), 0});
  const Cause& cause = network_.causes[id];
  if (cause.head == none<VariableId>) return;
  const std::uint32_t left = --support_[atom(cause.head, cause.value)];
  if (left == 0) exclude(cause.head, cause.value);
  if (left == 1) examine_debt(cause.head);
}

void Assignment::examine(CauseId id) {
  if (active_[id] != epoch_ || dead_[id] != 0) return;
  const Test* last_open = nullptr;
  std::size_t open_tests = 0;
  for (const Test& test : network_.tests[id]) {
    if (open(test)) {
      last_open = &test;
      ++open_tests;
    } else if (!passes(test)) {
      return kill(id);
    }
  }
  const Cause& cause = network_.causes[id];
  if (open_tests == 1 && denied(id)) require(last_open->negated());
  if (open_tests > 0) return;
  if (cause.head == none<VariableId>) {
    conflict_ = true;
    return;
  }
  if (std::exchange(fired_[cause.head], 1) == 0) trail_.push_back({Change::fired, raw(cause.head), 0});
  require({cause.head, cause.value});
}

/// If only one cause can give an owed variable its value, that cause must fire.
void Assignment::examine_debt(VariableId variable) {
  if (values_[variable] != 1 || !owed(variable)) return;
  std::uint32_t value = 1;
  while (!allows(variable, value)) ++value;
  if (support_[atom(variable, value)] != 1) return;
  for (const CauseId cause : writers(variable, value))
    if (alive(cause))
      for (const Test& test : network_.tests[cause]) require(test);
}

bool Assignment::assume(const Test& test) {
  require(test);
  while (!queue_.empty()) {
    const VariableId variable = queue_.back();
    queue_.pop_back();
    queued_[variable] = 0;
    if (conflict_) continue;
    for (const CauseId cause : readers_[variable]) examine(cause);
    if (network_.variables[variable].is_choice()) continue;
    examine_debt(variable);
    if (!allows(variable, 0)) continue;
    for (std::uint32_t value = 1; value < network_.size(variable); ++value)
      if (!allows(variable, value))
        for (const CauseId cause : writers(variable, value)) examine(cause);
  }
  return !std::exchange(conflict_, false);
}

void Assignment::undo(std::size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    const Entry& entry = trail_.back();
    if (entry.change == Change::excluded) {
      allowed_[atom(VariableId{entry.subject}, entry.value)] = 1;
      ++values_[VariableId{entry.subject}];
    } else if (entry.change == Change::fired) {
      fired_[VariableId{entry.subject}] = 0;
    } else {
      dead_[CauseId{entry.subject}] = 0;
      const Cause& cause = network_.causes[CauseId{entry.subject}];
      if (cause.head != none<VariableId>) ++support_[atom(cause.head, cause.value)];
    }
  }
}

}  // namespace propter::compile
