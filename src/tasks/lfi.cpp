#include "propter/lfi.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "base/format.hpp"
#include "neural/neural.hpp"
#include "problog/listing.hpp"
#include "tasks/learning/maximise.hpp"
#include "tasks/problem.hpp"
#include "tasks/problog_program.hpp"

namespace propter {
namespace {

using Clauses = std::shared_ptr<const problog::Program>;

/// The program, with a fact of the leak's probability for each atom that some example observes to be true.
Clauses with_leaks(tasks::Call& call, const tasks::ProblogProgram& program, std::span<const Span> example_texts,
                   double leak) {
  if (!(leak >= 0 && leak <= 1))
    throw Error(Failure::usage, "UsageError", formatted("the leak is {}, which is no probability", leak));
  const problog::Environment environment = program.environment(call.budget);
  const Span nothing_known = call.sources.add("<leaks>", ":- unknown(fail).");
  const problog::Examples bare =
      problog::ground_examples(problog::load(call.sources, {&nothing_known, 1}, environment, call.budget), call.sources,
                               example_texts, environment, call.budget);
  std::vector<bool> seen_true(bare.grounding.question.queries.size());
  for (const auto& example : bare.observations)
    for (const auto [query, value] : example) seen_true[query] = seen_true[query] || value;
  std::string facts;
  for (std::size_t query = 0; query < seen_true.size(); ++query)
    if (seen_true[query]) facts += formatted("{}::{}.\n", leak, bare.grounding.question.queries[query].name);

  std::vector<Span> texts = program.texts;
  texts.push_back(call.sources.add("<leaks>", facts));
  return problog::load(call.sources, texts, environment, call.budget);
}

/// A learnt clause becomes one clause for each of its sets of parameters.
void describe_model(Learnt& result, std::vector<problog::ListedClause> listed, const ground::Grounding& grounding,
                    const std::function<double(std::size_t clause, std::size_t head)>& probability_of) {
  std::multimap<std::uint32_t, std::string> learnt_at;
  for (std::size_t index = 0; index < grounding.learnt.size(); ++index) {
    const ground::LearntClause& clause = grounding.learnt[index];
    std::string text;
    for (std::size_t i = 0; i < clause.heads.size(); ++i) {
      const ground::LearntHead& head = clause.heads[i];
      std::string probability = head.annotation;
      if (head.learnt) {
        result.parameters.push_back({head.annotation + "::" + head.atom, probability_of(index, i)});
        probability = formatted("{:.15g}", result.parameters.back().value);
        if (probability.size() == 1) probability += ".0";
      }
      text += formatted("{}{}::{}", i == 0 ? "" : "; ", probability, head.atom);
    }
    learnt_at.emplace(clause.span.begin, formatted("{}{}{}.", text, clause.body.empty() ? "" : " :- ", clause.body));
  }
  for (problog::ListedClause& clause : listed) {
    if (!clause.learnt) result.model.push_back(std::move(clause.text));
    for (auto [at, end] = learnt_at.equal_range(clause.span.begin); at != end; ++at) result.model.push_back(at->second);
  }
}

}  // namespace

Learnt lfi(const Program& program, const Examples& examples, const LearningOptions& options, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const tasks::ProblogProgram& text = tasks::ProblogProgram::of(call, "lfi");
    call.budget.enter("grounding");
    std::vector<Span> texts = call.add_texts("<examples>", examples.texts);
    for (const std::string& path : examples.paths) texts.push_back(call.sources.add_file(path, call.budget));
    const Clauses clauses = options.leak ? with_leaks(call, text, texts, *options.leak) : text.clauses;
    problog::Examples read =
        problog::ground_examples(clauses, call.sources, texts, text.environment(call.budget), call.budget);
    if (read.spans.empty())
      throw Diagnostic("GroundingError", "there is no example to learn from", {},
                       "write each as evidence(a, true). evidence(b, false). with a line of --- after it");
    neural::fill_weights(read.grounding, options.networks, call.budget);

    call.budget.enter("compiling");
    tasks::ExampleCircuits circuits(read, call.budget);
    call.budget.enter("learning");
    const tasks::Parameters parameters(read.grounding, options.normalize);
    const tasks::Shares start = parameters.start(options.seed);
    const std::vector<std::size_t> skipped = circuits.skip_impossible(parameters.weights(start));
    if (skipped.size() == read.spans.size())
      throw Diagnostic("InconsistentEvidenceError", "the program makes every example impossible", read.spans.front(),
                       "a line of --- must part the examples; --leak-probabilities 0.01 lets any observed atom be true "
                       "without a cause");
    const tasks::Fitted fitted = tasks::maximise_likelihood(circuits, parameters, start, options);

    Learnt result{.log_likelihood = std::min(fitted.log_likelihood, 0.0),
                  .iterations = fitted.iterations,
                  .examples = read.spans.size()};
    for (const std::size_t example : skipped)
      result.skipped.push_back(call.sources.place(read.spans[example]).value_or(Place{}));
    describe_model(
        result, problog::list_clauses(*clauses, call.sources, call.budget), read.grounding,
        [&](std::size_t clause, std::size_t head) { return parameters.head_probability(fitted.shares, clause, head); });
    return result;
  });
}

std::vector<std::string> with_learnt(const Program& program, const Question& question,
                                     const std::vector<std::vector<double>>& probabilities, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const Clauses clauses = tasks::ProblogProgram::of(call, "with_learnt").clauses;
    const ground::Grounding grounding = tasks::ground_structure(call, question, {.learning = true});
    const auto fits = [](const ground::LearntClause& clause, const std::vector<double>& given) {
      return clause.heads.size() == given.size();
    };
    if (!std::ranges::equal(grounding.learnt, probabilities, fits))
      throw Error(Failure::usage, "UsageError", "there must be one probability for each head of each learnt clause");
    Learnt result;
    describe_model(result, problog::list_clauses(*clauses, call.sources, call.budget), grounding,
                   [&](std::size_t clause, std::size_t head) { return probabilities[clause][head]; });
    return std::move(result.model);
  });
}

}  // namespace propter
