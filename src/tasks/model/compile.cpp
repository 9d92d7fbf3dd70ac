// From a program and a question to a model.
#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "circuit/simplify.hpp"
#include "ground/choice_names.hpp"
#include "tasks/model/data.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace tasks {
namespace {

void add_settings(Compiled& compiled, Setting::Role role, std::span<const ground::Variable> variables,
                  std::span<const ground::ChoiceId> choices) {
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (choices[i] == none<ground::ChoiceId>) continue;
    Setting& setting = compiled.settings.emplace_back(Setting{role, variables[i].name, {}});
    for (const ground::Value& value : variables[i].values) setting.values.push_back(value.name);
    compiled.setting_choices.push_back(raw(choices[i]));
  }
}

void describe_choices(Compiled& compiled, const ground::Program& program) {
  std::vector<std::string> names = ground::choice_names(program);
  for (const ground::ChoiceId id : program.choices.ids()) {
    const ground::Choice& choice = program.choices[id];
    compiled.sizes.push_back(program.outcome_count(id));
    if (choice.kind == ground::ChoiceKind::setting) {
      compiled.forms.push_back(ChoiceForm::setting);
      continue;
    }
    compiled.forms.push_back(choice.has_rest ? ChoiceForm::heads_and_rest : ChoiceForm::heads);
    for (std::uint32_t head = 0; head < program.outcome_count(id) - (choice.has_rest ? 1 : 0); ++head)
      compiled.columns.push_back(std::move(names[program.weights.offset(id) + head]));
  }
}

LearntColumns learnt_columns(const ground::LearntClause& clause, const Compiled& compiled) {
  LearntColumns result{.clause = std::to_string(clause.span.begin)};
  for (const ground::LearntHead& head : clause.heads) {
    result.heads.push_back({head.atom, head.learnt, head.start, head.has_start});
    result.clause += formatted(" {}::{}", head.annotation, head.atom);
  }
  result.clause += " :- " + clause.body;
  for (const ground::ChoiceId choice : clause.choices)
    result.firsts.push_back(compiled.places[raw(choice)].first_column);
  return result;
}

std::vector<bool> inputs_read(const circuit::Circuit& circuit) {
  std::vector<bool> read(circuit.input_count);
  const auto mark = [&](circuit::NodeId node) {
    if (raw(node) >= circuit::first_input && raw(node) < circuit.first_sum())
      read[raw(node) - circuit::first_input] = true;
  };
  for (const circuit::Product& product : circuit.sums.items()) {
    mark(product.left);
    mark(product.right);
  }
  std::ranges::for_each(circuit.outputs, mark);
  return read;
}

/// A network whose mechanism the interventions replaced need not be bound, so it keeps its even weights.
void mark_unknown(std::vector<double>& weights, const Compiled& compiled) {
  const std::vector<bool> read = inputs_read(compiled.circuit);
  for (const ground::NeuralCall& call : compiled.calls) {
    const std::uint32_t first = compiled.places[raw(call.choice)].first_input;
    const std::uint32_t size = compiled.sizes[raw(call.choice)];
    if (std::count(read.begin() + first, read.begin() + first + size, true) > 0)
      std::fill_n(&weights[first], size, NAN);
  }
  for (std::size_t setting = 0; setting < compiled.settings.size(); ++setting)
    if (compiled.settings[setting].role == Setting::Role::swept)
      std::fill_n(&weights[compiled.first_input_of_setting(setting)], compiled.settings[setting].values.size(), NAN);
}

}  // namespace

void Compiled::derive_places() {
  ChoicePlace next;
  for (std::uint32_t choice = 0; choice < sizes.size(); ++choice) {
    next.has_rest = forms[choice] == ChoiceForm::heads_and_rest;
    next.heads = forms[choice] == ChoiceForm::setting ? 0 : sizes[choice] - (next.has_rest ? 1 : 0);
    places.push_back(next);
    choice_of_column.insert(choice_of_column.end(), next.heads, choice);
    next.first_input += sizes[choice];
    next.first_column += next.heads;
  }
  for (std::uint32_t call = 0; call < calls.size(); ++call) places[raw(calls[call].choice)].call = call;
}

Model::Data compile_model(Call& call, const Question& question, const CompileOptions& options) {
  ground::Grounding grounding = ground_structure(
      call, question, {.observable = options.observable, .forcible = options.forcible, .learning = options.learning});
  for (ground::Choice& choice : grounding.program.choices) choice.varies = true;
  const std::vector<ground::LearntClause> learnt = std::move(grounding.learnt);
  Problem problem = pose(std::move(grounding), question.construction, call.budget);
  const causal::Counterfactual& worlds = problem.worlds;

  call.budget.enter("compiling");
  const auto compiled = std::make_shared<Compiled>();
  compiled->circuit = circuit::simplify(compile::build_circuit(worlds.program, problem.goal, call.budget), call.budget);
  describe_choices(*compiled, worlds.program);
  for (const ground::NamedLiteral& query : worlds.queries) compiled->queries.push_back(query.name);
  for (const auto* conditions : {&problem.question.evidence, &problem.question.after})
    for (const ground::NamedLiteral& condition : *conditions) compiled->conditions.push_back(condition.name);
  add_settings(*compiled, Setting::Role::observable, problem.question.observable, worlds.observable);
  add_settings(*compiled, Setting::Role::forcible, problem.question.forcible, worlds.forcible);
  add_settings(*compiled, Setting::Role::swept, problem.question.interventions, worlds.interventions);
  compiled->calls = std::move(problem.neural_calls);
  compiled->networks = call.program.networks();
  compiled->derive_places();
  for (const ground::LearntClause& clause : learnt) compiled->learnt.push_back(learnt_columns(clause, *compiled));

  Model::Data model{compiled, {worlds.program.weights.items().begin(), worlds.program.weights.items().end()}};
  mark_unknown(model.weights, *compiled);
  return model;
}

}  // namespace tasks

Model Model::compile(const Program& program, const Question& question, const CompileOptions& options,
                     const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    Data model = tasks::compile_model(call, question, options);
    return Model(
        std::make_shared<Data>(tasks::given(std::move(model), {.networks = question.networks}, {}, call.budget)));
  });
}

}  // namespace propter
