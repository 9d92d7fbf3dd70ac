#include <algorithm>

#include "compile/elimination.hpp"
#include "compile/tables/plan.hpp"

namespace propter::compile {
namespace {

/// Joins the cheapest pair first, or, where there are too many pairs to try, from the smallest table up.
std::uint32_t join_bucket(PlanSketch& sketch, std::vector<std::uint32_t>& tables) {
  constexpr std::size_t few = 12;
  if (tables.size() > few)
    std::ranges::stable_sort(tables, std::greater<>(), [&](auto t) { return sketch.log_rows(t); });
  while (tables.size() > 1) {
    std::size_t first = tables.size() - 2;
    std::size_t second = tables.size() - 1;
    if (tables.size() > 2 && tables.size() <= few) {
      double least = unknown_work;
      for (std::size_t other = 1; other < tables.size(); ++other)
        for (std::size_t one = 0; one < other; ++one)
          if (const double pairs = sketch.log_pairs(tables[one], tables[other]); pairs < least)
            std::tie(least, first, second) = std::tuple(pairs, one, other);
      sketch.plan.planning_work += static_cast<double>(2 * tables.size() * tables.size());
    }
    tables[first] = sketch.join(tables[first], tables[second]);
    tables.erase(tables.begin() + static_cast<std::ptrdiff_t>(second));
  }
  return tables[0];
}

}  // namespace

Plan plan_tree(const Leaves& leaves, std::uint32_t seed, Budget& budget) {
  std::vector<double> widths;
  for (const Column& column : leaves.columns) widths.push_back(std::max(variable_width(column), 0.5));
  Elimination elimination(std::move(widths), seed);
  for (const Table& table : leaves.tables)
    for (const Slot& one : table.layout.slots)
      for (const Slot& other : table.layout.slots)
        if (one.variable < other.variable) elimination.connect(raw(one.variable), raw(other.variable));
  const std::vector<std::uint32_t> ranks = elimination.ranks(budget);

  // Bucket elimination: a table waits for the first of its variables. The last bucket holds plain numbers.
  PlanSketch sketch(leaves);
  sketch.plan.planning_work = elimination.work;
  const auto last = static_cast<std::uint32_t>(ranks.size() + 1);
  std::vector<std::vector<std::uint32_t>> buckets(last + 1);
  const auto file = [&](std::uint32_t table, std::uint32_t after) {
    std::uint32_t first = last;
    for (const Slot& slot : sketch.slots(table))
      if (const std::uint32_t bucket = ranks[raw(slot.variable)]; bucket > after) first = std::min(first, bucket);
    buckets[first].push_back(table);
  };
  for (const LeafId leaf : leaves.tables.ids()) file(raw(leaf), 0);
  for (std::uint32_t bucket = 1; bucket <= last; ++bucket) {
    budget.poll();
    if (buckets[bucket].empty()) continue;
    const std::uint32_t joined = join_bucket(sketch, buckets[bucket]);
    if (bucket < last) file(joined, bucket);
  }
  return std::move(sketch.plan);
}

}  // namespace propter::compile
