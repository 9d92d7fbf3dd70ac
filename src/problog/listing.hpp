// A loaded program, described and printed.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "problog/problog.hpp"

namespace propter::problog {

struct ListedClause {
  Span span;            ///< also that of its ground rules and choices
  std::string text;     ///< with the final period
  bool learnt = false;  ///< it has a `t(...)` head
};

/// The clauses and directives of the texts that were given to `load`, in order.
[[nodiscard]] std::vector<ListedClause> list_clauses(const Program& program, const Sources& sources, Budget& budget);

/// One `nn(...)` annotation.
struct NetworkUse {
  enum class Kind { fact, embedding, choice };  // nn/2, nn/3, nn/4
  Kind kind = Kind::choice;
  std::string network;
  std::size_t input_count = 0;
  std::vector<std::string> outcomes;
  Span span;
};

[[nodiscard]] std::vector<NetworkUse> list_networks(const Program& program);

struct NetworkOutput {
  std::string network;
  std::vector<std::string> inputs;    ///< terms, as `NeuralCall` has them
  std::vector<double> probabilities;  ///< one per outcome, or one in all for nn/2
};

/// The program in plain ProbLog: each neural clause becomes a clause per output that fits it.
[[nodiscard]] std::string materialize(const Program& program, const Sources& sources,
                                      std::span<const NetworkOutput> outputs, Budget& budget);

}  // namespace propter::problog
