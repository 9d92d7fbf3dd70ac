#include "program_options.hpp"
#include "propter/model.hpp"

namespace propter::cli {
namespace {

void run_compile(Console& console) {
  ProgramOptions input(console);
  Question question;
  CompileOptions per_row;
  std::string path;
  declare_question(console, question);
  console.options.value("--observable", "ATOM", per_row.observable, "Let -e or a column of --batch observe this later");
  console.options.value("--forcible", "ATOM", per_row.forcible, "Let -i or a column of --batch force this later");
  console.options.value("-o,--output", "MODEL", path, "The file to write");
  console.options.required();
  console.parse();

  const Model model = Model::compile(input.load(), question, per_row, console.limits());
  model.save(path);
  if (model.queries().empty()) console.warn("the model has no query; add one with -q");
  if (!console.json()) return;
  Json json(console.out);
  json.object([&] {
    json.field("model", path);
    json.field("format_version", model_format_version);
    json.key("queries").values(model.queries());
    json.key("choices").values(model.choices());
  });
}

}  // namespace

extern const Command compile_command{
    "compile", "Compile once; `propter prob MODEL` then answers without grounding",
    "propter compile examples/scene.pl -q 'falls(img)' --forcible 'shape(img,_)' -o scene.model", run_compile};

}  // namespace propter::cli
