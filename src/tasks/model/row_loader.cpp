#include "tasks/model/row_loader.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "neural/neural.hpp"
#include "neural/outputs.hpp"
#include "neural/terms.hpp"
#include "tasks/model/names.hpp"

namespace propter::tasks {
namespace {

constexpr double heads_tolerance = 1e-6;
constexpr double lenient_slack = 1e-5;
/// Heads such as 0.1, 0.2 and 0.7 leave nothing over on paper, and must not in doubles.
constexpr double rounding_per_head = 2.3e-16;

}  // namespace

RowLoader::RowLoader(const Model::Data& model, std::span<const std::uint32_t> columns, bool lenient,
                     const Networks* calibration)
    : model_(model), slack_(lenient ? lenient_slack : 0), positions_(columns.size()) {
  const Compiled& compiled = *model.compiled;
  std::vector<bool> from_row(model.weights.size());
  inputs_.reserve(columns.size());
  for (const std::uint32_t column : columns) {
    if (column >= compiled.columns.size() || from_row[compiled.input_of(column)])
      throw Error(Failure::input, "ModelError",
                  column < compiled.columns.size() ? formatted("two columns are for {}", compiled.columns[column])
                                                   : formatted("the model has no column {}", column));
    from_row[inputs_.emplace_back(compiled.input_of(column))] = true;
  }
  std::iota(positions_.begin(), positions_.end(), 0U);
  std::ranges::sort(positions_, {}, [&](std::uint32_t position) { return columns[position]; });

  touched_.reserve(columns.size());
  for (std::uint32_t first = 0, end = 0; first < positions_.size(); first = end) {
    const std::uint32_t choice = compiled.choice_of_column[columns[positions_[first]]];
    while (end < positions_.size() && compiled.choice_of_column[columns[positions_[end]]] == choice) ++end;
    const ChoicePlace& place = compiled.places[choice];
    const bool is_neural = place.call != none<std::uint32_t>;
    const Binding* binding = nullptr;
    if (is_neural && calibration != nullptr && end - first == place.heads)
      if (const auto found = calibration->bindings.find(compiled.calls[place.call].network);
          found != calibration->bindings.end() && (found->second.logits || found->second.temperature != 1))
        binding = &found->second;
    const double tolerance = is_neural ? neural::row_tolerance : heads_tolerance;
    touched_.push_back({place, tolerance * (1 + 1e-9) + slack_, binding, first, end});
    if (place.has_rest) from_row[place.first_input + place.heads] = true;
  }
  for (std::uint32_t input = 0; input < from_row.size(); ++input)
    if (!from_row[input]) own_inputs_.push_back(input);

  for (const ground::NeuralCall& call : compiled.calls) {
    const ChoicePlace& place = compiled.places[raw(call.choice)];
    for (std::uint32_t head = 0; head < place.heads; ++head) {
      if (from_row[place.first_input + head] || !std::isnan(model.weights[place.first_input + head])) continue;
      Diagnostic unbound = neural::unbound_network(call);
      if (!columns.empty())
        unbound.message += ", and no column is headed " + compiled.columns[place.first_column + head];
      throw unbound;
    }
  }
}

std::optional<RowFault> RowLoader::complete(Weights weights) const {
  for (const Touched& choice : touched_) {
    const ChoicePlace& place = choice.place;
    if (choice.calibration != nullptr)
      if (auto fault = as_network_output(choice, weights)) return fault;
    const Weights heads{&weights[place.first_input], weights.stride};
    double total = 0;
    double least = 0;
    for (std::uint32_t head = 0; head < place.heads; ++head) {
      total += heads[head];
      least = std::min(least, heads[head]);
    }
    // Written so that NaN fails.
    if (!(least >= -slack_ && total <= 1 + choice.tolerance && (place.has_rest || total >= 1 - choice.tolerance)))
      return fault_in(choice, weights);
    const bool full = !place.has_rest || (slack_ == 0 && total > 1 - rounding_per_head * (place.heads - 1));
    if (place.has_rest) heads[place.heads] = full ? 0 : 1 - total;
    if (!full) continue;
    const double scale = 1 / total;
    for (std::uint32_t head = 0; head < place.heads; ++head) heads[head] *= scale;
  }
  return std::nullopt;
}

std::optional<RowFault> RowLoader::as_network_output(const Touched& choice, Weights weights) const {
  const ChoicePlace& place = choice.place;
  const ground::NeuralCall& call = model_.compiled->calls[place.call];
  const Binding& binding = choice.calibration != nullptr ? *choice.calibration : Binding();
  std::vector<double> row(place.heads);
  for (std::uint32_t head = 0; head < place.heads; ++head) row[head] = weights[place.first_input + head];
  if (const auto problem = neural::to_probabilities(row, place.has_rest, binding))
    return RowFault{
        formatted("network {} on input {}: the outputs {}", call.network, neural::join_terms(call.inputs), *problem),
        neural::logits_help(call.network, binding)};
  for (std::uint32_t head = 0; head < place.heads; ++head) weights[place.first_input + head] = row[head];
  return std::nullopt;
}

RowFault RowLoader::fault_in(const Touched& choice, Weights weights) const {
  const ChoicePlace& place = choice.place;
  if (place.call != none<std::uint32_t>)
    if (auto fault = as_network_output(choice, weights)) return *fault;
  const auto names = std::span(model_.compiled->columns).subspan(place.first_column, place.heads);
  double total = 0;
  for (std::uint32_t head = 0; head < place.heads; ++head) {
    const double weight = weights[place.first_input + head];
    if (!(weight >= -slack_ && weight <= 1 + choice.tolerance))
      return {formatted("{} is {:.8g}, which is not a probability", names[head], weight)};
    total += weight;
  }
  return {
      formatted("{} sum to {:.8g}, {}", some_of(names), total, place.has_rest ? "which is more than 1" : "not to 1"),
      choice.end_position - choice.first_position < place.heads
          ? "the heads without a column keep their own probability"
          : ""};
}

void RowLoader::select(std::size_t setting, std::size_t value, Weights weights) const {
  const Compiled& compiled = *model_.compiled;
  const std::uint32_t first = compiled.first_input_of_setting(setting);
  const std::uint32_t size = compiled.sizes[compiled.setting_choices[setting]];
  for (std::uint32_t outcome = 0; outcome < size; ++outcome) weights[first + outcome] = outcome == value ? 1 : 0;
}

void RowLoader::to_columns(const circuit::Gradient& gradient, const double* row, double* derivatives) const {
  for (const Touched& choice : touched_) {
    const ChoicePlace& place = choice.place;
    const auto positions =
        std::span(positions_).subspan(choice.first_position, choice.end_position - choice.first_position);
    const std::uint32_t rest = place.first_input + place.heads;
    // A head grows at the cost of the rest, if there is any; otherwise the whole choice is scaled back to 1.
    const bool from_rest = place.has_rest && (place.heads == 1 || slack_ > 0 || gradient.weights[rest] > 0);
    const double offset = from_rest ? gradient.values[rest] : 0;
    double scale = 1;
    if (!from_rest && positions.size() == place.heads) {
      double total = 0;
      for (const std::uint32_t position : positions) total += row[position];
      scale = 1 / total;
    }
    for (const std::uint32_t position : positions)
      derivatives[position] = (gradient.values[inputs_[position]] - offset) * scale;
  }
}

Sweep::Sweep(const Model::Data& model, std::span<const std::size_t> per_row) : compiled_(*model.compiled) {
  constexpr std::size_t most = 1'000'000;
  for (std::size_t setting = 0; setting < compiled_.settings.size(); ++setting) {
    if (!std::isnan(model.weights[compiled_.first_input_of_setting(setting)]) ||
        std::ranges::count(per_row, setting) > 0)
      continue;
    settings_.push_back(setting);
    size_ *= compiled_.settings[setting].values.size();
    if (size_ > most)
      throw Diagnostic("InputTooLarge", "the interventions with =* ask for more than a million answers");
    if (size_ == 0) throw Diagnostic("ModelError", compiled_.settings[setting].name + " has no value to be forced to");
  }
}

}  // namespace propter::tasks
