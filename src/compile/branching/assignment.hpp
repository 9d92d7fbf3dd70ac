// What is known of a network's variables on one path of a search.
#pragma once

#include <optional>
#include <vector>

#include "compile/prepare/network.hpp"

namespace propter::compile {

/// Narrows the variables' values by unit propagation, and takes that back. It looks only at the causes that
/// are active, so that the count of one component never rests on another.
class Assignment {
 public:
  explicit Assignment(const Network& network);

  [[nodiscard]] std::uint32_t atom(VariableId variable, std::uint32_t value) const {
    return network_.allowed.offset(variable) + value;
  }
  [[nodiscard]] bool allows(VariableId variable, std::uint32_t value) const {
    return allowed_[atom(variable, value)] != 0;
  }
  [[nodiscard]] bool narrowed(VariableId variable) const { return values_[variable] < network_.size(variable); }
  [[nodiscard]] bool open(const Test& test) const {
    return values_[test.variable] > 1 && allows(test.variable, test.value);
  }
  /// Of a test that is not open.
  [[nodiscard]] bool passes(const Test& test) const { return allows(test.variable, test.value) == test.equal; }
  [[nodiscard]] bool alive(CauseId cause) const { return dead_[cause] == 0; }
  /// The variable must get a value from some cause, and none is known to fire yet.
  [[nodiscard]] bool owed(VariableId variable) const {
    return !allows(variable, 0) && fired_[variable] == 0 && !network_.variables[variable].is_choice();
  }
  /// The cause must not fire, and that does not already follow from its head having another value.
  [[nodiscard]] bool denied(CauseId id) const {
    const Cause& cause = network_.causes[id];
    return cause.head == none<VariableId> || (allows(cause.head, 0) && !allows(cause.head, cause.value));
  }
  [[nodiscard]] std::span<const CauseId> writers(VariableId variable, std::uint32_t value) const {
    return writers_[atom(variable, value)];
  }

  void deactivate_all() { ++epoch_; }
  void activate(CauseId cause) { active_[cause] = epoch_; }

  /// False on a conflict, after which only `undo` may be called.
  [[nodiscard]] bool assume(const Test& test);
  [[nodiscard]] std::size_t mark() const { return trail_.size(); }
  void undo(std::size_t mark);

 private:
  enum class Change : std::uint8_t { excluded, died, fired };
  struct Entry {
    Change change;
    std::uint32_t subject;  // a variable or a cause
    std::uint32_t value;
  };

  void exclude(VariableId variable, std::uint32_t value);
  void require(const Test& test);
  void examine(CauseId id);
  void kill(CauseId id);
  void examine_debt(VariableId variable);
  void enqueue(VariableId variable);

  const Network& network_;
  FlatLists<VariableId, CauseId> readers_;
  FlatLists<std::uint32_t, CauseId> writers_;  // per atom
  std::vector<std::uint8_t> allowed_;
  std::vector<std::uint32_t> support_;  // per atom, its causes that are alive
  IdVector<VariableId, std::uint32_t> values_;
  IdVector<VariableId, std::uint8_t> fired_;
  IdVector<VariableId, std::uint8_t> queued_;
  IdVector<CauseId, std::uint8_t> dead_;
  IdVector<CauseId, std::uint64_t> active_;
  std::uint64_t epoch_ = 0;
  std::vector<Entry> trail_;
  std::vector<VariableId> queue_;
  bool conflict_ = false;
};

}  // namespace propter::compile
