#include "answer_text.hpp"
#include "program_options.hpp"
#include "propter/ground.hpp"

namespace propter::cli {
namespace {

void run_transform(Console& console) {
  ProgramOptions input(console);
  Question question;
  console.options.one_of("--to", question.construction,
                         {{"swip", Construction::single_world}, {"twin", Construction::twin}}, "The form to print");
  console.options.required();
  declare_question(console, question);
  console.offer_output_file();
  console.parse();
  write_program(console, ground_program(input.load(), question, {}, console.limits()));
}

}  // namespace

extern const Command transform_command{"transform", "Print a program in another form",
                                       "propter transform examples/treatment.pl --to swip -i treated=false -q recovers",
                                       run_transform};

}  // namespace propter::cli
