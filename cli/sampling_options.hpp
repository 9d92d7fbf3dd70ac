// The seed of a command that draws samples.
#pragma once

#include <charconv>
#include <functional>
#include <random>

#include "command.hpp"
#include "propter/sample.hpp"

namespace propter::cli {

/// Without the option, each run has a seed of its own. As in ProbLog, a seed need not be a whole number.
inline void declare_seed(Console& console, const char* names, Sampling& sampling) {
  sampling.seed = std::random_device()();
  const auto read = [&sampling](const std::string& text) {
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), sampling.seed);
    if (failure != std::errc{} || end != text.data() + text.size()) sampling.seed = std::hash<std::string>()(text);
  };
  console.options.each(names, "SEED", read, "Draw the same samples each time");
}

}  // namespace propter::cli
