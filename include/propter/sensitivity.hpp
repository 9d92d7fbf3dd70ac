// Which input probabilities does an answer depend on, and how much?
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "propter/prob.hpp"

namespace propter {

/// What the interventions leave of a choice's way to the queries.
enum class Influence : std::uint8_t {
  kept,
  evidence_only,  ///< they cut it, but the evidence still depends on the choice
  removed,        ///< they cut it, so the derivative is exactly 0
};

[[nodiscard]] constexpr const char* note_on(Influence influence) {
  if (influence == Influence::kept) return "";
  return influence == Influence::removed ? "removed by the intervention" : "only through the evidence";
}

/// A probabilistic fact or rule instance, or one outcome of a many-valued choice.
struct ChoiceInfo {
  std::string name;
  double probability = 0;
  Influence influence = Influence::kept;
};

struct QuerySensitivity {
  std::string query;
  double probability = 0;
  /// One per choice. For a fact, the derivative. For an outcome of a many-valued choice, the rate of change as mass
  /// moves to it from all outcomes in proportion.
  std::vector<double> gradients;
  std::vector<std::uint32_t> ranking;  ///< the choices, by falling size of their gradient
  std::optional<Interval> interval;    ///< holds the answer under every error that was allowed
};

struct Sensitivity {
  std::vector<ChoiceInfo> choices;
  std::vector<QuerySensitivity> queries;  ///< sorted by their text
  double evidence_probability = 1;
  double log_evidence_probability = 0;
  double amplification = 1;  ///< 1 / P(evidence), which bounds every gradient
};

/// Each error names a network or a choice, and the total variation distance by which each of its distributions may
/// be off.
[[nodiscard]] Sensitivity sensitivity(const Program& program, const Question& question = {},
                                      const std::vector<std::pair<std::string, double>>& errors = {},
                                      const Limits& limits = {});

}  // namespace propter
