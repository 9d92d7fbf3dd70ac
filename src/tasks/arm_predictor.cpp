#include "tasks/arm_predictor.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "ground/dependencies.hpp"
#include "stats/design.hpp"
#include "tasks/problem.hpp"

namespace propter::tasks {
namespace {

/// Evidence may be anything that is settled before the treatment: not the outcome, and nothing that follows from it
/// or from the treatment.
void refuse_late_evidence(const ground::Grounding& grounding, const std::string& force) {
  const ground::Question& question = grounding.question;
  if (question.queries.size() != 1)
    throw Error(Failure::usage, "UsageError",
                formatted("the outcome must be one query, not {}", question.queries.size()));
  if (!question.after.empty())
    throw stats::leak_error(formatted("{} is a condition after the treatment", question.after[0].name));
  std::vector<ground::AtomId> late{question.queries[0].literal.atom()};
  for (const ground::Variable& variable : question.interventions)
    if (variable.values.size() > 1)
      for (const ground::Literal literal : variable.values[0].literals) late.push_back(literal.atom());
  std::erase(late, ground::never.atom());
  const ground::AtomSet follows = ground::reachable(ground::reversed(ground::dependencies(grounding.program)), late);
  const auto require_early = [&](ground::Literal literal, const std::string& name) {
    if (follows[literal.atom()])
      throw stats::leak_error(
          formatted("the evidence {} is not settled before {} and {}", name, force, question.queries[0].name));
  };
  for (const ground::NamedLiteral& seen : question.evidence) require_early(seen.literal, seen.name);
  for (const ground::Variable& variable : question.observable)
    for (const ground::Value& value : variable.values)
      for (const ground::Literal literal : value.literals) require_early(literal, variable.name);
}

Model::Data compile_both_arms(Call& call, const Predictor& predictor, const data::Header& all,
                              const data::Header& shown) {
  Question question = predictor.question;
  question.file_queries = question.queries.empty();
  question.interventions.push_back(predictor.force + "=*");
  const Scope scope{.observable = table_settings(all).observable, .keep_all = true};
  refuse_late_evidence(ground_structure(call, question, scope), predictor.force);
  return compile_for_table(call, question, shown);
}

/// The treatment and the outcome often have the names of their atoms, which must not make them choices' columns.
data::Header without_results(data::Header header, const Design& design) {
  for (const std::size_t column : {header.require(design.treatment), header.require(design.outcome)})
    header.names[column].clear();
  return header;
}

std::optional<double> value_in(const data::Table& block, std::size_t row, std::size_t column) {
  const std::string_view text = block.text(row, column);
  if (const auto number = data::parse_number(text, block.header().decimal_mark)) return number;
  return data::parse_truth(text);
}

}  // namespace

ArmPredictor::ArmPredictor(Call& call, const Predictor& predictor, const Design& design, const data::Header& header)
    : budget_(call.budget),
      header_(without_results(header, design)),
      networks_only_{.networks = predictor.question.networks},
      rows_(compile_both_arms(call, predictor, header, header_), networks_only_, header_, call.budget),
      outcome_column_(header.require(design.outcome)) {
  if (rows_.sweep().size() != 2)
    throw Error(Failure::usage, "UsageError",
                formatted("the treatment {} must have two values, and be forced by nothing else", predictor.force));
  for (std::size_t column = 0; column < header.names.size(); ++column)
    if (std::ranges::count(rows_.other_columns(), column) == 0) inputs_.push_back({column});
}

void ArmPredictor::predict(const data::Table& block) {
  std::vector<double> answers(2 * block.rows());
  std::vector<Scaled> evidence(answers.size());
  rows_.evaluate(block, 0, answers, evidence, false, budget_);
  // An atom is treated when it is true; a variable of two values, when it has its second.
  const std::size_t treated = rows_.compiled().settings[rows_.sweep().settings()[0]].values[0] == "true" ? 0 : 1;
  for (std::size_t row = 0; row < block.rows(); ++row) {
    if (evidence[2 * row].is_zero())
      throw block.row_error(row, "the program says that this row's evidence is impossible");
    predicted_[1].push_back(answers[2 * row + treated]);
    predicted_[0].push_back(answers[2 * row + 1 - treated]);
    for (InputColumn& input : inputs_)
      input.copies_outcome =
          input.copies_outcome && value_in(block, row, input.index) == value_in(block, row, outcome_column_);
  }
}

stats::ArmPredictions ArmPredictor::finish() {
  for (const InputColumn& input : inputs_)
    if (input.copies_outcome && predicted_[0].size() >= stats::rows_to_tell_a_copy)
      throw stats::leak_error(formatted("column {} is a copy of the outcome", header_.names[input.index]));
  return std::move(predicted_);
}

}  // namespace propter::tasks
