#include <sys/resource.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "command.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace propter::cli {
namespace {

/// `512M`, `1.5GiB`, or a number of bytes.
std::size_t read_size(const std::string& text) {
  double amount = 0;
  std::string unit(std::from_chars(text.data(), text.data() + text.size(), amount).ptr);
  std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (unit.ends_with('B')) unit.resize(unit.size() - (unit.ends_with("IB") ? 2 : 1));
  const std::size_t power = unit.empty() ? 0 : std::string_view(" KMGT").find(unit.front());
  if (unit.size() <= 1 && power != std::string_view::npos) {
    amount = std::ldexp(amount, 10 * static_cast<int>(power));
    if (amount >= 1 && amount < 0x1p63) return static_cast<std::size_t>(amount);
  }
  throw usage_error("expected a size such as 512M or 6G, not '" + text + "'");
}

}  // namespace

Console::Console(const Command& command, std::vector<std::string> arguments)
    : options("propter " + std::string(command.name), command.summary, command.example),
      arguments_(std::move(arguments)),
      json_(std::ranges::count(arguments_, "--json") > 0) {  // known early, for errors in the command line
  limits_.on_progress = [this](const Progress& progress) { on_progress(progress); };
  limits_.on_warning = [this](const std::string& message) { warn(message); };
}

void Console::offer_output_file() {
  options.value("-o,--output", "FILE", output_path_, "Write the answer to this file");
}

void Console::parse() {
  bool statistics = false;
  options.heading("Every command");
  options.flag("--json", json_, "Answer in JSON");
  options.value("-t,--timeout", "SECONDS", limits_.timeout_seconds, "Stop after this long");
  options.each(
      "--max-memory", "SIZE", [&](const std::string& text) { limits_.max_memory_bytes = read_size(text); },
      "Stop at this much memory, such as 6G (default: 3/4 of the machine's)");
  options.value("--threads", "N", limits_.threads, "Use at most N threads (default: one per core)");
  options.flag("--stats,-v,--verbose", statistics, "Print sizes and times on standard error");
  options.parse(arguments_);

  constexpr unsigned most_threads = 1024;
  if (limits_.timeout_seconds < 0) throw usage_error("--timeout cannot be negative");
  if (limits_.threads > most_threads) throw usage_error("--threads is at most " + std::to_string(most_threads));
  if (limits_.timeout_seconds > 0) Signals::set_deadline(limits_.timeout_seconds);
  if (statistics) limits_.statistics = &statistics_;
  if (!output_path_.empty() && output_path_ != "-") out.redirect(output_path_);
  for (const auto& finish : finishers_) finish();
}

double Console::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Console::on_progress(Progress progress) const {
  Signals::throw_if_interrupted();
  progress.seconds = seconds();
  if (limits_.timeout_seconds > 0 && progress.seconds > limits_.timeout_seconds)
    throw Error(Failure::limit, "Timeout",
                "reached the time limit of " + shortest(limits_.timeout_seconds) + " s" +
                    (progress.stage.empty() ? "" : " while " + std::string(progress.stage)));
  show_progress(progress);
}

void Console::warn(std::string_view message) {
  out.flush();
  print_to_stderr("warning: " + std::string(message) + "\n");
}

void Console::print_for_program(std::string_view text) {
  if (json_ || !output_path_.empty()) return print_to_stderr(text);
  out << text;
  if (text.ends_with('\n')) out.flush();
}

void Console::report(const Error& error) {
  status = std::max(status, static_cast<int>(error.failure));
  out.flush();
  print_to_stderr(error.render());
  if (!json_) return;
  Json json(out);
  json.object([&] {
    json.key("error").object([&] {
      json.field("kind", error.kind);
      json.field("message", error.what());
      if (error.place) {
        json.field("file", error.place->file);
        json.field("line", error.place->line);
        json.field("column", error.place->column);
      }
      if (!error.help.empty()) json.field("help", error.help);
    });
  });
}

void Console::report_statistics() {
  if (limits_.statistics == nullptr) return;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  statistics_.emplace_back("total seconds", seconds());
  statistics_.emplace_back("peak memory MiB", std::round(static_cast<double>(usage.ru_maxrss) / 1024));
  std::string text;
  for (const auto& [name, amount] : statistics_)
    text += name + ": " + significant(amount, amount == std::round(amount) ? 15 : 4) + "\n";
  print_to_stderr(text);
}

}  // namespace propter::cli
