// A `Program` in FO(C).
#pragma once

#include <memory>

#include "foc/theory.hpp"
#include "tasks/call.hpp"

namespace propter::tasks {

struct FocProgram : Program::Data {
  explicit FocProgram(std::shared_ptr<const foc::Theory> read) : Data(Language::foc), theory(std::move(read)) {}

  /// Refuses a program in ProbLog. `question` is the command's name.
  [[nodiscard]] static const FocProgram& of(const Call& call, const char* question);

  [[nodiscard]] ground::Grounding ground(const Sources& with_request, const ground::Request& request,
                                         const Scope& scope, Budget& budget) const override;
  [[nodiscard]] std::vector<std::string> networks() const override;

  std::shared_ptr<const foc::Theory> theory;
};

}  // namespace propter::tasks
