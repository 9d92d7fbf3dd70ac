// The uses of `prob` that go through a compiled model: a model file, `--batch`, and a folder of pictures.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "program_options.hpp"
#include "propter/prob.hpp"

namespace propter::cli {

class ModelOptions {
 public:
  /// Declares `--batch`.
  ModelOptions(Console& console, const ProgramOptions& input, const Question& question);

  /// After `console.parse()`: whether the command line is one of these uses.
  [[nodiscard]] bool apply() const;
  /// `write` takes all answers but those of `--batch`, with the picture that they are for, if any.
  void answer(const std::function<void(const std::string& file, const std::vector<Answer>&)>& write) const;

 private:
  [[nodiscard]] bool reads_model() const;
  void answer_rows() const;

  Console& console_;
  const ProgramOptions& input_;
  const Question& question_;
  std::string batch_;
};

}  // namespace propter::cli
