#include "propter/transform.hpp"

#include <variant>

#include "answer_text.hpp"
#include "program_options.hpp"
#include "propter/ground.hpp"

namespace propter::cli {
namespace {

struct OneStep {};
using Target = std::variant<Construction, NormalForm, OneStep>;
using LineAndColumn = std::pair<std::size_t, std::size_t>;

LineAndColumn read_line_and_column(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) throw usage_error("expected LINE:COLUMN, not '" + text + "'");
  LineAndColumn place;
  read_value(text.substr(0, colon), place.first);
  read_value(text.substr(colon + 1), place.second);
  return place;
}

void run_transform(Console& console) {
  ProgramOptions input(console);
  Target target;
  console.options.one_of("--to", target,
                         {{"swip", Construction::single_world},
                          {"twin", Construction::twin},
                          {"unnest", OneStep{}},
                          {"nestnf", NormalForm::nestnf},
                          {"deff", NormalForm::deff},
                          {"foid", NormalForm::foid}},
                         "The form to print: the first two answer a question, the others are for FO(C)");
  console.options.required();
  std::optional<LineAndColumn> at;
  console.options.each(
      "--at", "LINE:COLUMN", [&](const std::string& text) { at = read_line_and_column(text); }, "The effect to unnest");
  Question question;
  declare_question(console, question);
  console.offer_output_file();
  console.parse();

  if (at.has_value() != std::holds_alternative<OneStep>(target))
    throw usage_error("--to unnest and --at LINE:COLUMN go together", "to unnest everything, use --to nestnf");
  if (const auto* construction = std::get_if<Construction>(&target)) {
    question.construction = *construction;
    return write_program(console, ground_program(input.load(), question, {}, console.limits()));
  }
  if (!question.queries.empty() || !question.evidence.empty() || !question.interventions.empty() ||
      !question.after.empty())
    throw usage_error("only --to swip and --to twin take a question");
  if (input.files.empty() || !language_of(input.files[0])) input.settings.language = Language::foc;
  write_program(console, at ? unnest(input.load(), at->first, at->second, console.limits())
                            : transform(input.load(), std::get<NormalForm>(target), console.limits()));
}

}  // namespace

extern const Command transform_command{"transform", "Print a program in another form",
                                       "propter transform examples/treatment.pl --to swip -i treated=false -q recovers",
                                       run_transform};

}  // namespace propter::cli
