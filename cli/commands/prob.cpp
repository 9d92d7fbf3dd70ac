#include "propter/prob.hpp"

#include "answer_text.hpp"
#include "answers.hpp"
#include "model_options.hpp"
#include "program_options.hpp"
#include "propter/symbolic.hpp"
#include "report_options.hpp"
#include "sampling_options.hpp"

namespace propter::cli {
namespace {

void write_expressions(Console& console, const AtomTexts& expressions) {
  if (!console.json()) return write_rows(console.out, expressions);
  Json json(console.out);
  json.object([&] { json.key("expressions").fields(expressions); });
}

void run_prob(Console& console) {
  ProgramOptions input(console);
  Question question;
  std::optional<std::uint64_t> samples;
  Sampling sampling;
  bool combine = false;
  bool as_prolog = false;
  bool as_expressions = false;
  declare_question(console, question);
  ModelOptions compiled(console, input, question);
  console.options.flag("--combine", combine, "Read several ProbLog files as one program, not one by one");
  console.options.one_of("--format", as_prolog, {{"text", false}, {"prolog", true}}, "The layout of the answers");
  console.options.flag("--symbolic", as_expressions, "Answer with arithmetic expressions");
  console.options.value("--samples", "N", samples, "Estimate from N samples, with 95% intervals");
  declare_seed(console, "--seed", sampling);
  ReportOption report(console);
  console.offer_output_file();
  console.parse();
  sampling.samples = samples.value_or(0);
  const bool one_program = combine || input.files.size() <= 1 || input.language() == Language::foc;
  if ((samples || report.wanted()) && compiled.apply())
    throw usage_error("--samples and --html are for one question to a program, not for a model, a batch or a folder");
  if (as_expressions && (samples || report.wanted() || compiled.apply()))
    throw usage_error("--symbolic is for one exact question to a program, without --html");
  if (report.wanted() && !one_program) throw usage_error("--html reports on one program", "add --combine");

  const auto write = [&](const std::string& file, const std::vector<Answer>& answers) {
    if (console.json())
      write_answers_json(console.out, answers, file);
    else
      write_answers_text(console.out, answers, as_prolog);
  };
  if (compiled.apply())
    return compiled.answer([&](const std::string& picture, const std::vector<Answer>& answers) {
      if (!console.json() && !picture.empty()) console.out << "Results for " << picture << ":\n";
      write(picture, answers);
    });
  const auto answer = [&](const Program& program, const std::string& file) {
    if (as_expressions) return write_expressions(console, symbolic(program, question, console.limits()));
    const std::vector<Answer> answers = samples ? prob_by_sampling(program, question, sampling, console.limits())
                                                : prob(program, question, console.limits());
    warn_of_shortfall(console, answers, sampling);
    report.write(input.files, answers, program, question);
    write(file, answers);
  };
  if (one_program) return answer(input.load(), "");
  for (const std::string& file : input.files) {
    if (!console.json()) console.out << "Results for " << file << ":\n";
    try {
      answer(input.load({file}), file);
    } catch (const Error& error) {
      if (error.failure != Failure::input) throw;
      console.report(error);
    }
  }
}

}  // namespace

extern const Command prob_command{"prob", "How likely? What if?",
                                  "propter prob examples/sprinkler.pl -e sprinkler -i sprinkler=false -q slippery",
                                  run_prob};

}  // namespace propter::cli
