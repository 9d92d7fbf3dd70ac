// A `Program` in ProbLog.
#pragma once

#include <memory>

#include "problog/problog.hpp"
#include "tasks/call.hpp"

namespace propter::tasks {

struct ProblogProgram : Program::Data {
  explicit ProblogProgram(LoadOptions load_options) : Data(Language::problog), options(std::move(load_options)) {}

  /// Refuses a program in FO(C). `question` is the command's name.
  [[nodiscard]] static const ProblogProgram& of(const Call& call, const char* question);

  [[nodiscard]] ground::Grounding ground(const Sources& with_request, const ground::Request& request,
                                         const Scope& scope, Budget& budget) const override;
  [[nodiscard]] std::vector<std::string> networks() const override;
  /// `subquery` spends from the budget, which must outlive the result.
  [[nodiscard]] problog::Environment environment(Budget& budget) const;

  LoadOptions options;
  std::vector<Span> texts;
  std::shared_ptr<const problog::Program> clauses;
};

}  // namespace propter::tasks
