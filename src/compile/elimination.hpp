// An order in which to eliminate the vertices of a graph so that few are ever adjacent at once.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "compile/solver.hpp"

namespace propter::compile {

/// Greedy weighted min-fill. Near-linear on sparse graphs, also where some vertices have huge degree.
class Elimination {
 public:
  /// Seed 0 is the plain heuristic; the others perturb it.
  Elimination(std::vector<double> widths, std::uint32_t seed);

  void connect(std::uint32_t one, std::uint32_t other);
  /// The place of each vertex in the order, from 1.
  [[nodiscard]] std::vector<std::uint32_t> ranks(Budget& budget);

  Work work = 0;
  double widest_bag = 0;

 private:
  struct Vertex {
    std::vector<std::uint32_t> neighbours;  // may still list eliminated ones
    std::uint32_t degree = 0;
    double width = 0;
    double around = 0;  // the widths of the neighbours
    double bias = 1;
    double score = 0;
    bool eliminated = false;
    bool stale = false;
  };

  [[nodiscard]] bool adjacent(std::uint32_t one, std::uint32_t other) const;
  std::span<const std::uint32_t> neighbours(std::uint32_t vertex);
  double score(std::uint32_t vertex);
  void eliminate(std::uint32_t vertex);
  void mark_stale(std::uint32_t vertex);

  std::vector<Vertex> vertices_;
  boost::unordered_flat_set<std::uint64_t> edges_;
  std::vector<std::uint32_t> stale_;
  double degree_share_;
};

}  // namespace propter::compile
