// Answers and gradients from a circuit whose output 0 is D = P(evidence) and whose output 1 + i is
// N_i = P(query i and evidence). The answer to query i is Q_i = N_i / D.
//
// A gradient has an entry per input: the rate of change as mass moves to that outcome from all outcomes of its
// choice in proportion. For Q that is (N_j - Q D_j) / D, where N_j and D_j have the choice fixed to outcome j.
// So sum_j p_j g_j = 0, and the derivative for a head whose "rest" outcome makes room for it is g_head - g_rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/scaled.hpp"
#include "circuit/circuit.hpp"

namespace propter::circuit {

/// One row's values in a block that interleaves several rows.
template <class T>
struct Strided {
  T* first;
  std::size_t stride;
  T& operator[](std::size_t index) const { return first[index * stride]; }
};

/// Every setting gives the same answers, up to rounding. All but `best` are for tests and measurements.
enum class Instructions : std::uint8_t { best, avx2, baseline, scalar, scaled };

/// A batch is cut into at most this many parts. One thread visits a part's rows, in an order that never varies.
inline constexpr std::size_t max_parts = 32;

struct Gradient {
  std::size_t row;
  std::size_t direction;
  std::size_t part;
  Strided<const double> weights;
  std::span<const double> values;
};

/// Rows to evaluate. The functions are called from several threads at once, and may throw.
/// A row whose evidence is impossible gets NaN for its answers and gradients.
struct Batch {
  std::size_t rows = 0;
  /// Sets every input of a row.
  std::function<void(std::size_t row, Strided<double> weights)> load;
  /// The answers, and what is differentiated, are log Q instead of Q. A query with Q = 0 then has no gradient.
  bool logarithms = false;

  // Results. Any of them may be left empty.
  std::span<double> answers;  ///< [rows, queries]
  std::span<Scaled> evidence;

  /// The number of reverse passes per row. Each differentiates u_0 log D + sum_i u_(1+i) Q_i.
  std::size_t directions = 0;
  /// The inputs are grouped into choices of these sizes.
  std::span<const std::uint32_t> choice_sizes;
  /// Sets the entries of u that are not 0.
  std::function<void(std::size_t row, std::size_t direction, std::span<double> upstream)> seed;
  /// Called once per row and direction.
  std::function<void(const Gradient&)> store;

  bool capped = true;    ///< an answer that rounding took above 1 is 1
  bool threaded = true;  ///< may use the budget's threads
  Instructions instructions = Instructions::best;
};

/// One row per vector lane, in plain doubles. Rows on which those underflow are done again as `Scaled`.
void evaluate(const Circuit& circuit, const Batch& batch, Budget& budget);

/// The outputs themselves, for one row.
[[nodiscard]] std::vector<Scaled> outputs(const Circuit& circuit, std::span<const double> weights);

/// The plain derivative of output 0 with respect to each input, for one row.
[[nodiscard]] std::vector<Scaled> derivatives(const Circuit& circuit, std::span<const double> weights);

struct Expectation {
  /// Per input: the sum over the rows of P(outcome | the row's evidence).
  std::vector<double> counts;
  double log_likelihood = 0;
  /// They add nothing to the counts or the likelihood.
  std::vector<std::size_t> impossible_rows;
};

/// The E-step of expectation maximisation. Row r counts `multiplicities[r]` times.
[[nodiscard]] Expectation expected_counts(const Circuit& circuit, std::span<const std::uint32_t> choice_sizes,
                                          std::span<const double> multiplicities,
                                          std::function<void(std::size_t row, Strided<double> weights)> load,
                                          Budget& budget);

/// For `Batch::choice_sizes`, from a ground program's weights.
template <class ChoiceId>
[[nodiscard]] std::vector<std::uint32_t> choice_sizes(const FlatLists<ChoiceId, double>& weights) {
  std::vector<std::uint32_t> sizes;
  sizes.reserve(weights.size());
  for (const ChoiceId choice : weights.ids()) sizes.push_back(static_cast<std::uint32_t>(weights[choice].size()));
  return sizes;
}

}  // namespace propter::circuit
