// What lies behind a `Model`.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "circuit/circuit.hpp"
#include "ground/question.hpp"
#include "propter/model.hpp"
#include "tasks/call.hpp"

namespace propter {
namespace tasks {

/// The numbers are part of the file format.
enum class ChoiceForm : std::uint8_t { heads = 0, heads_and_rest = 1, setting = 2 };

/// Where a choice lies among the circuit's inputs and the model's columns.
struct ChoicePlace {
  std::uint32_t first_input = 0;
  std::uint32_t first_column = 0;
  std::uint32_t heads = 0;
  std::uint32_t call = none<std::uint32_t>;  ///< of a neural choice
  bool has_rest = false;
};

/// The part that all models of one compilation share.
struct Compiled {
  circuit::Circuit circuit;
  std::vector<std::uint32_t> sizes;  ///< per choice, settings included
  std::vector<ChoiceForm> forms;
  std::vector<std::string> columns;
  std::vector<std::string> queries;
  std::vector<std::string> conditions;  ///< the evidence that is compiled in, for messages
  std::vector<Setting> settings;
  std::vector<std::uint32_t> setting_choices;
  std::vector<ground::NeuralCall> calls;
  std::vector<std::string> networks;  ///< all that the program declares
  std::vector<LearntColumns> learnt;

  // Follow from the above.
  std::vector<ChoicePlace> places;
  std::vector<std::uint32_t> choice_of_column;
  void derive_places();

  [[nodiscard]] std::uint32_t input_of(std::size_t column) const {
    const ChoicePlace& place = places[choice_of_column[column]];
    return place.first_input + static_cast<std::uint32_t>(column) - place.first_column;
  }
  [[nodiscard]] std::uint32_t first_input_of_setting(std::size_t setting) const {
    return places[setting_choices[setting]].first_input;
  }
};

}  // namespace tasks

struct Model::Data {
  std::shared_ptr<const tasks::Compiled> compiled;
  /// One per input. NaN for the outputs of a network that has not run, and for a swept variable without a value.
  std::vector<double> weights;
};

namespace tasks {

/// Runs no network.
[[nodiscard]] Model::Data compile_model(Call& call, const Question& question, const CompileOptions& options);
/// `Model::given`. Networks are not run for the choices that have all their heads among `replaced_columns`.
[[nodiscard]] Model::Data given(Model::Data model, const Question& question,
                                std::span<const std::uint32_t> replaced_columns, Budget& budget);

}  // namespace tasks
}  // namespace propter
