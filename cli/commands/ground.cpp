#include "propter/ground.hpp"

#include "answer_text.hpp"
#include "program_options.hpp"
#include "propter/report.hpp"

namespace propter::cli {
namespace {

void run_ground(Console& console) {
  using Format = GroundOptions::Format;
  ProgramOptions input(console);
  Question question;
  GroundOptions settings;
  std::optional<Format> format = settings.format;  // none for the graph
  declare_question(console, question);
  Options& options = console.options;
  options.one_of("--format", format, {{"pl", Format::problog}, {"cnf", Format::cnf}, {"dot", std::nullopt}},
                 "ProbLog, weighted DIMACS, or the causal graph for Graphviz");
  options.flag("--keep-all", settings.keep_all, "Keep the atoms that are certain");
  options.flag("--break-cycles", settings.break_cycles, "Unroll recursion");
  options.ignore_flags("--compact,--keep-duplicates,--any-order,--hide-builtins,--noninterpretable,--transform-nnf");
  console.offer_output_file();
  console.parse();
  if (!format) return write_program(console, graph_dot(input.load(), question, console.limits()));
  settings.format = *format;
  write_program(console, ground_program(input.load(), question, settings, console.limits()));
}

}  // namespace

extern const Command ground_command{"ground", "Print the ground program that a question needs",
                                    "propter ground examples/sprinkler.pl -q slippery", run_ground};

}  // namespace propter::cli
