// What all models share: starts from one model, and looks for one that contradicts each of its literals.
#include <algorithm>

#include "search/finder.hpp"
#include "search/search.hpp"

namespace propter::search {

std::optional<std::vector<ground::Literal>> consequences(const ground::Program& program,
                                                         std::span<const ground::AtomId> atoms, Budget& budget,
                                                         const Settings& settings) {
  Finder finder(program, budget, settings);
  Solver& solver = finder.solver();
  if (!finder.find()) return std::nullopt;
  std::vector<ground::Literal> shared, candidates;
  candidates.reserve(atoms.size());
  for (const ground::AtomId atom : atoms) candidates.emplace_back(atom, solver.is_true(finder.lit(atom)));

  bool model_is_new = true;
  while (!candidates.empty()) {
    solver.retract(0);
    // Trying the opposite of every candidate first lets one model refute many.
    if (model_is_new)
      for (const ground::Literal candidate : candidates) solver.favour(~finder.lit(candidate));
    const Lit tested = finder.lit(candidates.back());
    solver.assume(~tested);
    model_is_new = finder.find();
    if (model_is_new) {
      std::erase_if(candidates, [&](ground::Literal candidate) { return !solver.is_true(finder.lit(candidate)); });
    } else {
      solver.add_clause({tested});
      shared.push_back(candidates.back());
      candidates.pop_back();
    }
  }
  std::ranges::reverse(shared);
  return shared;
}

}  // namespace propter::search
