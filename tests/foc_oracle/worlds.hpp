// Lists every selection and every structure of a small theory.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "foc_oracle/meaning.hpp"

namespace toy {

struct Model {
  std::array<int, 3> sizes;
  Atoms atoms;
  bool operator==(const Model&) const = default;
};

/// On the fixed domain, or with up to `most_new` created elements. Nothing if there is too much to try.
[[nodiscard]] std::optional<std::vector<Model>> all_models(const Theory& theory, std::optional<int> most_new = {});

/// As the engine prints the model, once for each way to number its created elements.
[[nodiscard]] std::vector<std::string> spellings(const Theory& theory, const Model& model);

/// Calls `visit(meaning, start, selection, chance)` for every outcome of the Ors and every ranking of the Selects.
/// Returns false, having done nothing, if there are too many.
bool for_each_ranking(const Theory& theory,
                      const std::function<void(Meaning&, const Atoms&, const Selection&, double)>& visit);

/// Whether the actual world under such a selection meets the sentences and the structure.
[[nodiscard]] bool is_possible(const Theory& theory, Meaning& meaning, const Atoms& actual, const Selection& selection);

}  // namespace toy
