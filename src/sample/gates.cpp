#include "sample/gates.hpp"

#include <algorithm>
#include <numeric>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "ground/dependencies.hpp"

namespace propter::sample {
namespace {

using ground::AtomId;
using ground::Literal;

/// Gives a gate to each atom, body and constraint when it is first met, and wires them up in that order.
class GateBuilder {
 public:
  explicit GateBuilder(Gates& gates)
      : result_(gates),
        program_(gates.program),
        rules_(ground::rules_by_head(program_)),
        gate_of_(program_.atoms.size(), none<GateId>),
        die_of_(program_.choices.size(), none<DieId>) {}

  Wire wire(Literal literal) {
    GateId& gate = gate_of_[literal.atom()];
    if (gate == none<GateId>) gate = add(gate_for(literal.atom()), {literal.atom(), {}});
    return {gate, literal.positive()};
  }
  Wire wire(GateKind kind, std::span<const Literal> literals) {
    return literals.size() == 1 ? wire(literals[0]) : Wire{add({kind}, {none<AtomId>, literals})};
  }

  void connect(Budget& budget) {
    for (; result_.inputs.size() < origins_.size(); result_.inputs.close()) {
      budget.poll();
      const auto [atom, literals] = origins_[result_.inputs.size()];
      for (const Literal literal : literals) result_.inputs.push(wire(literal));
      if (atom == none<AtomId>) continue;
      if (program_.atoms[atom].kind == ground::AtomKind::threshold) {
        for (const auto& addend : program_.addends[program_.threshold_of(atom)])
          result_.inputs.push(wire(addend.literal));
      } else if (rules_[atom].size() == 1) {
        for (const Literal literal : program_.bodies[rules_[atom][0]]) result_.inputs.push(wire(literal));
      } else {
        for (const auto rule : rules_[atom]) result_.inputs.push(wire(GateKind::all, program_.bodies[rule]));
      }
    }
  }

  void make_dice() {
    for (const ground::ChoiceId choice : result_.choices) {
      double others = 0;
      std::uint32_t faces = 0;
      for (std::uint32_t i = 0; i < program_.outcome_count(choice); ++i) {
        const GateId gate = gate_of_[program_.outcome(choice, i)];
        if (gate == none<GateId>) {
          others += program_.weights[choice][i];
          continue;
        }
        result_.gates[gate].face = faces++;
        result_.gates[gate].outcome = i;
        result_.faces.push(gate);
        result_.chances.push(program_.weights[choice][i]);
      }
      result_.chances.push(others);
      result_.faces.close();
      result_.chances.close();
    }
  }

 private:
  struct Origin {
    AtomId atom;
    std::span<const Literal> literals;
  };

  GateId add(Gate gate, Origin origin) {
    origins_.push_back(origin);
    return result_.gates.add(gate);
  }

  Gate gate_for(AtomId atom) {
    const ground::AtomKind kind = program_.atoms[atom].kind;
    if (kind == ground::AtomKind::derived) return {rules_[atom].size() == 1 ? GateKind::all : GateKind::any};
    if (kind == ground::AtomKind::threshold) return {GateKind::at_least, raw(program_.threshold_of(atom))};
    if (kind == ground::AtomKind::open)
      throw Diagnostic("GroundingError", formatted("{} has neither a value nor a probability", program_.name(atom)));
    const ground::ChoiceId choice = program_.choice_of(atom);
    const ground::Choice& about = program_.choices[choice];
    if (about.kind == ground::ChoiceKind::free || about.kind == ground::ChoiceKind::decision)
      throw Diagnostic("GroundingError", "this choice has no probabilities to sample from", about.span);
    if (die_of_[choice] == none<DieId>) die_of_[choice] = result_.choices.add(choice);
    return {GateKind::face, raw(die_of_[choice])};
  }

  Gates& result_;
  const ground::Program& program_;
  FlatLists<AtomId, ground::RuleId> rules_;
  IdVector<AtomId, GateId> gate_of_;
  IdVector<ground::ChoiceId, DieId> die_of_;
  std::vector<Origin> origins_;
};

void find_cycles(Gates& gates) {
  FlatLists<GateId, GateId> edges;
  for (const GateId gate : gates.gates.ids()) {
    for (const Wire input : gates.inputs[gate]) edges.push(input.gate);
    edges.close();
  }
  gates.components = find_components(edges);
  gates.cycles.assign(gates.components.members.size(), Cycle::none);
  gates.users_on_cycle = FlatLists<GateId, GateId>::grouped(gates.gates.size(), [&](auto emit) {
    for (const GateId gate : gates.gates.ids()) {
      const ComponentId component = gates.components.of[gate];
      for (const Wire input : gates.inputs[gate]) {
        if (gates.components.of[input.gate] != component) continue;
        gates.cycles[component] = std::max(gates.cycles[component], input.positive ? Cycle::positive : Cycle::negative);
        if (input.positive) emit(input.gate, gate);
      }
    }
  });
}

/// Pushes the conditions down through true conjunctions and false disjunctions.
void find_implied(Gates& gates) {
  gates.implied.resize(gates.gates.size());
  for (std::vector<Wire> pending = gates.conditions; !pending.empty();) {
    const auto [gate, value] = pending.back();
    pending.pop_back();
    if (gates.implied[gate]) {
      if (gates.implied[gate] != value) gates.implied_probability = {};
      continue;
    }
    gates.implied[gate] = value;
    const GateKind kind = gates.gates[gate].kind;
    if (kind != GateKind::all && kind != GateKind::any) continue;
    if ((kind == GateKind::all) == value || gates.inputs[gate].size() == 1) {
      for (const Wire input : gates.inputs[gate]) pending.push_back({input.gate, input.positive == value});
    } else if (gates.inputs[gate].empty()) {
      gates.implied_probability = {};
    }
  }
}

void condition_dice(Gates& gates) {
  for (const DieId die : gates.faces.ids()) {
    const auto faces = gates.faces[die];
    if (std::ranges::none_of(faces, [&](GateId face) { return gates.implied[face].has_value(); })) continue;
    const auto chances = gates.chances[die];
    const auto shown = std::ranges::count_if(faces, [&](GateId face) { return gates.implied[face] == true; });
    for (std::size_t i = 0; i < chances.size(); ++i) {
      const auto implied = i < faces.size() ? gates.implied[faces[i]] : std::nullopt;
      if (shown > 1 || !implied.value_or(shown == 0)) chances[i] = 0;
    }
    const double left = std::accumulate(chances.begin(), chances.end(), 0.0);
    gates.implied_probability *= Scaled(left);
    for (double& chance : chances) chance /= left;
  }
}

}  // namespace

Gates::Gates(const ground::Program& source, std::span<const Literal> condition_literals,
             std::span<const Literal> query_literals, Budget& budget)
    : program(source) {
  GateBuilder builder(*this);
  for (const Literal literal : condition_literals) conditions.push_back(builder.wire(literal));
  for (const auto clause : program.constraints.ids())
    conditions.push_back(builder.wire(GateKind::any, program.constraints[clause]));
  builder.connect(budget);
  condition_gates = gates.size();
  for (const Literal literal : query_literals) queries.push_back(builder.wire(literal));
  builder.connect(budget);
  builder.make_dice();
  find_cycles(*this);
  find_implied(*this);
  condition_dice(*this);
}

}  // namespace propter::sample
