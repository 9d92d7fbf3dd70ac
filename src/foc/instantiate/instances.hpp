// The instances of a chooser: where it may be relevant, and what it may pick there.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "foc/instantiate/grounder.hpp"

namespace propter::foc {

struct Instance {
  struct Candidate {
    Row pick = no_row;  ///< none for the branch of a weighted `Or` that does nothing
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Value weight = 1;  ///< a real
    Literal chosen;
    Literal raced = never;  ///< that it qualifies, if it has entered a race; `chosen` then implies it
  };

  /// What must hold for the candidate to qualify.
  [[nodiscard]] std::span<const Literal> conditions(const Candidate& candidate) const {
    return std::span(literals).subspan(candidate.begin, candidate.end - candidate.begin);
  }

  ChooserId chooser;
  Literal relevant;
  Literal idle = never;  ///< that none of the candidates is chosen
  std::vector<Candidate> candidates;
  std::vector<Literal> literals;
  std::vector<Value> tuple;  ///< scratch
};

/// Fills in the candidates for the context that is in the slots, adding their rows unless a recursion has done so.
void gather_candidates(Grounder& grounder, Instance& instance, bool cyclic);

/// Sets each candidate's `chosen` to an outcome of a weighted choice, or to its winning a race.
void draw_by_chance(Grounder& grounder, Instance& instance);

}  // namespace propter::foc
