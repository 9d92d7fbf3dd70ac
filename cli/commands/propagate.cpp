#include "program_options.hpp"
#include "structure_output.hpp"

namespace propter::cli {
namespace {

void run_propagate(Console& console) {
  ProgramOptions input(console, Language::foc);
  std::vector<std::string> show;
  declare_show(console, show);
  console.offer_output_file();
  console.parse();
  const std::optional<Structure> consequences = propagate(input.load(), show, console.limits());
  if (!console.json()) return consequences ? write_structure(console, *consequences) : void(console.out << "unsat\n");
  Json json(console.out);
  json.object([&] {
    json.field("result", consequences ? "sat" : "unsat");
    if (!consequences) return;
    json.key("consequences").raw_value();
    write_structure(console, *consequences);
  });
}

}  // namespace

extern const Command propagate_command{"propagate", "What holds in every model?",
                                       "propter propagate examples/lottery.foc", run_propagate};

}  // namespace propter::cli
