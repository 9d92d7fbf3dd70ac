#include "compile/tables/clusters.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "compile/hash.hpp"

namespace propter::compile {
namespace {

void sort_unique(std::vector<VariableId>& variables) {
  std::ranges::sort(variables);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
}

IdVector<VariableId, std::uint32_t> count_readers(const Network& network) {
  IdVector<VariableId, std::uint32_t> readers(network.variables.size(), 0);
  for (const Test& test : network.tests.items()) ++readers[test.variable];
  return readers;
}

/// The choice with the fewest readers: the cause's own, if it has one.
VariableId rarest_choice(const Network& network, CauseId cause, const IdVector<VariableId, std::uint32_t>& readers) {
  VariableId best = none<VariableId>;
  for (const Test& test : network.tests[cause])
    if (network.variables[test.variable].is_choice() &&
        (best == none<VariableId> || readers[test.variable] <= readers[best]))
      best = test.variable;
  return best;
}

class ClusterFinder {
 public:
  ClusterFinder(const Network& network, Budget& budget) : network_(network), budget_(budget) {
    result_.private_choice.assign(network.causes.size(), none<VariableId>);
  }

  Clusters run() {
    claim_private_choices();
    for (const CauseId cause : network_.causes.ids())
      if (result_.private_choice[cause] == none<VariableId>) {
        gather_scope({&cause, 1}, none<VariableId>);
        place({&cause, 1});
      }
    absorb_subsets();
    return std::move(result_);
  }

 private:
  void claim_private_choices() {
    const std::size_t count = network_.variables.size();
    const auto readers = FlatLists<VariableId, CauseId>::grouped(count, [&](auto emit) {
      for (const CauseId cause : network_.causes.ids()) {
        VariableId previous = none<VariableId>;
        for (const Test& test : network_.tests[cause])
          if (std::exchange(previous, test.variable) != test.variable && network_.variables[test.variable].is_choice())
            emit(test.variable, cause);
      }
    });
    IdVector<VariableId, bool> asked(count, false);
    for (const Test& query : network_.queries)
      if (query.variable != none<VariableId>) asked[query.variable] = true;
    std::vector<VariableId> candidates;
    for (const VariableId variable : readers.ids())
      if (!readers[variable].empty() && !asked[variable] && !network_.variables[variable].observed)
        candidates.push_back(variable);
    std::ranges::stable_sort(candidates, {}, [&](VariableId choice) { return readers[choice].size(); });
    for (const VariableId choice : candidates) {
      budget_.poll();
      const auto causes = readers[choice];
      const auto taken = [&](CauseId cause) { return result_.private_choice[cause] != none<VariableId>; };
      if (std::ranges::any_of(causes, taken)) continue;
      gather_scope(causes, choice);
      if (!compact(causes)) continue;
      for (const CauseId cause : causes) result_.private_choice[cause] = choice;
      place(causes);
    }
  }

  void gather_scope(std::span<const CauseId> causes, VariableId skipped) {
    inputs_.clear();
    heads_.clear();
    for (const CauseId cause : causes) {
      for (const Test& test : network_.tests[cause])
        if (test.variable != skipped) inputs_.push_back(test.variable);
      const VariableId head = network_.causes[cause].head;
      if (head == none<VariableId>) continue;
      heads_.push_back(head);
      if (network_.variables[head].cyclic()) inputs_.push_back(head);
    }
    sort_unique(inputs_);
    sort_unique(heads_);
  }

  /// Allows for one clause in each of the two worlds of a counterfactual, but no more.
  [[nodiscard]] bool compact(std::span<const CauseId> causes) const {
    std::size_t longest = 0;
    for (const CauseId cause : causes) {
      const VariableId head = network_.causes[cause].head;
      const bool guessed = head != none<VariableId> && network_.variables[head].cyclic();
      longest = std::max(longest, network_.tests[cause].size() - (guessed ? 0 : 1));
    }
    double rows = 1;
    for (const VariableId input : inputs_) rows *= network_.size(input);
    const auto cyclic = std::ranges::count_if(inputs_, [&](VariableId v) { return network_.variables[v].cyclic(); });
    const bool adds_inputs = inputs_.size() > longest;
    return inputs_.size() <= 2 * longest && heads_.size() <= (adds_inputs ? 2 : 8) &&
           (!adds_inputs || (rows <= 0x1p20 && cyclic <= lanes_per_word));
  }

