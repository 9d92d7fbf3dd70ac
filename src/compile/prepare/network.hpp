// A problem over many-valued variables: one per choice, and one per set of atoms that exclude each other.
#pragma once

#include <compare>
#include <span>
#include <vector>

#include "base/components.hpp"
#include "compile/prepare/problem.hpp"

namespace propter::compile {

enum class VariableId : std::uint32_t {};
enum class CauseId : std::uint32_t {};

/// Without a variable, a test is the constant `equal`.
struct Test {
  VariableId variable = none<VariableId>;
  std::uint32_t value = 0;
  bool equal = true;

  [[nodiscard]] Test negated() const { return {variable, value, !equal}; }
  [[nodiscard]] bool passes(std::uint32_t actual) const { return (actual == value) == equal; }
  auto operator<=>(const Test&) const = default;
};

/// A derived variable is 0 unless a cause gives it another value.
struct Variable {
  ground::ChoiceId choice = none<ground::ChoiceId>;
  ground::Label label = none<ground::Label>;
  ComponentId cycle = none<ComponentId>;  ///< the positive cycle that it lies on; such a variable is Boolean
  bool observed = false;                  ///< the conditions rule out some of its values

  [[nodiscard]] bool is_choice() const { return choice != none<ground::ChoiceId>; }
  [[nodiscard]] bool cyclic() const { return cycle != none<ComponentId>; }
};

/// When its tests pass, a cause gives `head` the value; without a head, it rules the world out.
struct Cause {
  VariableId head = none<VariableId>;
  std::uint32_t value = 0;
};

/// Its models are the stable ones, so the problem must be known to be two-valued in every world.
struct Network {
  IdVector<VariableId, Variable> variables;
  FlatLists<VariableId, std::uint8_t> allowed;  ///< per value
  IdVector<CauseId, Cause> causes;
  FlatLists<CauseId, Test> tests;  ///< sorted
  std::vector<Test> queries;

  VariableId add_variable(Variable variable, std::size_t values) {
    for (std::size_t value = 0; value < values; ++value) allowed.push(1);
    allowed.close();
    return variables.add(variable);
  }
  void add_cause(Cause cause, std::span<const Test> body) {
    causes.add(cause);
    tests.add(body);
  }
  [[nodiscard]] std::uint32_t size(VariableId variable) const {
    return static_cast<std::uint32_t>(allowed[variable].size());
  }
  /// Whether the test is a step round a positive cycle.
  [[nodiscard]] bool recursive(const Cause& cause, const Test& test) const {
    return cause.head != none<VariableId> && variables[cause.head].cyclic() &&
           variables[cause.head].cycle == variables[test.variable].cycle && test.passes(1);
  }
};

/// Groups the atoms that exclude each other, and then draws what follows from the conditions.
[[nodiscard]] Network build_network(const Problem& problem, Budget& budget);

}  // namespace propter::compile
