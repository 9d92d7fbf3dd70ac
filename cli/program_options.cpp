#include "program_options.hpp"

#include "network_options.hpp"
#include "terminal.hpp"

namespace propter::cli {
namespace {

void declare_problog_options(Options& options, LoadOptions& settings) {
  options.value("-a,--arg", "TEXT", settings.arguments, "An item of the list that cmd_args/1 gives");
  options.value("-L,--library", "FOLDER", settings.library_paths, "Look for libraries here too");
  options.ignore_flags(
      "--logspace,--nologspace,--propagate-evidence,--dont-propagate-evidence,--propagate-weights,--unbuffered");
  options.ignore_values("-k,--knowledge,--recursion-limit,-c,--convergence");
}

}  // namespace

ProgramOptions::ProgramOptions(Console& console, Language usual) : console_(console), usual_(usual) {
  console.options.positional("FILE", files, "The program; - is standard input");
  console.options.one_of("--language", settings.language, {{"problog", Language::problog}, {"foc", Language::foc}},
                         "For files whose names do not tell");
  console.options.value("--data", "NAME=CSV", settings.data, "FO(C): read this symbol or type from a table");
  if (usual == Language::problog) declare_problog_options(console.options, settings);
  settings.on_debug = print_to_stderr;
  settings.on_write = [&console](std::string_view text) { console.print_for_program(text); };
}

Language ProgramOptions::language() const {
  if (settings.language) return *settings.language;
  for (const std::string& file : files)
    if (const auto named = language_of(file)) return *named;
  return usual_;
}

Program ProgramOptions::load(std::vector<std::string> paths) const {
  if (paths.empty()) paths.emplace_back("-");
  LoadOptions options = settings;
  // Names that tell are left to the library, which refuses a mix of languages.
  if (language() == usual_ && !language_of(paths.front())) options.language = usual_;
  return Program::load(paths, options, console_.limits());
}

void declare_question(Console& console, Question& question) {
  Options& options = console.options;
  options.value("-q,--query", "ATOM", question.queries, "Ask this of the world after the interventions");
  options.value("-e,--evidence", "ATOM[=false]", question.evidence, "This was observed in the actual world");
  options.value("-i,--intervene", "ATOM=VALUE", question.interventions,
                "Force it: a=true, a=false, 'size(x,_)=big', or =* for each value");
  options.value("--after", "ATOM[=false]", question.after, "A condition on the world after the interventions");
  options.one_of("--method", question.construction,
                 {{"auto", Construction::single_world}, {"twin", Construction::twin}},
                 "Copy only the atoms that need two values, or all");
  declare_networks(console, question.networks);
}

}  // namespace propter::cli
