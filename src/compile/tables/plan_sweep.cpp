#include <algorithm>
#include <cmath>
#include <queue>

#include "compile/hash.hpp"
#include "compile/tables/plan.hpp"

namespace propter::compile {
namespace {

/// Takes a leaf once all that it reads is derived: first those that narrow the frontier, else by the seed's
/// preference. A leaf that reads nothing could go anywhere, and waits until it is needed.
class Sweep {
 public:
  Sweep(const Leaves& leaves, std::uint32_t seed)
      : leaves_(leaves), seed_(seed), leaf_states_(leaves.tables.size()), variable_states_(leaves.columns.size()) {
    users_ = FlatLists<VariableId, LeafId>::grouped(leaves.columns.size(), [&](auto emit) {
      for (const LeafId leaf : leaves.tables.ids())
        for (const Slot& slot : slots(leaf)) emit(slot.variable, leaf);
    });
    find_dependencies();
    rank_leaves();
  }

  std::vector<LeafId> order(Budget& budget) {
    for (const LeafId leaf : leaves_.tables.ids()) offer(leaf);
    while (!queue_.empty()) {
      budget.poll();
      const LeafId leaf = std::get<LeafId>(queue_.top());
      queue_.pop();
      if (!leaf_states_[leaf].taken) take(leaf);
    }
    for (const LeafId leaf : leaves_.tables.ids()) emit(leaf);
    return std::move(order_);
  }

 private:
  struct LeafState {
    std::uint32_t waiting = 0;  // for this many variables
    double rank = 0;
    bool source = false;
    bool taken = false;
  };
  struct VariableState {
    std::uint32_t writers = 0;  // these two count the leaves still to come, apart from sources
    std::uint32_t users = 0;
    bool open = false;
    bool sourced = false;
  };

  [[nodiscard]] std::span<const Slot> slots(LeafId leaf) const { return leaves_.tables[leaf].layout.slots; }
  [[nodiscard]] std::uint32_t vertex(VariableId variable) const {
    return static_cast<std::uint32_t>(leaf_states_.size()) + raw(variable);
  }
  [[nodiscard]] const Slot& slot_of(LeafId leaf, VariableId variable) const {
    return *std::ranges::lower_bound(slots(leaf), variable, {}, &Slot::variable);
  }
  [[nodiscard]] bool waits_for(LeafId leaf, const Slot& slot) const {
    return slot.mentions.writes == 0 && components_.of[raw(leaf)] != components_.of[vertex(slot.variable)];
  }

  void find_dependencies() {
    graph_.regroup(leaf_states_.size() + variable_states_.size(), [&](auto emit) {
      for (const LeafId leaf : leaves_.tables.ids())
        for (const Slot& slot : slots(leaf)) {
          if (slot.mentions.writes > 0) emit(vertex(slot.variable), raw(leaf));
          if (slot.mentions.writes == 0 || slot.lane != absent) emit(raw(leaf), vertex(slot.variable));
        }
    });
    components_ = find_components(graph_);
    for (const LeafId leaf : leaves_.tables.ids()) {
      leaf_states_[leaf].source = leaves_.tables[leaf].layout.lanes <= 1 &&
                                  std::ranges::all_of(slots(leaf), [](const Slot& s) { return s.mentions.writes > 0; });
      if (leaf_states_[leaf].source) continue;
      for (const Slot& slot : slots(leaf)) {
        variable_states_[slot.variable].writers += slot.mentions.writes;
        ++variable_states_[slot.variable].users;
      }
    }
    for (const LeafId leaf : leaves_.tables.ids())
      for (const Slot& slot : slots(leaf))
        if (waits_for(leaf, slot) && variable_states_[slot.variable].writers > 0) ++leaf_states_[leaf].waiting;
  }

  /// By distance from the causes, by distance from the effects, or depth first.
  void rank_leaves() {
    const auto count = static_cast<std::uint32_t>(components_.members.size());
    IdVector<ComponentId, double> level(count, 0);
    const bool from_causes = seed_ % 3 == 1;
    for (std::uint32_t step = 0; step < count; ++step) {
      const ComponentId component{from_causes ? step : count - 1 - step};
      for (const std::uint32_t member : components_.members[component])
        for (const std::uint32_t needed : graph_[member]) {
          const ComponentId below = components_.of[needed];
          if (below == component) continue;
          if (from_causes)
            level[component] = std::max(level[component], level[below] + 1);
          else
            level[below] = std::min(level[below], level[component] - 1);
        }
    }
    for (const LeafId leaf : leaves_.tables.ids())
      leaf_states_[leaf].rank = seed_ % 3 == 2 ? raw(leaf) : level[components_.of[raw(leaf)]];
  }

  void offer(LeafId leaf) {
    const LeafState& state = leaf_states_[leaf];
    if (state.taken || state.source || state.waiting > 0) return;
    double growth = 0;
    for (const Slot& slot : slots(leaf)) {
      const VariableState& variable = variable_states_[slot.variable];
      const double width = variable_width(leaves_.columns[slot.variable]);
      growth += (variable.open ? 0 : width) - (variable.users == 1 ? width : 0);
    }
    const bool greedy = seed_ / 3 % 2 == 1;
    const double tie = seed_ < plain_sweeps ? -static_cast<double>(order_.size()) : uniform(seed_, raw(leaf));
    if (growth < 1e-9)
      queue_.emplace(growth, 0, tie, leaf);
    else
      queue_.emplace(greedy ? growth : 1e9, state.rank, greedy ? tie : growth, leaf);
  }

  void emit(LeafId leaf) {
    if (!std::exchange(leaf_states_[leaf].taken, true)) order_.push_back(leaf);
  }

  void take(LeafId leaf) {
    for (const Slot& slot : slots(leaf))
      if (slot.value != absent && !std::exchange(variable_states_[slot.variable].sourced, true))
        for (const LeafId user : users_[slot.variable])
          if (leaf_states_[user].source) emit(user);
    emit(leaf);
    changed_.clear();
    for (const Slot& slot : slots(leaf)) {
      VariableState& variable = variable_states_[slot.variable];
      const bool derived = slot.mentions.writes > 0 && --variable.writers == 0;
      const bool opened = !std::exchange(variable.open, true);
      if (--variable.users != 1 && !opened && !derived) continue;
      for (const LeafId user : users_[slot.variable]) {
        if (derived && waits_for(user, slot_of(user, slot.variable))) --leaf_states_[user].waiting;
        changed_.push_back(user);
      }
    }
    for (const LeafId user : changed_) offer(user);
  }

  const Leaves& leaves_;
  std::uint32_t seed_;
  IdVector<LeafId, LeafState> leaf_states_;
  IdVector<VariableId, VariableState> variable_states_;
  FlatLists<VariableId, LeafId> users_;
  FlatLists<std::uint32_t, std::uint32_t> graph_;  // leaves, then variables
  Components<std::uint32_t> components_;
  using Entry = std::tuple<double, double, double, LeafId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::vector<LeafId> changed_;
  std::vector<LeafId> order_;
};

}  // namespace

Plan plan_sweep(const Leaves& leaves, std::uint32_t seed, Budget& budget) {
  const std::vector<LeafId> order = Sweep(leaves, seed).order(budget);
  PlanSketch sketch(leaves);
  sketch.plan.planning_work = 60 * static_cast<double>(order.size());
  std::uint32_t swept = order.empty() ? 0 : raw(order[0]);
  for (std::size_t next = 1; next < order.size(); ++next) {
    budget.poll();
    swept = sketch.join(swept, raw(order[next]));
  }
  return std::move(sketch.plan);
}

}  // namespace propter::compile
