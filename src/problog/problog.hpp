// From ProbLog text to a ground program.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "ground/question.hpp"

namespace propter::problog {

/// A loaded program. It never changes, so threads may ground it at the same time.
struct Program;

/// What a program can reach outside itself. Any of the functions may be empty.
struct Environment {
  std::vector<std::string> arguments;           ///< for `cmd_args/1`
  std::vector<std::string> library_paths;       ///< folders that `library(NAME)` is looked for in
  std::function<void(std::string_view)> write;  ///< takes the text of `write`, `writenl` and `nl`
  std::function<void(std::string_view)> debug;  ///< takes the text of `debugprint`
  /// For `subquery`: the probability of each query given the evidence. There are no interventions.
  std::function<std::vector<double>(const ground::Grounding&)> infer;
};

/// Reads the texts as one program and runs its directives. The files and libraries that it loads are added to
/// `sources`. A text whose name ends in `.bif` is read as a Bayesian network.
[[nodiscard]] std::shared_ptr<const Program> load(Sources& sources, std::span<const Span> texts,
                                                  const Environment& environment, Budget& budget);

struct Options {
  bool file_queries = true;     ///< ask the program's own `query/1`
  bool file_conditions = true;  ///< take its own `evidence`, `evidence_after` and `intervene`
  /// Allow `t(_)`, which starts at an even share, and fill `Grounding::learnt`. `t(0.3)` is always allowed.
  bool learning = false;
  /// Allow `?::a` and `decision/1`, and fill `Question::utilities`. A single decision has the outcomes "yes" and
  /// rest; `?::a; ?::b` has no rest.
  bool decisions = false;
};

/// Grounds what the question needs. `sources` is the program's, or a copy with the request's texts added.
///
/// A weighted choice has an outcome per head, in the order of the clause, and then the rest. Neural choices get even
/// weights, and only nn/2 has a rest. Queries keep the order in which they were asked, without repeats.
[[nodiscard]] ground::Grounding ground(const std::shared_ptr<const Program>& program, const Sources& sources,
                                       const ground::Request& request, const Options& options,
                                       const Environment& environment, Budget& budget);

/// One observation in an example: of `grounding.question.queries[query]`.
struct Observation {
  std::uint32_t query = 0;
  bool value = true;
};

struct Examples {
  ground::Grounding grounding;  ///< its queries are the atoms that some example observes
  std::vector<std::vector<Observation>> observations;
  std::vector<Span> spans;  ///< of each example
};

/// Reads examples (`evidence` clauses, between lines of `---`) and grounds the program once for all of them.
[[nodiscard]] Examples ground_examples(const std::shared_ptr<const Program>& program, const Sources& sources,
                                       std::span<const Span> texts, const Environment& environment, Budget& budget);

}  // namespace propter::problog
