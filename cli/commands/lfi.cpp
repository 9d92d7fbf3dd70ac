#include "propter/lfi.hpp"

#include <cmath>

#include "answer_text.hpp"
#include "program_options.hpp"

namespace propter::cli {
namespace {

void warn_of_skipped(Console& console, const Learnt& learnt) {
  constexpr std::size_t most_listed = 5;
  if (learnt.skipped.empty()) return;
  std::string places;
  for (std::size_t i = 0; i < std::min(learnt.skipped.size(), most_listed); ++i)
    places += (i == 0 ? "" : ", ") + learnt.skipped[i].file + ":" + std::to_string(learnt.skipped[i].line);
  console.warn("skipped " + std::to_string(learnt.skipped.size()) + " of " + std::to_string(learnt.examples) +
               " examples, which the program makes impossible: " + places +
               (learnt.skipped.size() > most_listed ? ", ..." : ""));
}

void write_learnt_json(Output& out, const Learnt& learnt) {
  Json json(out);
  json.object([&] {
    json.field("log_likelihood", learnt.log_likelihood);
    json.key("model").values(learnt.model);
    json.field("iterations", learnt.iterations);
    json.field("skipped", learnt.skipped.size());
  });
}

void write_learnt_text(Output& out, const Learnt& learnt) {
  const auto rounded = [](double number) { return with_point(shortest(std::round(number * 1e8) / 1e8 + 0.0)); };
  std::vector<std::string> values;
  std::vector<std::string> names;
  for (const auto& [name, value] : learnt.parameters) {
    values.push_back(rounded(value));
    names.push_back(name);
  }
  out << rounded(learnt.log_likelihood) << " [" << joined(values, ", ") << "] [" << joined(names, ", ") << "] "
      << learnt.iterations << '\n';
}

void run_lfi(Console& console) {
  ProgramOptions input(console);
  LearningOptions settings;
  std::string model_path;
  bool keep_rest = false;
  Options& options = console.options;
  options.value("-O,--output-model", "FILE", model_path, "Write the learnt program to this file");
  options.value("-n,--iterations", "N", settings.most_iterations, "Stop after N iterations (default: 10000)");
  options.value("-d,--least-gain", "GAIN", settings.least_gain,
                "Stop when the log-likelihood gains less (default: 1e-10)");
  options.value("-s,--seed", "N", settings.seed, "For the start values of t(_)");
  options.value("-l,--leak-probabilities", "P", settings.leak, "Let each observed atom be true without a cause");
  options.flag("--nonormalize", keep_rest, "Let the learnt heads of a disjunction sum to less than 1");
  options.ignore_flags("--normalize");
  console.offer_output_file();
  console.parse();
  if (input.files.size() < 2)
    throw usage_error("lfi needs a program, and then at least one file of examples", "propter lfi MODEL EXAMPLES...");
  settings.normalize = !keep_rest;

  std::optional<OutputFile> model_file;
  if (!model_path.empty()) model_file.emplace(model_path);
  const Examples examples{.paths = {input.files.begin() + 1, input.files.end()}};
  const Learnt learnt = lfi(input.load({input.files.front()}), examples, settings, console.limits());
  warn_of_skipped(console, learnt);
  if (model_file) {
    for (const std::string& clause : learnt.model) model_file->write(clause + "\n");
    model_file->commit();
  }
  console.json() ? write_learnt_json(console.out, learnt) : write_learnt_text(console.out, learnt);
}

}  // namespace

extern const Command lfi_command{"lfi", "Learn a program's probabilities from examples, which follow it as files",
                                 "propter lfi examples/alarm.pl examples/alarm.ev -O learnt.pl", run_lfi};

}  // namespace propter::cli
