// How far an answer Q = N / D can move when some of its choices' distributions are off.
#pragma once

#include <span>

#include "propter/prob.hpp"

namespace propter::stats {

/// N_j and D_j are N and D with the choice fixed to outcome j.
struct DoubtfulChoice {
  double error;  ///< in total variation
  std::span<const double> weights;
  std::span<const double> answer_gradient;    ///< (N_j - Q D_j) / D
  std::span<const double> evidence_gradient;  ///< D_j / D - 1
};

/// Always holds the answer, and is never wider than Q ± sum(errors) / D. For one choice it is the narrowest such.
[[nodiscard]] Interval bound_answer(double answer, double evidence, std::span<const DoubtfulChoice> choices);

}  // namespace propter::stats
