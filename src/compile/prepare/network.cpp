#include "compile/prepare/network.hpp"

#include <algorithm>

#include "compile/prepare/evidence.hpp"
#include "compile/prepare/exclusion.hpp"
#include "compile/prepare/levels.hpp"

namespace propter::compile {
namespace {

using ground::AtomId;
using ground::Literal;
using ground::RuleId;

class NetworkBuilder {
 public:
  NetworkBuilder(const Problem& problem, Budget& budget)
      : problem_(problem),
        program_(problem.program),
        budget_(budget),
        rules_(ground::rules_by_head(program_)),
        test_of_(program_.atoms.size(), Test().negated()) {}

  Network run() {
    for (const ground::ChoiceId choice : program_.choices.ids()) {
      const std::uint32_t size = program_.outcome_count(choice);
      const VariableId variable =
          network_.add_variable({choice, program_.atoms[program_.outcome(choice, 0)].label}, size);
      for (std::uint32_t index = 0; index < size; ++index)
        test_of_[program_.outcome(choice, index)] = {variable, index};
    }
    add_levels();
    for (const auto constraint : program_.constraints.ids())
      if (translate(program_.constraints[constraint], true)) network_.add_cause({}, body_);
    for (const Literal query : problem_.queries) network_.queries.push_back(test(query));
    return std::move(network_);
  }

 private:
  void add_levels() {
    const Levels levels = find_levels(program_, rules_);
    std::vector<AtomId> plain;
    std::vector<AtomId> recursive;
    for (const std::uint32_t level : levels.atoms.ids()) {
      budget_.poll();
      plain.clear();
      recursive.clear();
      for (const AtomId atom : levels.atoms[level]) (levels.recursive[atom] ? recursive : plain).push_back(atom);
      add_recursive(recursive);
      add_grouped(plain, levels);
    }
  }

  void add_recursive(std::span<const AtomId> atoms) {
    for (const AtomId atom : atoms)
      test_of_[atom] = {network_.add_variable({.label = program_.atoms[atom].label}, 2), 1};
    for (const AtomId atom : atoms)
      for (const RuleId rule : rules_[atom])
        if (translate(program_.bodies[rule], false)) network_.add_cause({test_of_[atom].variable, 1}, body_);
  }

  void add_grouped(std::span<const AtomId> atoms, const Levels& levels) {
    const std::size_t first_cause = network_.causes.size();
    definitions_.clear();
    for (const AtomId atom : atoms) {
      const std::size_t begin = network_.causes.size();
      for (const RuleId rule : rules_[atom])
        if (translate(program_.bodies[rule], false)) network_.add_cause({}, body_);
      definitions_.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(network_.causes.size()),
                              levels.picking[atom]});
    }
    if (first_cause == network_.causes.size()) return;
    const auto& groups = exclusion_.groups(definitions_);
    for (const std::uint32_t group : groups.ids()) {
      const auto members = groups[group];
      const VariableId variable =
          network_.add_variable({.label = program_.atoms[atoms[members[0]]].label}, members.size() + 1);
      std::uint32_t value = 0;
      for (const std::uint32_t member : members) {
        test_of_[atoms[member]] = {variable, ++value};
        for (const CauseId cause : definitions_[member].causes()) network_.causes[cause] = {variable, value};
      }
    }
  }

  [[nodiscard]] Test test(Literal literal) const {
    const Test positive = test_of_[literal.atom()];
    if (literal.positive()) return positive;
    if (positive.variable == none<VariableId> || network_.size(positive.variable) > 2) return positive.negated();
    return {positive.variable, 1 - positive.value};
  }

  /// Fills `body_`, unless the literals contradict each other.
  bool translate(std::span<const Literal> literals, bool negate) {
    body_.clear();
    for (const Literal literal : literals) {
      const Test next = test(negate ? ~literal : literal);
      if (next.variable != none<VariableId>)
        body_.push_back(next);
      else if (!next.equal)
        return false;
    }
    std::ranges::sort(body_);
    body_.erase(std::unique(body_.begin(), body_.end()), body_.end());
    // A test for one value decides the other tests of its variable.
    auto kept = body_.begin();
    for (auto run = body_.begin(); run != body_.end();) {
      const auto end = std::find_if(run, body_.end(), [&](const Test& t) { return t.variable != run->variable; });
      if (const auto exact = std::find_if(run, end, [](const Test& t) { return t.equal; }); exact == end) {
        for (; run != end; ++run) *kept++ = *run;
      } else {
        if (!std::all_of(run, end, [&](const Test& t) { return t.passes(exact->value); })) return false;
        *kept++ = *exact;
      }
      run = end;
    }
    body_.erase(kept, body_.end());
    return true;
  }

  const Problem& problem_;
  const ground::Program& program_;
  Budget& budget_;
  FlatLists<AtomId, RuleId> rules_;
  IdVector<AtomId, Test> test_of_;
  Network network_;
  Exclusion exclusion_{network_};
  std::vector<Definition> definitions_;
  std::vector<Test> body_;
};

/// Only Boolean variables lie on cycles, since grouping closes none.
void mark_cycles(Network& network) {
  const auto graph = FlatLists<VariableId, VariableId>::grouped(network.variables.size(), [&](auto emit) {
    for (const CauseId cause : network.causes.ids())
      if (const VariableId head = network.causes[cause].head; head != none<VariableId>)
        for (const Test& test : network.tests[cause])
          if (test.passes(1) && !network.variables[test.variable].is_choice()) emit(head, test.variable);
  });
  const auto components = find_components(graph);
  for (const VariableId variable : graph.ids()) {
    const ComponentId component = components.of[variable];
    network.variables[variable].cycle = components.members[component].size() > 1 ? component : none<ComponentId>;
  }
}

}  // namespace

Network build_network(const Problem& problem, Budget& budget) {
  Network network = NetworkBuilder(problem, budget).run();
  mark_cycles(network);
  const bool had_cycles = std::ranges::any_of(network.variables, &Variable::cyclic);
  propagate_evidence(network, budget);
  if (had_cycles) mark_cycles(network);
  return network;
}

}  // namespace propter::compile
