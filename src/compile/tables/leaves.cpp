#include "compile/tables/leaves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "compile/tables/cluster_rows.hpp"

namespace propter::compile {
namespace {

class LeafBuilder {
 public:
  LeafBuilder(const Network& network, const Problem& problem, Workspace& workspace)
      : network_(network),
        problem_(problem),
        clusters_(find_clusters(network, workspace.budget)),
        rows_(network, clusters_, problem, codes_, workspace),
        states_(network.variables.size()) {
    for (const VariableId variable : network.variables.ids()) {
      std::uint32_t value = 0;
      for (const std::uint8_t allowed : network.allowed[variable]) {
        codes_.push(allowed != 0 ? value : absent);
        ++value;
      }
      codes_.close();
      const auto count = static_cast<std::uint32_t>(std::ranges::count(network.allowed[variable], 1));
      leaves_.columns.add({{}, count, static_cast<std::uint32_t>(std::bit_width(value - 1))});
      leaves_.labels.add(network.variables[variable].label);
    }
    for (const VariableId head : clusters_.heads.items()) ++states_[head].writers;
    for (const Test& query : network.queries)
      if (query.variable != none<VariableId>) states_[query.variable].queried = true;
    leaves_.queries = network.queries;
  }

  Leaves run() {
    for (const ClusterId cluster : cluster_order()) add_cluster(cluster);
    for (const VariableId variable : network_.variables.ids()) {
      const VariableState& state = states_[variable];
      const Variable& about = network_.variables[variable];
      if (state.defined) continue;
      if (about.is_choice()) {
        if (state.queried || about.observed) add_choice(variable);
      } else if (state.queried || (state.writers > 0 && !about.cyclic() && network_.allowed[variable][0] == 0)) {
        add_reader(variable);
      }
    }
    for (Column& column : leaves_.columns) column.log_values = std::log2(std::max(column.values, 1U));
    return std::move(leaves_);
  }

 private:
  struct VariableState {
    std::uint32_t writers = 0;
    bool queried = false;
    bool read = false;     // a leaf holds its codes, so they may not change
    bool defined = false;  // one leaf gives its value
  };

  /// Writers before readers, except round cycles.
  [[nodiscard]] std::vector<ClusterId> cluster_order() const {
    const auto first_variable = static_cast<std::uint32_t>(clusters_.heads.size());
    const auto graph =
        FlatLists<std::uint32_t, std::uint32_t>::grouped(first_variable + states_.size(), [&](auto emit) {
          for (const ClusterId cluster : clusters_.heads.ids()) {
            for (const VariableId input : clusters_.inputs[cluster]) emit(raw(cluster), first_variable + raw(input));
            for (const VariableId head : clusters_.heads[cluster]) emit(first_variable + raw(head), raw(cluster));
          }
        });
    const auto components = find_components(graph);
    std::vector<ClusterId> order;
    for (const std::uint32_t node : components.members.items())
      if (node < first_variable) order.push_back(ClusterId{node});
    return order;
  }

  void add_choice(VariableId variable) {
    const auto weights = problem_.weights_of(network_.variables[variable].choice);
    std::vector<WeightedEffect> rows;
    rows.reserve(weights.size());
    for (std::uint32_t value = 0; value < weights.size(); ++value) rows.push_back({{value}, weights[value]});
    Layout layout{{{variable, {1, 1, 0}, absent, 0}}, leaves_.columns[variable].bits};
    add_leaf(std::move(layout), rows, [](VariableId) { return true; });
  }

  /// Holds a variable to its allowed values, and lets the backward pass see it.
  void add_reader(VariableId variable) {
    std::vector<WeightedEffect> rows;
    for (const std::uint32_t code : codes_[variable])
      if (code != absent) rows.push_back({{code}, circuit::one});
    if (states_[variable].queried) probe(variable, rows, 0);
    add_leaf({{{variable, {1, 0, 0}, 0}}, leaves_.columns[variable].bits}, rows, [](VariableId) { return false; });
  }

  void add_cluster(ClusterId cluster) {
    for (const VariableId input : clusters_.inputs[cluster]) {
      if (network_.variables[input].is_choice() && !states_[input].defined) add_choice(input);
      states_[input].read = true;
    }
    const auto sole_writer = [&](VariableId head) { return states_[head].writers == 1 && !states_[head].read; };
    const bool must_fire = std::ranges::any_of(
        clusters_.heads[cluster], [&](VariableId head) { return sole_writer(head) && network_.allowed[head][0] == 0; });
    Layout layout = layout_of(cluster);
    auto& rows = rows_.enumerate(cluster, layout, must_fire);
    add_leaf(std::move(layout), rows, sole_writer);
  }

