// The strongly connected components of a directed graph.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/ids.hpp"

namespace propter {

enum class ComponentId : std::uint32_t {};

/// Numbered bottom-up: an edge leads into its own component or an earlier one.
template <class Node>
struct Components {
  IdVector<Node, ComponentId> of;
  FlatLists<ComponentId, Node> members;
};

/// Tarjan's algorithm on an explicit stack: a chain of a million nodes is ordinary input.
template <class Node>
[[nodiscard]] Components<Node> find_components(const FlatLists<Node, Node>& edges) {
  struct Frame {
    Node node;
    std::uint32_t next_edge;
    std::uint32_t position;  // in `open`, counted from 1
  };
  Components<Node> result{IdVector<Node, ComponentId>(edges.size(), none<ComponentId>), {}};
  IdVector<Node, std::uint32_t> low(edges.size(), 0);
  std::vector<Node> open;
  std::vector<Frame> path;
  const auto visit = [&](Node node) {
    open.push_back(node);
    low[node] = static_cast<std::uint32_t>(open.size());
    path.push_back({node, 0, low[node]});
  };
  for (const Node root : edges.ids()) {
    if (low[root] == 0) visit(root);
    while (!path.empty()) {
      Frame& frame = path.back();
      if (frame.next_edge < edges[frame.node].size()) {
        const Node target = edges[frame.node][frame.next_edge];
        if (low[target] == 0) {
          visit(target);  // the edge is looked at again on return
          continue;
        }
        if (result.of[target] == none<ComponentId>) low[frame.node] = std::min(low[frame.node], low[target]);
        ++frame.next_edge;
        continue;
      }
      if (low[frame.node] == frame.position) {
        const auto members = std::span<const Node>(open).subspan(frame.position - 1);
        const ComponentId component = result.members.add(members);
        for (const Node member : members) result.of[member] = component;
        open.resize(frame.position - 1);
      }
      path.pop_back();
    }
  }
  return result;
}

}  // namespace propter
