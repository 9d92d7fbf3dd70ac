// Estimates and random worlds of a ground program. The results depend on the seed, and not on the threads.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/scaled.hpp"
#include "circuit/circuit.hpp"
#include "ground/program.hpp"

namespace propter::sample {

/// Common conditions are met by rejection. Rare ones are met exactly through their circuit or, failing that, by
/// weighting. All give the same answers in the limit. All but `automatic` are for tests and measurements.
enum class Method : std::uint8_t { automatic, rejection, weighting };

struct Request {
  std::span<const ground::Literal> conditions;  ///< the program's constraints are conditions too
  std::span<const ground::Literal> queries;
  std::uint64_t samples = 0;  ///< how many worlds are to count
  std::uint64_t seed = 0;
  Method method = Method::automatic;
  /// A circuit for the probability of the conditions, if one is cheap. It is asked for only if they are rare.
  std::function<std::optional<circuit::Circuit>()> compile_conditions;
};

/// An estimate with its 95% interval.
struct Proportion {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Estimates {
  std::vector<Proportion> queries;
  Scaled evidence;  ///< an estimate too; it is 0, and the rest is empty, if the conditions are plainly impossible
  std::uint64_t drawn = 0;
  /// The number of equally weighted samples that the worlds are worth. It falls short of the request if they come
  /// too slowly.
  double effective = 0;
};

/// Both throw `too_few_samples`, or a `NegativeCycle` diagnostic if a literal is undefined in a world that is drawn.
[[nodiscard]] Estimates estimate(const ground::Program& program, const Request& request, Budget& budget);
/// Calls `visit` with the values of the queries in each world. False if the conditions are plainly impossible.
bool draw_worlds(const ground::Program& program, const Request& request, Budget& budget,
                 const std::function<void(std::span<const char>)>& visit);

// For samplers that draw their worlds elsewhere.

[[nodiscard]] Proportion wilson_interval(double share, double samples);
/// Whether so few of the worlds count that it is time to give up.
[[nodiscard]] bool is_hopeless(double effective, std::uint64_t drawn);
/// Throws unless that many samples, of those wanted, bear an estimate.
void require_enough(double effective, std::uint64_t wanted, std::uint64_t drawn);
[[nodiscard]] Diagnostic too_few_samples(double effective, std::uint64_t drawn);

}  // namespace propter::sample
