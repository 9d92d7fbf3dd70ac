#include "model_options.hpp"

#include <algorithm>
#include <filesystem>

#include "propter/batch.hpp"

namespace propter::cli {

ModelOptions::ModelOptions(Console& console, const ProgramOptions& input, const Question& question)
    : console_(console), input_(input), question_(question) {
  console.options.value("--batch", "FILE", batch_, "Answer for each row of this CSV file, as CSV");
}

bool ModelOptions::reads_model() const { return std::ranges::any_of(input_.files, Model::is_model_file); }

bool ModelOptions::apply() const {
  const auto is_folder = [](const auto& input) {
    std::error_code missing;
    return std::filesystem::is_directory(std::get<std::string>(input.second), missing);
  };
  return !batch_.empty() || reads_model() || std::ranges::any_of(question_.networks.inputs, is_folder);
}

void ModelOptions::answer(const std::function<void(const std::string&, const std::vector<Answer>&)>& write) const {
  if (reads_model() && input_.files.size() > 1) throw usage_error("a compiled model must be the only file");
  if (!batch_.empty()) return answer_rows();
  if (reads_model()) return prob_each_input(Model::load(input_.files[0]), question_, write, console_.limits());
  Question structure = question_;
  structure.networks = {};
  prob_each_input(Model::compile(input_.load(), structure, {}, console_.limits()), {.networks = question_.networks},
                  write, console_.limits());
}

void ModelOptions::answer_rows() const {
  if (batch_ == "-" && (input_.files.empty() || std::ranges::count(input_.files, "-") > 0))
    throw usage_error("the program and the rows cannot both come from standard input");
  const TextSink write = [&](std::string_view text) { console_.out << text; };
  const BatchSummary summary =
      reads_model() ? answer_batch(Model::load(input_.files[0]), question_, batch_, write, console_.limits())
                    : answer_batch(input_.load(), question_, batch_, write, console_.limits());
  std::string unknown;
  for (const std::string& name : summary.unknown_atoms) unknown += (unknown.empty() ? "" : ", ") + name;
  if (!unknown.empty()) console_.warn("copied through, since the question reaches no such choice: " + unknown);
  if (summary.impossible > 0)
    console_.warn("the evidence is impossible in " + std::to_string(summary.impossible) + " of " +
                  std::to_string(summary.rows) + " rows, which have no answers");
}

}  // namespace propter::cli
