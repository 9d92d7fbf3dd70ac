#include "run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>

#include "command.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace propter::cli {
namespace {

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : *found;
}

std::string overview() {
  std::string text =
      "Exact counterfactuals and causal models, for ProbLog and FO(C) programs.\n\n"
      "Usage: propter COMMAND FILE... [OPTIONS]\n"
      "       propter FILE... [OPTIONS]          the same as `propter prob`\n\nCommands:\n";
  for (const Command* command : commands())
    text.append("  ").append(command->name).append(13 - command->name.size(), ' ').append(command->summary) += '\n';
  return text + "\n`propter COMMAND --help` gives a command's options, and an example.\n";
}

/// For a first argument that names no command: answers `--help` and `--version`, and catches a misspelt command.
void check_bare_start(const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    if (isatty(STDIN_FILENO) != 0) throw HelpRequest{overview()};
    return;
  }
  const std::string& first = arguments.front();
  if (first == "--help" || first == "-h" || first == "help") throw HelpRequest{overview()};
  if (first == "--version") throw HelpRequest{"propter " PROPTER_VERSION "\n"};
  if (first.find_first_of("-./") == std::string::npos && access(first.c_str(), F_OK) != 0)
    throw usage_error("'" + first + "' is neither a command nor a file", "`propter --help` lists the commands");
}

Error timeout_or(const Error& error) {
  if (!Signals::past_deadline() || !std::string_view(error.what()).ends_with(std::generic_category().message(EINTR)))
    return error;
  return {Failure::limit, "Timeout", "reached the time limit while waiting to read or write"};
}

template <class Work>
void attempt(Console& console, Work work) {
  const auto fail = [&](const Error& error) {
    Signals::throw_if_interrupted();  // a read that Ctrl-C cut short is no error
    console.out.abandon();
    console.report(timeout_or(error));
  };
  try {
    work();
    console.out.finish();
  } catch (const HelpRequest& help) {
    console.out << help.text;
  } catch (const Error& error) {
    fail(error);
  } catch (const std::bad_alloc&) {
    fail({Failure::limit, "MemoryLimit", "out of memory"});
  }
  console.out.finish();
}

}  // namespace

int run(std::vector<std::string> arguments) {
  constexpr int ended_by_signal = 128;
  const Signals signals;
  if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
  const Command* named = arguments.empty() ? nullptr : find_command(arguments.front());
  if (named != nullptr) arguments.erase(arguments.begin());
  const Command& command = named != nullptr ? *named : *find_command("prob");
  Console console(command, arguments);
  try {
    attempt(console, [&] {
      if (named == nullptr) check_bare_start(arguments);
      command.run(console);
    });
    console.report_statistics();
  } catch (const ClosedPipe&) {
    console.status = ended_by_signal + SIGPIPE;
  } catch (const Interrupted&) {
    console.status = ended_by_signal + SIGINT;
  } catch (const Error& unwritable) {
    const Error error = timeout_or(unwritable);
    print_to_stderr(error.render());
    console.status = static_cast<int>(error.failure);
  }
  erase_progress();
  return console.status;
}

}  // namespace propter::cli
