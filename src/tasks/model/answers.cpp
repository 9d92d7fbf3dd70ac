// `prob` on a compiled model: once, or for each picture in a folder.
#include <algorithm>
#include <filesystem>
#include <map>

#include "base/format.hpp"
#include "neural/neural.hpp"
#include "neural/terms.hpp"
#include "tasks/model/names.hpp"
#include "tasks/model/row_loader.hpp"

namespace propter {
namespace {

/// An answer for each combination of the swept settings.
std::vector<Answer> own_answers(const Model::Data& model, Budget& budget) {
  const tasks::Compiled& compiled = *model.compiled;
  const tasks::RowLoader loader(model, {});
  const tasks::Sweep sweep(model);
  const std::size_t queries = compiled.queries.size();
  budget.enter("evaluating");
  budget.reserve(sweep.size() * queries * sizeof(AtomValues::value_type));
  std::vector<double> probabilities(sweep.size() * queries);
  std::vector<Scaled> evidence(sweep.size());
  const auto load = [&](std::size_t row, circuit::Strided<double> weights) {
    for (std::size_t input = 0; input < model.weights.size(); ++input) weights[input] = model.weights[input];
    sweep.each(row, [&](std::size_t setting, std::size_t value) { loader.select(setting, value, weights); });
  };
  circuit::evaluate(compiled.circuit,
                    {.rows = sweep.size(), .load = load, .answers = probabilities, .evidence = evidence}, budget);

  std::vector<Answer> answers(sweep.size());
  for (std::size_t row = 0; row < answers.size(); ++row) {
    Answer& answer = answers[row];
    sweep.each(row, [&](std::size_t setting, std::size_t value) {
      answer.forced.emplace_back(compiled.settings[setting].name, compiled.settings[setting].values[value]);
    });
    answer.evidence_probability = std::min(evidence[row].value(), 1.0);
    answer.log_evidence_probability = std::min(evidence[row].log(), 0.0);
    for (std::size_t query = 0; query < queries && !answer.impossible(); ++query)
      answer.probabilities.emplace_back(compiled.queries[query], probabilities[row * queries + query]);
    std::ranges::sort(answer.probabilities);
  }
  return answers;
}

/// A term that stands for each file of a folder in turn.
using Folders = std::map<std::string, std::vector<std::string>>;

Folders folders_read_by(std::span<const ground::NeuralCall> calls, const Networks& networks) {
  Folders folders;
  for (const auto& [term, input] : networks.inputs) {
    const auto* path = std::get_if<std::string>(&input);
    std::error_code missing;
    if (path == nullptr || !std::filesystem::is_directory(*path, missing)) continue;
    const auto reads_it = [&, &name = term](const ground::NeuralCall& call) {
      return neural::with_input_replaced(call.inputs, name, "") != call.inputs;
    };
    if (std::ranges::none_of(calls, reads_it)) continue;
    folders[term] = list_inputs(*path);
    if (folders.begin()->second.size() != folders.rbegin()->second.size())
      throw Error(Failure::input, "NetworkError",
                  formatted("the folders for {} and {} have different numbers of files", folders.begin()->first, term));
  }
  return folders;
}

/// The model's calls for each of these files. A file's term is its path in quotes, which is bound in `networks`.
std::vector<ground::NeuralCall> calls_for_files(std::span<const ground::NeuralCall> calls, const Folders& folders,
                                                std::size_t first, std::size_t end, Networks& networks) {
  std::vector<ground::NeuralCall> result;
  for (std::size_t file = first; file < end; ++file) {
    const std::size_t start = result.size();
    result.append_range(calls);
    for (const auto& [term, files] : folders) {
      const std::string quoted = neural::quoted_atom(files[file]);
      networks.inputs[quoted] = files[file];
      for (ground::NeuralCall& call : std::span(result).subspan(start))
        call.inputs = neural::with_input_replaced(call.inputs, term, quoted);
    }
  }
  return result;
}

}  // namespace

std::vector<Answer> prob(const Model& model, const Question& question, const Limits& limits) {
  return tasks::run_without_program(limits, [&](Budget& budget) {
    std::vector<Answer> answers = own_answers(tasks::given(model.data(), question, {}, budget), budget);
    if (!std::ranges::all_of(answers, &Answer::impossible)) return answers;
    std::vector<std::string> conditions = model.data().compiled->conditions;
    conditions.append_range(question.evidence);
    throw Diagnostic("InconsistentEvidenceError", "the evidence is impossible: " + tasks::some_of(conditions), {},
                     "ask the program itself to learn which observations conflict");
  });
}

void prob_each_input(const Model& model, const Question& question,
                     const std::function<void(const std::string&, const std::vector<Answer>&)>& take,
                     const Limits& limits) {
  const tasks::Compiled& compiled = *model.data().compiled;
  std::vector<ground::NeuralCall> calls = compiled.calls;
  std::erase_if(calls, [&](const auto& call) { return !question.networks.bindings.contains(call.network); });
  const Folders folders = folders_read_by(calls, question.networks);
  if (folders.empty()) return take("", prob(model, question, limits));

  tasks::run_without_program(limits, [&](Budget& budget) {
    constexpr std::size_t files_at_once = 256;
    neural::require_declared(question.networks, compiled.networks);
    Question without_networks = question;
    without_networks.networks = {};
    Model::Data own = tasks::given(model.data(), without_networks, {}, budget);
    const std::vector<std::string>& files = folders.begin()->second;
    for (std::size_t first = 0; first < files.size(); first += files_at_once) {
      const std::size_t end = std::min(files.size(), first + files_at_once);
      Networks networks = question.networks;
      const std::vector<ground::NeuralCall> asked = calls_for_files(calls, folders, first, end, networks);
      const auto chances = neural::run_networks(asked, {}, networks, budget);
      std::uint32_t next = 0;
      for (std::size_t file = first; file < end; ++file) {
        for (const ground::NeuralCall& call : calls)
          std::ranges::copy(chances[next++], &own.weights[compiled.places[raw(call.choice)].first_input]);
        take(files[file], own_answers(own, budget));
      }
    }
  });
}

}  // namespace propter
