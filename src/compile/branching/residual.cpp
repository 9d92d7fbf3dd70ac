#include "compile/branching/residual.hpp"

#include <algorithm>

namespace propter::compile {

Residual::Residual(const Network& network, const Assignment& assignment)
    : network_(network),
      assignment_(assignment),
      variables_(network.variables.size()),
      causes_(network.causes.size()),
      read_atoms_(network.allowed.items().size(), 0) {}

void Residual::split(std::span<const Item> whole) {
  ++epoch_;
  find_roots(whole);
  while (!pending_.empty()) {
    const CauseId cause = pending_.back();
    pending_.pop_back();
    visit(cause, false);
  }
  number_parts(whole);
  list_items(whole);
}

void Residual::find_roots(std::span<const Item> whole) {
  constexpr float query_score = 0.25F;
  true_queries.clear();
  for (const Item item : whole) {
    if (item.kind() == Item::cause) {
      if (const CauseId cause{item.index()}; assignment_.alive(cause) && assignment_.denied(cause)) visit(cause, true);
    } else if (item.kind() == Item::query) {
      const Test& query = network_.queries[item.index()];
      if (assignment_.open(query))
        read(query, query_score);
      else if (assignment_.passes(query))
        true_queries.push_back(item.index());
    } else if (const VariableId variable{item.index()}; item.kind() == Item::variable && assignment_.owed(variable)) {
      for (std::uint32_t value = 1; value < network_.size(variable); ++value)
        if (assignment_.allows(variable, value))
          for (const CauseId cause : assignment_.writers(variable, value))
            if (assignment_.alive(cause)) visit(cause, true);
    }
  }
}

void Residual::touch(VariableId variable) {
  if (variables_[variable].epoch != epoch_) variables_[variable] = {epoch_, variable, none<std::uint32_t>, 0, 0};
}

void Residual::read(const Test& test, float score) {
  touch(test.variable);
  VariableMark& mark = variables_[test.variable];
  if (mark.score == 0) mark.value = test.value;
  mark.score += score;
  if (network_.variables[test.variable].is_choice()) return;
  if (std::exchange(read_atoms_[assignment_.atom(test.variable, test.value)], epoch_) == epoch_) return;
  if (test.value != 0) return expand(test.variable, test.value);
  for (std::uint32_t value = 1; value < network_.size(test.variable); ++value)
    if (assignment_.allows(test.variable, value)) expand(test.variable, value);
}

void Residual::expand(VariableId variable, std::uint32_t value) {
  for (const CauseId cause : assignment_.writers(variable, value))
    if (assignment_.alive(cause)) pending_.push_back(cause);
}

/// Branching favours the variables of short causes that must, or must not, fire.
void Residual::visit(CauseId cause, bool pressing) {
  if (std::exchange(causes_[cause].epoch, epoch_) == epoch_) return;
  const auto tests = network_.tests[cause];
  const auto open = std::ranges::count_if(tests, [&](const Test& test) { return assignment_.open(test); });
  const float score = !pressing ? 1e-4F : open <= 2 ? 2.0F : 1.0F;
  VariableId anchor = network_.causes[cause].head;
  if (anchor != none<VariableId>) touch(anchor);
  for (const Test& test : tests) {
    if (!assignment_.open(test)) continue;
    read(test, score);
    if (anchor == none<VariableId>)
      anchor = test.variable;
    else
      variables_[representative(test.variable)].parent = representative(anchor);
  }
  causes_[cause].variable = anchor;
}

VariableId Residual::representative(VariableId variable) {
  while (variables_[variable].parent != variable)
    variable = variables_[variable].parent = variables_[variables_[variable].parent].parent;
  return variable;
}

void Residual::number_parts(std::span<const Item> whole) {
  decisions.clear();
  best_scores_.clear();
  finished_choices.clear();
  for (const Item item : whole) {
    if (item.kind() != Item::variable) continue;
    const VariableId variable{item.index()};
    VariableMark& mark = variables_[variable];
    if (mark.epoch != epoch_) {
      if (network_.variables[variable].is_choice() && assignment_.narrowed(variable))
        finished_choices.push_back(variable);
      continue;
    }
    std::uint32_t& part = variables_[representative(variable)].part;
    if (part == none<std::uint32_t>) {
      part = static_cast<std::uint32_t>(decisions.size());
      decisions.emplace_back();
      best_scores_.push_back(0);
    }
    mark.part = part;
    if (mark.score <= best_scores_[part]) continue;
    best_scores_[part] = mark.score;
    decisions[part] = {variable, mark.value};
  }
}

void Residual::list_items(std::span<const Item> whole) {
  items_.clear();
  for (const Item item : whole) {
    if (item.kind() == Item::cause) {
      if (const CauseId cause{item.index()}; causes_[cause].epoch == epoch_)
        items_.emplace_back(variables_[causes_[cause].variable].part,
                            Item(Item::cause, raw(cause), assignment_.denied(cause)));
    } else if (item.kind() == Item::query) {
      if (const Test& query = network_.queries[item.index()]; assignment_.open(query))
        items_.emplace_back(variables_[query.variable].part, item);
    } else if (const VariableId variable{item.index()};
               item.kind() == Item::variable && variables_[variable].epoch == epoch_) {
      const std::uint32_t part = variables_[variable].part;
      const bool choice = network_.variables[variable].is_choice();
      items_.emplace_back(part, Item(Item::variable, raw(variable), assignment_.owed(variable)));
      for (std::uint32_t value = 0; value < network_.size(variable); ++value)
        if (choice ? !assignment_.allows(variable, value) : read_atoms_[assignment_.atom(variable, value)] == epoch_)
          items_.emplace_back(part, Item(Item::value, value));
    }
  }
  parts.regroup(decisions.size(), [&](auto emit) {
    for (const auto& [part, item] : items_) emit(part, item);
  });
}

}  // namespace propter::compile
