#include "program_options.hpp"
#include "structure_output.hpp"

namespace propter::cli {
namespace {

void run_check(Console& console) {
  ProgramOptions input(console, Language::foc);
  console.parse();
  const CheckResult result = check(input.load(), console.limits());
  const char* verdict = result.is_model ? "true" : "false";
  if (console.json()) {
    Json json(console.out);
    return json.object([&] {
      json.field("result", verdict);
      if (!result.is_model) json.field("reason", result.reason);
      write_place(json, result.place);
    });
  }
  console.out << verdict << '\n';
  write_place(console.out, result.place);
  if (!result.is_model) console.out << result.reason << '\n';
}

}  // namespace

extern const Command check_command{"check", "Is this structure a model?",
                                   "propter expand examples/gears.foc | propter check examples/gears.foc -", run_check};

}  // namespace propter::cli
