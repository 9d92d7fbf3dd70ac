// A solver loaded with a ground program, whose answers are models of that program.
#pragma once

#include <optional>

#include "ground/well_founded.hpp"
#include "search/search.hpp"
#include "search/solver/solver.hpp"
#include "search/translate.hpp"
#include "search/unfounded.hpp"

namespace propter::search {

class Finder {
 public:
  Finder(const ground::Program& program, Budget& budget, const Settings& settings);
  Finder(const Finder&) = delete;
  Finder& operator=(const Finder&) = delete;
  /// Reports the figures of the search to the budget.
  ~Finder();

  /// Looks for a model under the solver's assumptions. The solver's assignment is then that model.
  Outcome find(std::uint64_t conflict_limit);
  bool find() { return find(Solver::unlimited) == Outcome::satisfiable; }
  void read(Model& model) const;

  [[nodiscard]] Solver& solver() { return solver_; }
  [[nodiscard]] Lit lit(ground::Literal literal) const { return translation_(literal); }

 private:
  Outcome find_stable_model(std::uint64_t conflict_limit);
  bool accept_if_two_valued();

  const ground::Program& program_;
  Budget& budget_;
  Settings settings_;
  FlatLists<ground::AtomId, ground::RuleId> rules_of_;
  Solver solver_;
  Translation translation_;
  std::optional<UnfoundedSets> unfounded_sets_;
  std::optional<ground::WellFounded> well_founded_;
};

}  // namespace propter::search
