// Shrinks a conflict among assumptions by leaving out one at a time. Each failure names the ones that it needed.
#include <algorithm>
#include <numeric>

#include "search/finder.hpp"
#include "search/search.hpp"

namespace propter::search {

std::optional<std::vector<std::size_t>> minimal_conflict(const ground::Program& program,
                                                         std::span<const ground::Literal> assumptions, Budget& budget,
                                                         const Settings& settings) {
  Finder finder(program, budget, settings);
  Solver& solver = finder.solver();
  std::vector<std::size_t> needed, candidates(assumptions.size());
  std::iota(candidates.begin(), candidates.end(), 0);

  const auto narrow_if_conflicting = [&] {
    for (const std::size_t position : candidates) solver.assume(finder.lit(assumptions[position]));
    const bool conflicting = !finder.find();
    if (conflicting) {
      std::vector<Lit> failed = solver.failed_assumptions();
      std::ranges::sort(failed);
      std::erase_if(candidates, [&](std::size_t position) {
        return !std::ranges::binary_search(failed, finder.lit(assumptions[position]));
      });
    }
    solver.retract(0);
    return conflicting;
  };

  if (!narrow_if_conflicting()) return std::nullopt;
  while (!candidates.empty()) {
    const std::size_t left_out = candidates.back();
    candidates.pop_back();
    if (narrow_if_conflicting()) continue;
    needed.push_back(left_out);
    solver.add_clause({finder.lit(assumptions[left_out])});
  }
  std::ranges::reverse(needed);
  return needed;
}

}  // namespace propter::search
