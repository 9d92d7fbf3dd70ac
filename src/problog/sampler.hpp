// Worlds drawn one at a time, grounding only what each needs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "problog/problog.hpp"

namespace propter::problog {

struct SampledAtom {
  std::string name;
  bool holds = false;
  std::string value;  ///< the number drawn, if the atom has a distribution such as `normal(180,8)`
};

struct SampledWorld {
  bool accepted = true;              ///< it fits the evidence and the `after` conditions; otherwise the rest is empty
  std::vector<SampledAtom> queries;  ///< every ground query, and the true instances of the others
  std::vector<SampledAtom> choices;  ///< the heads of the choices that were drawn, if they are asked for
  double probability = 1;            ///< of the discrete outcomes that were drawn
};

/// Whether the program has distributions, `value/2`, `sample/2` or `previous/2`, which `ground` refuses.
[[nodiscard]] bool needs_sampler(const Program& program);

/// Also for programs whose whole grounding is infinite. An intervention is sampled as a second world that reads the
/// same draws. The sources, the environment and the budget must outlive the sampler.
class Sampler {
 public:
  Sampler(std::shared_ptr<const Program> program, const Sources& sources, const ground::Request& request,
          const Options& options, const Environment& environment, Budget& budget, std::uint64_t seed);
  ~Sampler();
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

  /// `previous/2` sees the last world that was accepted.
  [[nodiscard]] SampledWorld draw(bool with_choices = false);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace propter::problog
