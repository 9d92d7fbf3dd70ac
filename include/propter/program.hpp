// A program of either language, and what may be asked of it. Each question is a function in a header of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "propter/error.hpp"
#include "propter/limits.hpp"
#include "propter/networks.hpp"

namespace propter {

enum class Language : std::uint8_t { problog, foc };

/// The language that a file's name stands for, if any.
[[nodiscard]] std::optional<Language> language_of(std::string_view path);

struct LoadOptions {
  /// Without it, the files' names decide. Text, and names that tell nothing, are ProbLog.
  std::optional<Language> language;
  std::vector<std::string> library_paths;  ///< where `library(NAME)` is looked for too
  std::vector<std::string> arguments;      ///< the list that `cmd_args/1` gives
  /// For FO(C): the name of a type or a symbol, and the CSV file that gives it.
  std::vector<std::pair<std::string, std::string>> data;
  /// They receive what the program prints with `write` and its kin, and with `debugprint`.
  std::function<void(std::string_view)> on_write;
  std::function<void(std::string_view)> on_debug;
};

/// Immutable, so copies are cheap and threads may share one.
class Program {
 public:
  /// The files are one program. "-" is standard input.
  [[nodiscard]] static Program load(const std::vector<std::string>& paths, const LoadOptions& options = {},
                                    const Limits& limits = {});
  /// `name` stands for the text in messages.
  [[nodiscard]] static Program parse(std::string text, const LoadOptions& options = {}, const Limits& limits = {},
                                     std::string name = "<text>");

  [[nodiscard]] Language language() const;

  struct Data;
  [[nodiscard]] const Data& data() const { return *data_; }

 private:
  explicit Program(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

/// How the actual world and the world after the interventions become one program. The answers are the same.
enum class Construction : std::uint8_t {
  single_world,  ///< copies only the atoms that need two values
  twin,          ///< copies every derived atom
};

/// Each text is written as on the command line, and adds to what the program itself asks.
struct Question {
  std::vector<std::string> queries;        ///< `slippery`, `path(a,_)`: about the world after the interventions
  std::vector<std::string> evidence;       ///< `wet`, `wet=false`: about the actual world
  std::vector<std::string> interventions;  ///< `sprinkler=false`, `colour(ball,_)=red`, `colour(ball,_)=*`
  std::vector<std::string> after;          ///< like evidence, but about the world after the interventions
  Construction construction = Construction::single_world;
  Networks networks;
  bool file_queries = true;  ///< ask the program's own queries too
};

}  // namespace propter
