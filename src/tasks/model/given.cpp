// Changes a model's own weights: by running networks, and by giving settings a value.
#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "data/cell.hpp"
#include "neural/neural.hpp"
#include "tasks/model/names.hpp"

namespace propter::tasks {
namespace {

void set_value(Model::Data& model, std::string_view text, bool observed) {
  const Compiled& compiled = *model.compiled;
  std::string_view name = data::trimmed(text);
  std::string_view value = "true";
  constexpr std::string_view negations[] = {"\\+", "not ", "~", "¬"};
  if (const auto* negation =
          std::ranges::find_if(negations, [&](std::string_view one) { return name.starts_with(one); });
      negation != std::end(negations)) {
    name = data::trimmed(name.substr(negation->size()));
    value = "false";
  } else if (const std::size_t sign = name.find_last_of("=,)"); sign != std::string_view::npos && name[sign] != ')') {
    value = data::trimmed(name.substr(sign + 1));
    name = data::trimmed(name.substr(0, sign));
  }
  const auto index = find_setting(compiled, name, observed);
  if (!index) throw not_a_setting(name, observed);
  const std::uint32_t size = compiled.sizes[compiled.setting_choices[*index]];
  const auto weights = std::span(model.weights).subspan(compiled.first_input_of_setting(*index), size);
  if (value == "*" && !observed) return (void)std::ranges::fill(weights, NAN);

  const Setting& setting = compiled.settings[*index];
  const ValueIndex values(setting);
  const auto chosen = values.find(value);
  if (!chosen) throw Error(Failure::input, "ModelError", values.problem_with(value));
  if (weights[*chosen] != 1 && std::ranges::count(weights.first(setting.values.size()), 1.0) > 0)
    throw Error(Failure::input, observed ? "InconsistentEvidenceError" : "InterventionConflict",
                formatted("{} is given two values", setting.name));
  std::ranges::fill(weights, 0);
  weights[*chosen] = 1;
}

void run_bound_networks(Model::Data& model, const Networks& networks, std::span<const std::uint32_t> replaced_columns,
                        Budget& budget) {
  const Compiled& compiled = *model.compiled;
  neural::require_declared(networks, compiled.networks);
  std::vector<std::uint32_t> replaced(compiled.places.size());
  for (const std::uint32_t column : replaced_columns) ++replaced[compiled.choice_of_column[column]];
  std::vector<ground::NeuralCall> calls;
  for (const ground::NeuralCall& call : compiled.calls)
    if (networks.bindings.contains(call.network) &&
        replaced[raw(call.choice)] < compiled.places[raw(call.choice)].heads)
      calls.push_back(call);
  const auto chances = neural::run_networks(calls, {}, networks, budget);
  for (const std::uint32_t call : chances.ids())
    std::ranges::copy(chances[call], &model.weights[compiled.places[raw(calls[call].choice)].first_input]);
}

}  // namespace

Model::Data given(Model::Data model, const Question& question, std::span<const std::uint32_t> replaced_columns,
                  Budget& budget) {
  const std::vector<std::string>& queries = model.compiled->queries;
  if (!question.after.empty())
    throw Error(Failure::usage, "UsageError", "a compiled model cannot take --after", std::nullopt,
                "pass it to `propter compile`");
  if (!question.queries.empty()) {
    const NameIndex known(queries);
    for (const std::string& query : question.queries)
      if (!known.find(query))
        throw Error(Failure::input, "ModelError", formatted("the model was not compiled for the query {}", query),
                    std::nullopt, formatted("it answers {}", queries.empty() ? "no query" : some_of(queries)));
  }
  for (const std::string& text : question.evidence) set_value(model, text, true);
  for (const std::string& text : question.interventions) set_value(model, text, false);
  if (!question.networks.bindings.empty()) run_bound_networks(model, question.networks, replaced_columns, budget);
  return model;
}

}  // namespace propter::tasks
