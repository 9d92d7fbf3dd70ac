#include "propter/prob.hpp"

#include "answer_text.hpp"
#include "model_options.hpp"
#include "program_options.hpp"

namespace propter::cli {
namespace {

void write_answer_fields(Json& json, const Answer& answer) {
  json.key("probabilities").fields(answer.probabilities);
  json.field("evidence_probability", answer.evidence_probability);
  json.field("log_evidence_probability", answer.log_evidence_probability);
}

/// `file` is empty unless several files are answered one by one.
void write_answers_json(Output& out, const std::vector<Answer>& answers, const std::string& file) {
  Json json(out);
  json.object([&] {
    if (!file.empty()) json.field("file", file);
    if (answers.front().forced.empty()) {
      write_answer_fields(json, answers.front());
    } else {
      json.key("answers").array([&] {
        for (const Answer& answer : answers)
          json.object([&] {
            json.key("forced").fields(answer.forced);
            write_answer_fields(json, answer);
          });
      });
    }
    json.field("exact", true);
  });
}

void write_answers_text(Output& out, const std::vector<Answer>& answers, bool as_prolog) {
  for (const Answer& answer : answers) {
    std::string forced;
    for (const auto& [variable, value] : answer.forced)
      forced.append(forced.empty() ? "" : ", ").append(variable).append("=").append(value);
    if (!forced.empty()) out << (as_prolog ? "% " : "") << "With " << forced << ":\n";
    if (answer.impossible())
      out << "% the conditions are impossible\n";
    else if (!as_prolog)
      write_table(out, answer.probabilities);
    else
      for (const auto& [atom, probability] : answer.probabilities)
        out << "problog_result(" << atom << ", " << significant(probability, 8) << ").\n";
  }
}

void run_prob(Console& console) {
  ProgramOptions input(console);
  Question question;
  bool combine = false;
  bool as_prolog = false;
  declare_question(console, question);
  ModelOptions compiled(console, input, question);
  console.options.flag("--combine", combine, "Read several ProbLog files as one program, not one by one");
  console.options.one_of("--format", as_prolog, {{"text", false}, {"prolog", true}}, "The layout of the answers");
  console.offer_output_file();
  console.parse();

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
    write(file, prob(program, question, console.limits()));
  };
  if (combine || input.files.size() <= 1 || input.language() == Language::foc) return answer(input.load(), "");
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
                                  "propter prob sprinkler.pl -e sprinkler -i sprinkler=false -q slippery", run_prob};

}  // namespace propter::cli
