// Gives the winners of races their rules, over plain independent choices. No ranking is ever listed.
#pragma once

#include "foc/expansion.hpp"
#include "ground/question.hpp"

namespace propter::foc {

/// The evidence may be moved to atoms that no intervention touches.
/// Throws if a race's qualification depends on its own outcome.
void run_races(Expansion& expansion, ground::Question& question, Budget& budget);

}  // namespace propter::foc
