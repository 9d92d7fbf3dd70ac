// What lies behind a `Structure`, and the steps that the questions about models share.
#pragma once

#include <memory>
#include <vector>

#include "foc/models/view.hpp"
#include "ground/well_founded.hpp"
#include "propter/structures.hpp"
#include "tasks/foc_program.hpp"

namespace propter {

struct Structure::Data {
  std::shared_ptr<const foc::View> view;
  foc::Assignment model;
  IdVector<ground::AtomId, ground::Truth> consequences;  ///< in place of a model
  std::vector<Causation> trace;
};

namespace tasks {

/// Grounds, adds the figures for `--stats`, and starts the clock of the search.
[[nodiscard]] std::shared_ptr<foc::Expansion> ground_for_search(const std::shared_ptr<const foc::Theory>& theory,
                                                                const foc::Reading& reading, Budget& budget);

/// A minimal set of premises that no model satisfies. The program with them must have no model.
[[nodiscard]] std::vector<foc::Premise> find_conflict(const foc::Expansion& expansion, Budget& budget);

}  // namespace tasks
}  // namespace propter
