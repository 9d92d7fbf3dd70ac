// The probabilistic reading of an FO(C) theory, as the ground program that every probabilistic question works on.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "foc/theory.hpp"
#include "ground/question.hpp"

namespace propter::foc {

struct ChanceOptions {
  /// With no query in the request, ask for every atom that the causal theory can cause.
  bool default_queries = true;
  /// Whether a program has a model. It proves that creation stops where grounding alone cannot see it.
  std::function<bool(const ground::Program&)> is_satisfiable;
};

[[nodiscard]] ground::Grounding ground(const std::shared_ptr<const Theory>& theory, const Sources& sources,
                                       const ground::Request& request, const ChanceOptions& options, Budget& budget);

/// The Real functions that stand for networks.
[[nodiscard]] std::vector<std::string> list_networks(const Theory& theory);

}  // namespace propter::foc
