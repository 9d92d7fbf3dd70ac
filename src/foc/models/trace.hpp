// What caused each atom of a model.
#pragma once

#include <string>
#include <vector>

#include "foc/models/view.hpp"

namespace propter::foc {

struct Causation {
  std::string atom;
  Span law;
  std::vector<std::string> because;  ///< atoms that held, and absences as `~p(a)`
};

/// The shown atoms, each after its causes. The expansion must have been made with `keep_all`.
[[nodiscard]] std::vector<Causation> trace(const View& view, const Assignment& assignment, Budget& budget);

}  // namespace propter::foc
