#include "propter/why.hpp"

#include "program_options.hpp"
#include "report_options.hpp"

namespace propter::cli {
namespace {

void write_attribution_json(Output& out, const Attribution& attribution) {
  Json json(out);
  json.object([&] {
    json.field("outcome", attribution.outcome);
    json.key("causes").object([&] {
      for (const Cause& cause : attribution.causes)
        json.key(cause.name).object([&] {
          json.field("probability", cause.probability);
          json.field("necessity", cause.necessity);
          json.field("sufficiency", cause.sufficiency);
        });
    });
  });
}

void write_ranking(Output& out, const Attribution& attribution) {
  if (attribution.causes.empty()) {
    out << "No single cause was necessary for " << attribution.outcome << ".\n";
    return;
  }
  const auto figure = [](std::optional<double> number) {
    std::string text = number ? significant(*number, 4) : "-";
    text.resize(std::string_view("sufficiency  ").size(), ' ');
    return text;
  };
  out << "necessity    sufficiency  probability  cause of " << attribution.outcome << '\n';
  for (const Cause& cause : attribution.causes)
    out << figure(cause.necessity) << figure(cause.sufficiency) << figure(cause.probability) << cause.name << '\n';
}

void run_why(Console& console) {
  ProgramOptions input(console);
  Question question;
  std::vector<std::string> predicates;
  declare_question(console, question);
  console.options.list("--causes", "P,Q", predicates, "Try only the atoms of these predicates");
  ReportOption report(console);
  console.offer_output_file();
  console.parse();

  const Program program = input.load();
  const Attribution attribution = why(program, question, predicates, console.limits());
  report.write(input.files, attribution, program, question);
  console.json() ? write_attribution_json(console.out, attribution) : write_ranking(console.out, attribution);
}

}  // namespace

extern const Command why_command{"why", "This happened: but for what would it not have?",
                                 "propter why examples/treatment.pl -q recovers", run_why};

}  // namespace propter::cli
