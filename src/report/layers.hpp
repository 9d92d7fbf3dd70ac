// Lays a directed graph out from left to right, by Sugiyama's method: layers, then few crossings, then positions.
#pragma once

#include <span>
#include <vector>

#include "report/graph.hpp"

namespace propter::report {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  Point centre;
  double width = 0;
  double height = 0;
};

struct Drawing {
  std::vector<Box> nodes;
  /// Per edge, from its source: where it leaves and enters each layer in turn. Empty for a loop.
  std::vector<std::vector<Point>> routes;
  double width = 0;
  double height = 0;
};

/// `nodes` gives the sizes. Meant for a few hundred nodes at most.
[[nodiscard]] Drawing lay_out(std::vector<Box> nodes, std::span<const GraphEdge> edges);

}  // namespace propter::report
