#include "compile/elimination.hpp"

#include <algorithm>
#include <queue>

#include "compile/hash.hpp"

namespace propter::compile {
namespace {

/// No table has that many variables, so past it the fill is not worth counting.
constexpr std::uint32_t hub_degree = 48;

std::uint64_t edge_key(std::uint32_t one, std::uint32_t other) {
  return std::uint64_t{std::min(one, other)} << 32U | std::max(one, other);
}

}  // namespace

Elimination::Elimination(std::vector<double> widths, std::uint32_t seed)
    : vertices_(widths.size()), degree_share_(seed % 3 == 0 ? 1e-3 : 2 * uniform(seed, 0)) {
  const double noise = seed == 0 ? 0 : 0.5 * uniform(seed, 1);
  for (std::uint32_t vertex = 0; vertex < widths.size(); ++vertex) {
    vertices_[vertex].width = widths[vertex];
    vertices_[vertex].bias = 1 + noise * uniform(seed, vertex + 2);
  }
  edges_.reserve(4 * widths.size());
}

bool Elimination::adjacent(std::uint32_t one, std::uint32_t other) const {
  return edges_.contains(edge_key(one, other));
}

void Elimination::connect(std::uint32_t one, std::uint32_t other) {
  if (!edges_.insert(edge_key(one, other)).second) return;
  for (const auto& [from, to] : {std::pair(one, other), std::pair(other, one)}) {
    vertices_[from].neighbours.push_back(to);
    ++vertices_[from].degree;
    vertices_[from].around += vertices_[to].width;
  }
}

std::span<const std::uint32_t> Elimination::neighbours(std::uint32_t vertex) {
  auto& list = vertices_[vertex].neighbours;
  if (list.size() != vertices_[vertex].degree)
    std::erase_if(list, [&](std::uint32_t v) { return vertices_[v].eliminated; });
  return list;
}

double Elimination::score(std::uint32_t vertex) {
  const Vertex& about = vertices_[vertex];
  if (about.degree > hub_degree) return 1e9 + about.around;
  const auto around = neighbours(vertex);
  double fill = 0;
  for (std::size_t one = 0; one < around.size(); ++one)
    for (std::size_t other = 0; other < one; ++other)
      if (!adjacent(around[one], around[other])) fill += vertices_[around[one]].width * vertices_[around[other]].width;
  work += 10 + 0.3 * about.degree * about.degree;
  return (fill + (fill == 0 ? 1e-3 : degree_share_) * about.around) * about.bias;
}

void Elimination::mark_stale(std::uint32_t vertex) {
  if (!std::exchange(vertices_[vertex].stale, true)) stale_.push_back(vertex);
}

void Elimination::eliminate(std::uint32_t vertex) {
  const auto around = neighbours(vertex);
  vertices_[vertex].eliminated = true;
  widest_bag = std::max(widest_bag, vertices_[vertex].width + vertices_[vertex].around);
  for (const std::uint32_t neighbour : around) {
    --vertices_[neighbour].degree;
    vertices_[neighbour].around -= vertices_[vertex].width;
    mark_stale(neighbour);
  }
  // What is left is too dense for the order to matter, and filling it in would take cubic time.
  if (around.size() > hub_degree) return;
  for (std::size_t one = 0; one < around.size(); ++one)
    for (std::size_t other = 0; other < one; ++other) {
      if (adjacent(around[one], around[other])) continue;
      const auto [small, large] = std::minmax({around[one], around[other]}, [&](std::uint32_t a, std::uint32_t b) {
        return vertices_[a].degree < vertices_[b].degree;
      });
      if (vertices_[small].degree <= hub_degree)
        for (const std::uint32_t common : neighbours(small))
          if (adjacent(common, large)) mark_stale(common);
      connect(small, large);
      work += 10;
    }
}

std::vector<std::uint32_t> Elimination::ranks(Budget& budget) {
  using Entry = std::pair<double, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  std::vector<std::uint32_t> result(vertices_.size());
  std::uint32_t rank = 0;
  for (std::uint32_t vertex = 0; vertex < vertices_.size(); ++vertex) {
    if (vertices_[vertex].degree == 0)
      result[vertex] = ++rank;
    else
      mark_stale(vertex);
  }
  for (;;) {
    for (const std::uint32_t vertex : stale_) {
      budget.poll();
      vertices_[vertex].stale = false;
      queue.emplace(vertices_[vertex].score = score(vertex), vertex);
    }
    stale_.clear();
    const auto outdated = [&](Entry entry) {
      return vertices_[entry.second].eliminated || vertices_[entry.second].score != entry.first;
    };
    while (!queue.empty() && outdated(queue.top())) queue.pop();
    if (queue.empty()) return result;
    result[queue.top().second] = ++rank;
    eliminate(queue.top().second);
  }
}

}  // namespace propter::compile
