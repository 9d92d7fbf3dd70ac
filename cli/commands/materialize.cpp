#include "propter/materialize.hpp"

#include "program_options.hpp"

namespace propter::cli {
namespace {

void run_materialize(Console& console) {
  ProgramOptions input(console);
  Question question;
  declare_question(console, question);
  console.offer_output_file();
  console.parse();

  const std::string text = materialize(input.load(), question, console.limits());
  Json json(console.out);
  if (console.json())
    json.object([&] { json.field("program", text); });
  else
    console.out << text;
}

}  // namespace

extern const Command materialize_command{
    "materialize", "Print the ProbLog program with the networks' outputs filled in",
    "propter materialize examples/scene.pl -q 'shape(img,_)' --outputs shape_net=examples/scene-shape.csv",
    run_materialize};

}  // namespace propter::cli
