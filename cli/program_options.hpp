// The options that name a program, and those that ask a question of it.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "propter/program.hpp"

namespace propter::cli {

/// Declares FILE... and `--language`; for a command that reads ProbLog, also `-a`, `-L` and the options that pick
/// one of ProbLog's back ends, which change nothing here.
class ProgramOptions {
 public:
  /// `usual` is the language of standard input, and of files whose names tell none.
  explicit ProgramOptions(Console& console, Language usual = Language::problog);

  /// After `console.parse()`: all the files as one program. With no file, standard input.
  [[nodiscard]] Program load() const { return load(files); }
  [[nodiscard]] Program load(std::vector<std::string> paths) const;
  [[nodiscard]] Language language() const;

  std::vector<std::string> files;
  LoadOptions settings;

 private:
  Console& console_;
  Language usual_;
};

/// Declares `-q`, `-e`, `-i`, `--after`, `--method` and the options that bind networks.
void declare_question(Console& console, Question& question);

}  // namespace propter::cli