  /// Adds the causes to the cluster over `inputs_` and `heads_`.
  void place(std::span<const CauseId> causes) {
    std::uint64_t hash = heads_.size();
    for (const auto* variables : {&heads_, &inputs_})
      for (const VariableId variable : *variables) hash = mix(hash, raw(variable));
    const auto [known, fresh] = by_scope_.try_emplace(hash, static_cast<ClusterId>(found_.heads.size()));
    ClusterId cluster = known->second;
    if (fresh || !std::ranges::equal(found_.heads[cluster], heads_) ||
        !std::ranges::equal(found_.inputs[cluster], inputs_)) {
      cluster = found_.heads.add(heads_);
      found_.inputs.add(inputs_);
    }
    for (const CauseId cause : causes) placed_.emplace_back(cluster, cause);
  }

  /// A cluster joins the widest one with its first head, if that adds no variable.
  void absorb_subsets() {
    const auto width = [&](ClusterId id) { return found_.heads[id].size() + found_.inputs[id].size(); };
    IdVector<VariableId, ClusterId> widest(network_.variables.size(), none<ClusterId>);
    for (const ClusterId cluster : found_.heads.ids())
      for (const VariableId head : found_.heads[cluster])
        if (widest[head] == none<ClusterId> || width(cluster) > width(widest[head])) widest[head] = cluster;
    const auto host_of = [&](ClusterId cluster) {
      if (found_.heads[cluster].empty()) return cluster;
      const ClusterId host = widest[found_.heads[cluster][0]];
      const bool inside = std::ranges::includes(found_.heads[host], found_.heads[cluster]) &&
                          std::ranges::includes(found_.inputs[host], found_.inputs[cluster]);
      return inside ? host : cluster;
    };
    IdVector<ClusterId, ClusterId> host(found_.heads.size());
    for (const ClusterId cluster : host.ids()) host[cluster] = host_of(cluster);
    IdVector<ClusterId, ClusterId> renamed(host.size(), none<ClusterId>);
    for (const ClusterId target : host)
      if (renamed[target] == none<ClusterId>) {
        renamed[target] = result_.heads.add(found_.heads[target]);
        result_.inputs.add(found_.inputs[target]);
      }
    result_.causes = FlatLists<ClusterId, CauseId>::grouped(result_.heads.size(), [&](auto emit) {
      for (const auto& [cluster, cause] : placed_) emit(renamed[host[cluster]], cause);
    });
  }

  const Network& network_;
  Budget& budget_;
  Clusters found_;
  Clusters result_;
  std::vector<std::pair<ClusterId, CauseId>> placed_;
  boost::unordered_flat_map<std::uint64_t, ClusterId> by_scope_;
  std::vector<VariableId> inputs_;
  std::vector<VariableId> heads_;
};

}  // namespace

void split_long_bodies(Network& network) {
  constexpr double rows_per_cause = 32;
  const auto readers = count_readers(network);
  struct Shape {
    std::uint64_t hash = 0;
    double rows = 1;
    VariableId own{};
  };
  const auto shape_of = [&](CauseId cause) {
    Shape shape{.own = rarest_choice(network, cause, readers)};
    std::size_t variables = 0;
    VariableId previous = none<VariableId>;
    for (const Test& test : network.tests[cause])
      if (std::exchange(previous, test.variable) != test.variable && test.variable != shape.own) {
        shape.hash = mix(shape.hash, raw(test.variable));
        shape.rows *= network.size(test.variable);
        ++variables;
      }
    if (variables < 3) shape.rows = 1;
    return shape;
  };
  boost::unordered_flat_map<std::uint64_t, double> alike;
  for (const CauseId cause : network.causes.ids())
    if (const Shape shape = shape_of(cause); shape.rows > rows_per_cause) ++alike[shape.hash];
  if (alike.empty()) return;

  Network split;
  std::vector<Test> body;
  for (const CauseId id : network.causes.ids()) {
    const Cause cause = network.causes[id];
    const Shape shape = shape_of(id);
    if (shape.rows <= rows_per_cause || shape.rows <= rows_per_cause * alike[shape.hash]) {
      split.add_cause(cause, network.tests[id]);
      continue;
    }
    const VariableId blocked = network.add_variable({}, 2);
    body.clear();
    for (const Test& test : network.tests[id]) {
      const Test opposite = test.negated();
      if (test.variable == shape.own || network.recursive(cause, test))
        body.push_back(test);
      else
        split.add_cause({blocked, 1}, {&opposite, 1});
    }
    body.push_back({blocked, 0});
    split.add_cause(cause, body);
  }
  network.causes = std::move(split.causes);
  network.tests = std::move(split.tests);
}

Clusters find_clusters(const Network& network, Budget& budget) { return ClusterFinder(network, budget).run(); }

}  // namespace propter::compile
