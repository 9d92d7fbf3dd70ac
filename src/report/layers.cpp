#include "report/layers.hpp"

#include <algorithm>
#include <cmath>

namespace propter::report {
namespace {

constexpr double layer_gap = 56;
constexpr double node_gap = 10;
constexpr double margin = 24;

/// Longest paths from the sources. Where a cycle leaves no source, the node furthest from the question starts it.
std::vector<std::size_t> assign_layers(std::size_t nodes, std::span<const GraphEdge> edges) {
  std::vector<std::size_t> layer(nodes);
  std::vector<std::size_t> waiting(nodes);
  std::vector<bool> placed(nodes);
  for (const GraphEdge& edge : edges) waiting[edge.to] += edge.from != edge.to ? 1 : 0;
  std::vector<std::size_t> order;
  while (order.size() < nodes) {
    std::size_t next = nodes;
    for (std::size_t node = 0; node < nodes; ++node)
      if (!placed[node] && (next == nodes || waiting[node] <= waiting[next])) next = node;
    placed[order.emplace_back(next)] = true;
    for (const GraphEdge& edge : edges) {
      if (edge.from != next || placed[edge.to]) continue;
      --waiting[edge.to];
      layer[edge.to] = std::max(layer[edge.to], layer[next] + 1);
    }
  }
  // A source moves up to its nearest user, which shortens its edges.
  for (const std::size_t node : order) {
    std::size_t nearest = nodes;
    for (const GraphEdge& edge : edges) {
      if (edge.to == node) nearest = 1;
      if (edge.from == node) nearest = std::min(nearest, layer[edge.to]);
    }
    if (layer[node] == 0 && nearest > 0 && nearest < nodes) layer[node] = nearest - 1;
  }
  return layer;
}

/// An edge that skips layers gets a flat box in each, so that it is routed between the nodes.
class LayeredGraph {
 public:
  LayeredGraph(std::vector<Box> nodes, std::span<const GraphEdge> edges)
      : boxes(std::move(nodes)), layer_(assign_layers(boxes.size(), edges)) {
    for (const GraphEdge& edge : edges) {
      std::vector<std::size_t>& chain = chains.emplace_back(1, edge.from);
      const std::size_t last = layer_[edge.to];
      const int direction = last > layer_[edge.from] ? 1 : -1;
      for (std::size_t layer = layer_[edge.from] + direction; edge.from != edge.to && layer != last;
           layer += direction) {
        chain.push_back(boxes.size());
        boxes.emplace_back();
        layer_.push_back(layer);
      }
      chain.push_back(edge.to);
    }
    neighbours_.resize(boxes.size());
    for (const auto& chain : chains) {
      for (std::size_t i = 1; i < chain.size(); ++i) {
        neighbours_[chain[i]].push_back(chain[i - 1]);
        neighbours_[chain[i - 1]].push_back(chain[i]);
      }
    }
    for (std::size_t box = 0; box < boxes.size(); ++box) {
      layers_.resize(std::max(layers_.size(), layer_[box] + 1));
      layers_[layer_[box]].push_back(box);
    }
  }

  /// Sweeps to and fro, each time following the layer just done; the last sweeps follow both sides.
  void place_vertically() {
    constexpr int one_sided_sweeps = 12;
    for (int sweep = 0; sweep < one_sided_sweeps + 6; ++sweep)
      for (std::size_t i = 0; i < layers_.size(); ++i)
        follow_neighbours(sweep % 2 == 0 ? layers_.size() - 1 - i : i, sweep >= one_sided_sweeps ? 0
                                                                       : sweep % 2 == 0          ? 1
                                                                                                 : -1);
  }

  /// All the boxes of a layer get the same width.
  double place_horizontally() {
    double left = margin;
    for (const auto& layer : layers_) {
      double width = 0;
      for (const std::size_t box : layer) width = std::max(width, boxes[box].width);
      for (const std::size_t box : layer)
        boxes[box] = {{left + width / 2, boxes[box].centre.y}, width, boxes[box].height};
      left += width + layer_gap;
    }
    return left - layer_gap + margin;
  }

  std::vector<Box> boxes;
  std::vector<std::vector<std::size_t>> chains;  ///< the boxes along each edge

 private:
  void follow_neighbours(std::size_t layer, int side) {
    for (const std::size_t box : layers_[layer]) {
      double sum = 0;
      double count = 0;
      for (const std::size_t other : neighbours_[box]) {
        if (side != 0 && layer_[other] != layer + side) continue;
        sum += boxes[other].centre.y;
        ++count;
      }
      if (count > 0) boxes[box].centre.y = sum / count;
    }
    std::ranges::stable_sort(layers_[layer], {}, [&](std::size_t box) { return boxes[box].centre.y; });
    spread(layers_[layer]);
  }

  /// Moves the boxes as little as it can until none overlap: runs that touch are pooled, and move as one.
  void spread(std::span<const std::size_t> layer) {
    struct Run {
      double sum;
      std::size_t size;
      [[nodiscard]] double shift() const { return sum / size; }
    };
    std::vector<double> packed;
    std::vector<Run> runs;
    double top = 0;
    for (const std::size_t box : layer) {
      runs.push_back({boxes[box].centre.y - packed.emplace_back(top + boxes[box].height / 2), 1});
      top += boxes[box].height + node_gap;
      for (; runs.size() > 1 && runs.end()[-2].shift() > runs.back().shift(); runs.pop_back())
        runs.end()[-2] = {runs.end()[-2].sum + runs.back().sum, runs.end()[-2].size + runs.back().size};
    }
    std::size_t i = 0;
    for (const Run& run : runs)
      for (const std::size_t end = i + run.size; i < end; ++i) boxes[layer[i]].centre.y = packed[i] + run.shift();
  }

  std::vector<std::size_t> layer_;
  std::vector<std::vector<std::size_t>> layers_;
  std::vector<std::vector<std::size_t>> neighbours_;
};

std::vector<Point> route_along(std::span<const std::size_t> chain, std::span<const Box> boxes) {
  std::vector<Point> route;
  for (std::size_t i = 1; i < chain.size() && chain[0] != chain.back(); ++i) {
    const Box& from = boxes[chain[i - 1]];
    const Box& to = boxes[chain[i]];
    const double direction = to.centre.x > from.centre.x ? 1 : -1;
    // Edges fan out along a box's side, so that their heads stay apart.
    const double slope = std::tanh((to.centre.y - from.centre.y) / 80) * 0.35 + (direction < 0 ? 0.1 : 0);
    route.push_back({from.centre.x + direction * from.width / 2, from.centre.y + slope * from.height});
    route.push_back({to.centre.x - direction * to.width / 2, to.centre.y - slope * to.height});
  }
  return route;
}

}  // namespace

Drawing lay_out(std::vector<Box> nodes, std::span<const GraphEdge> edges) {
  const std::size_t node_count = nodes.size();
  LayeredGraph graph(std::move(nodes), edges);
  graph.place_vertically();
  Drawing drawing{.width = graph.place_horizontally()};
  double top = HUGE_VAL;
  for (const Box& box : graph.boxes) top = std::min(top, box.centre.y - box.height / 2);
  for (Box& box : graph.boxes) {
    box.centre.y += margin - top;
    drawing.height = std::max(drawing.height, box.centre.y + box.height / 2 + margin);
  }
  for (const auto& chain : graph.chains) drawing.routes.push_back(route_along(chain, graph.boxes));
  drawing.nodes.assign(graph.boxes.begin(), graph.boxes.begin() + node_count);
  return drawing;
}

}  // namespace propter::report
