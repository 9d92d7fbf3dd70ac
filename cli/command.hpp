// What a command is, and what it is given.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"
#include "options.hpp"
#include "output.hpp"
#include "propter/limits.hpp"

namespace propter::cli {

class Console;

/// `run` declares its options on `console.options`, calls `console.parse()`, asks the library, and writes to
/// `console.out`. It lets errors pass.
struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  void (*run)(Console& console);
};

/// In the order of `propter --help`.
[[nodiscard]] std::span<const Command* const> commands();

/// One run of a command.
class Console {
 public:
  Console(const Command& command, std::vector<std::string> arguments);

  /// Declares `-o FILE`, which sends `out` to that file.
  void offer_output_file();
  /// `parse` ends by calling it, for options that only make sense together.
  void after_parsing(std::function<void()> finish) { finishers_.push_back(std::move(finish)); }
  /// Adds the options that every command takes, and reads the command line.
  void parse();

  [[nodiscard]] bool json() const { return json_; }
  /// For every call of the library. The time limit holds for all the calls together.
  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// A line on standard error.
  void warn(std::string_view message);
  /// What the program itself writes. It goes to standard error if it would spoil JSON or the file of `-o`.
  void print_for_program(std::string_view text);

  /// Prints the error, and makes it the exit status.
  void report(const Error& error);
  /// Prints the figures, if `--stats` asked for them.
  void report_statistics();

  Options options;
  Output out;
  int status = 0;  ///< the exit status; a command whose answer is `unknown` sets it to 3

 private:
  void on_progress(Progress progress) const;
  [[nodiscard]] double seconds() const;

  std::vector<std::string> arguments_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool json_ = false;
  std::string output_path_;
  std::vector<std::function<void()>> finishers_;
  Statistics statistics_;
  Limits limits_;
};

}  // namespace propter::cli
