// The options that give neural predicates their probabilities.
#pragma once

#include "command.hpp"
#include "propter/networks.hpp"

namespace propter::cli {

/// Declares `--network`, `--outputs`, `--input` and their kin. `console.parse()` loads the networks.
void declare_networks(Console& console, Networks& networks);

}  // namespace propter::cli
