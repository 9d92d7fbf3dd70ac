// The numbers that are learnt, and how they become the weights of a ground program.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ground/question.hpp"

namespace propter::tasks {

/// For each learnt clause, how the weight that its fixed heads leave is shared among its outcomes.
using Shares = std::vector<double>;

class Parameters {
 public:
  /// With `normalize`, a clause with several learnt heads gives no share to "none of them".
  Parameters(const ground::Grounding& grounding, bool normalize);

  [[nodiscard]] Shares start(std::uint64_t seed) const;
  /// Laid out as the program's own.
  [[nodiscard]] std::vector<double> weights(const Shares& shares) const;
  /// The shares that make these expected counts most likely. A clause without counts keeps those it had.
  [[nodiscard]] Shares fit(std::span<const double> counts, Shares shares) const;
  /// Scales each clause's shares to a sum of 1.
  void rescale(Shares& shares) const;
  [[nodiscard]] double head_probability(const Shares& shares, std::size_t clause, std::size_t head) const;

 private:
  struct Pool {
    std::size_t first_share = 0;
    std::vector<std::uint32_t> outcomes;
    double fixed_weight = 0;
  };

  const ground::Grounding& grounding_;
  std::vector<Pool> pools_;
  std::size_t share_count_ = 0;
};

}  // namespace propter::tasks