  [[nodiscard]] Layout layout_of(ClusterId cluster) {
    const auto inputs = clusters_.inputs[cluster];
    const auto heads = clusters_.heads[cluster];
    scope_.clear();
    std::ranges::set_union(inputs, heads, std::back_inserter(scope_));
    Layout layout;
    layout.slots.reserve(scope_.size());
    for (const VariableId variable : scope_) {
      Slot& slot = layout.slots.emplace_back(Slot{variable, {1}});
      const bool written = std::ranges::binary_search(heads, variable);
      const bool cyclic = network_.variables[variable].cyclic();
      const std::uint32_t bits = leaves_.columns[variable].bits;
      slot.mentions.writes = written ? 1 : 0;
      if (std::ranges::binary_search(inputs, variable)) slot.value = layout.add_field(bits);
      if (written && !cyclic) slot.derived = layout.add_field(bits);
      if (cyclic && (written || steps_through(cluster, variable))) {
        slot.lane = layout.lanes++;
        slot.mentions.cycle_uses = 1;
      }
    }
    if (layout.field_bits >= 64 || layout.lanes > lanes_per_word) throw OutOfReach();
    return layout;
  }

  [[nodiscard]] bool steps_through(ClusterId cluster, VariableId variable) const {
    for (const CauseId cause : clusters_.causes[cluster])
      for (const Test& test : network_.tests[cause])
        if (test.variable == variable && network_.recursive(network_.causes[cause], test)) return true;
    return false;
  }

  template <class Defines>
  void add_leaf(Layout layout, std::vector<WeightedEffect>& rows, Defines defines) {
    for (const Slot& slot : layout.slots)
      if (slot.derived != absent && defines(slot.variable))
        std::erase_if(rows, [&](const auto& row) {
          return codes_[slot.variable][field(row, slot.variable, slot.derived)] == absent;
        });
    for (Slot& slot : layout.slots)
      if (slot.derived != absent && defines(slot.variable)) define(slot, rows);
    // A variable with one value ties nothing together.
    std::erase_if(layout.slots, [&](const Slot& slot) { return leaves_.columns[slot.variable].bits == 0; });

    Table table{std::move(layout), {}, true};
    for (const Slot& slot : table.layout.slots) {
      Mentions& total = leaves_.columns[slot.variable].total;
      total = total + slot.mentions;
    }
    table.keys.reserve(rows.size() * table.layout.words());
    for (const WeightedEffect& row : rows) {
      table.keys.push_back(row.effect.fields);
      if (table.layout.lanes > 0) table.keys.push_back(row.effect.lanes);
      leaves_.weights.push(row.weight);
    }
    leaves_.weights.close();
    leaves_.tables.add(std::move(table));
  }

  [[nodiscard]] std::uint32_t field(const WeightedEffect& row, VariableId variable, std::uint32_t offset) const {
    return static_cast<std::uint32_t>(row.effect.fields >> offset & low_bits(leaves_.columns[variable].bits));
  }

  /// The leaf holds all the variable's causes, so its readers need only the values that occur here.
  void define(Slot& slot, std::vector<WeightedEffect>& rows) {
    const VariableId variable = slot.variable;
    slot.value = std::exchange(slot.derived, absent);
    states_[variable].defined = true;
    if (states_[variable].queried) probe(variable, rows, slot.value);
    const auto codes = codes_[variable];
    std::ranges::fill(codes, absent);
    for (const WeightedEffect& row : rows) codes[field(row, variable, slot.value)] = 0;
    std::uint32_t count = 0;
    for (std::uint32_t& code : codes)
      if (code != absent) code = count++;
    for (WeightedEffect& row : rows) {
      const std::uint32_t value = field(row, variable, slot.value);
      row.effect.fields ^= Word{value ^ codes[value]} << slot.value;
    }
    leaves_.columns[variable].values = std::max(count, 1U);
    leaves_.columns[variable].bits = std::bit_width(leaves_.columns[variable].values - 1);
  }

  /// For the leaf that is added next.
  void probe(VariableId variable, std::span<const WeightedEffect> rows, std::uint32_t offset) {
    Probe& added = leaves_.probes.emplace_back(Probe{variable, static_cast<LeafId>(leaves_.tables.size()), {}});
    added.values.reserve(rows.size());
    for (const WeightedEffect& row : rows) added.values.push_back(field(row, variable, offset));
  }

  const Network& network_;
  const Problem& problem_;
  Clusters clusters_;
  Codes codes_;
  ClusterRows rows_;
  IdVector<VariableId, VariableState> states_;
  std::vector<VariableId> scope_;
  Leaves leaves_;
};

}  // namespace

Leaves build_leaves(Network network, const Problem& problem, Workspace& workspace) {
  split_long_bodies(network);
  return LeafBuilder(network, problem, workspace).run();
}

}  // namespace propter::compile
