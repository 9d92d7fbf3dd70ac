// A race in one world. Entrants are met in turn, and one that qualifies takes the lead with the chance
// (its weight) / (the weight of all so far that qualify). So only that running total has to be known.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "foc/expansion.hpp"
#include "foc/instantiate/gates.hpp"

namespace propter::foc {

/// Each total weight that may have qualified, as a real, with the literal that says so. Exactly one holds.
using Totals = std::map<Value, Literal>;

struct Runner {
  Row pick;
  Value weight;
  Literal runs;
};

struct Heat {
  std::vector<Literal> wins;
  Literal unbeaten = always;  ///< no runner beats those that the heat started from
  Totals totals;
};

class Track {
 public:
  Track(Expansion& expansion, ChooserId chooser, Budget& budget)
      : expansion_(expansion),
        reals_(expansion.universe.reals),
        gates_(expansion.program),
        chooser_(chooser),
        budget_(budget) {}

  /// `start` are the totals of earlier runners. `name` tells this heat's choices from those of the race's other heats.
  Heat run(std::span<const Runner> runners, Totals start, std::string_view name);
  /// That the best of one field beats the best of another.
  Literal beats(const Totals& challengers, const Totals& holders, Row pick);

  Gates& gates() { return gates_; }

 private:
  /// An outcome for each weight, with a chance in proportion to it, and a rest for `others`.
  std::vector<Literal> draw(std::span<const Runner> runners, Value others, std::string remark);
  Literal any_way(const std::vector<std::vector<Literal>>& ways);

  Expansion& expansion_;
  Reals& reals_;
  Gates gates_;
  ChooserId chooser_;
  Budget& budget_;
};

}  // namespace propter::foc
