// What lies behind a `Program`, and the frame round every call of the public API.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/source.hpp"
#include "ground/question.hpp"
#include "propter/program.hpp"

namespace propter {
namespace tasks {

/// What to ground besides a `Question`.
struct Scope {
  /// Atoms, or patterns with a blank, that each evaluation may observe or force in its own way.
  std::vector<std::string> observable;
  std::vector<std::string> forcible;
  bool keep_all = false;           ///< fold no atom away, however certain
  bool file_queries = true;        ///< ask the program's own queries too
  bool file_conditions = true;     ///< take its own evidence and interventions too
  bool decisions = false;          ///< allow decisions, and ground the utilities
  bool learning = false;           ///< allow `t(_)`, and list the learnt clauses
  std::size_t max_steps = 0;       ///< as in `ground::Request`
  std::size_t creation_depth = 0;  ///< the same
};

}  // namespace tasks

/// Each language derives from this.
struct Program::Data {
  explicit Data(Language own_language) : language(own_language) {}
  virtual ~Data() = default;

  /// The probabilistic reading of the program. `with_request` has the request's texts added to `sources`.
  [[nodiscard]] virtual ground::Grounding ground(const Sources& with_request, const ground::Request& request,
                                                 const tasks::Scope& scope, Budget& budget) const = 0;
  /// The names of the networks that it declares.
  [[nodiscard]] virtual std::vector<std::string> networks() const { return {}; }

  Language language;
  Sources sources;
};

namespace tasks {

/// They add the files that the texts load to `sources`, which the caller then stores in the result.
[[nodiscard]] std::shared_ptr<Program::Data> load_problog(Sources& sources, std::span<const Span> texts,
                                                          const LoadOptions& options, Budget& budget);
[[nodiscard]] std::shared_ptr<Program::Data> load_foc(Sources& sources, std::span<const Span> texts,
                                                      const LoadOptions& options, Budget& budget);

struct Call {
  const Program::Data& program;
  Sources sources;  ///< the program's, and the texts that this call adds
  Budget budget;

  /// Gives each text of an option a place, for messages. `option` is as in "--query".
  [[nodiscard]] std::vector<Span> add_texts(const char* option, const std::vector<std::string>& texts);
  /// Refuses a program of the other language. `question` is the command's name.
  void require(Language language, const char* question) const;
};

/// Runs `work(call)` within the limits, and turns its diagnostics into `Error`s.
template <class Work>
auto run(const Program& program, const Limits& limits, Work&& work) {
  Call call{program.data(), program.data().sources, Budget(limits)};
  return with_places(call.sources, [&] { return work(call); });
}

/// The same for `work(budget)`, which has no source text to point into.
template <class Work>
auto run_without_program(const Limits& limits, Work&& work) {
  Budget budget(limits);
  return with_places(Sources(), [&] { return work(budget); });
}

}  // namespace tasks
}  // namespace propter
