#include <algorithm>
#include <cmath>
#include <numbers>

#include "report/pictures.hpp"
#include "report/sections.hpp"

namespace propter::report {
namespace {

/// Past these, a page is too long to read; the text and the JSON have everything.
constexpr std::size_t most_rows = 500;
constexpr std::size_t most_sections = 50;
constexpr std::size_t most_bars = 40;
constexpr std::size_t most_atoms = 80;
constexpr std::size_t most_edges = 400;

Html left_out(std::size_t all, std::size_t shown, std::string_view what) {
  return all > shown ? remark(formatted("{} more {} are not shown.", all - shown, what)) : Html{};
}

/// Also where a double would underflow.
std::string figure_from_log(double logarithm) {
  const double digits = logarithm / std::numbers::ln10;
  if (std::abs(digits) < 300 || std::isinf(digits)) return figure(std::exp(logarithm));
  return formatted("{:.3f}e{:.0f}", std::pow(10, digits - std::floor(digits)), std::floor(digits));
}

std::string interval_text(Interval interval) {
  return formatted("{} to {}", figure(interval.low), figure(interval.high));
}

Html describe_one(const Answer& answer) {
  std::string title = "Answers";
  for (const auto& [variable, value] : answer.forced) title += formatted(", {} = {}", variable, value);
  if (answer.impossible()) return section(title, remark("The conditions are impossible."));
  Html rows;
  for (std::size_t i = 0; i < std::min(answer.probabilities.size(), most_rows); ++i) {
    const auto& [atom, probability] = answer.probabilities[i];
    rows += answer.exact() ? row(atom, figure(probability), bar(probability))
                           : row(atom, figure(probability), interval_text(answer.intervals[i]),
                                 interval_bar(probability, {answer.intervals[i].low, answer.intervals[i].high}));
  }
  Html body = answer.exact() ? table({"query", "probability", ""}, rows)
                             : table({"query", "estimate", "95% interval", ""}, rows);
  body += left_out(answer.probabilities.size(), most_rows, "queries");
  std::string basis = answer.exact() ? "Exact." : formatted("Estimated from {:.0f} samples.", answer.samples);
  if (answer.log_evidence_probability < 0)
    basis += formatted(" The evidence has probability {}.", figure_from_log(answer.log_evidence_probability));
  return section(title, body += remark(basis));
}

Html describe_gradients(const Sensitivity& sensitivity, const QuerySensitivity& query) {
  double reach = 0;
  for (const double gradient : query.gradients) reach = std::max(reach, std::abs(gradient));
  Html rows;
  for (const std::uint32_t index : std::span(query.ranking).first(std::min(query.ranking.size(), most_bars))) {
    const ChoiceInfo& choice = sensitivity.choices[index];
    rows += row(choice.name, figure(choice.probability), figure(query.gradients[index]),
                bar(query.gradients[index], {-reach, reach}), std::string_view(note_on(choice.influence)));
  }
  Html body;
  if (query.interval)
    body += remark(formatted("With the given errors, the answer lies within {}.", interval_text(*query.interval)));
  body += table({"choice", "probability", "derivative", "", ""}, rows);
  body += left_out(query.ranking.size(), most_bars, "choices, of smaller derivative,");
  return section(formatted("{} = {}", query.query, figure(query.probability)), body);
}

/// Keeps the nodes nearest to the question.
Graph nearest_part(Graph graph) {
  for (std::size_t nodes = std::min(graph.nodes.size(), most_atoms);; --nodes) {
    graph.nodes.resize(nodes);
    std::erase_if(graph.edges, [&](const GraphEdge& edge) { return std::max(edge.from, edge.to) >= nodes; });
    if (graph.edges.size() <= most_edges) return graph;
  }
}

}  // namespace

Html describe(const std::vector<Answer>& answers) {
  Html all;
  for (const Answer& answer : std::span(answers).first(std::min(answers.size(), most_sections)))
    all += describe_one(answer);
  return all += left_out(answers.size(), most_sections, "combinations");
}

Html describe(const Sensitivity& sensitivity) {
  Html all;
  if (sensitivity.log_evidence_probability < 0)
    all += remark(formatted("The evidence has probability {}, so an error in an input may be amplified up to {} times.",
                            figure_from_log(sensitivity.log_evidence_probability),
                            figure_from_log(-sensitivity.log_evidence_probability)));
  for (const QuerySensitivity& query :
       std::span(sensitivity.queries).first(std::min(sensitivity.queries.size(), most_sections)))
    all += describe_gradients(sensitivity, query);
  return all += left_out(sensitivity.queries.size(), most_sections, "queries");
}

Html describe(const Attribution& attribution) {
  const std::string title = "Causes of " + attribution.outcome;
  if (attribution.causes.empty()) return section(title, remark("No single cause was necessary."));
  Html rows;
  for (const Cause& cause : std::span(attribution.causes).first(std::min(attribution.causes.size(), most_rows)))
    rows += row(cause.name, figure(cause.probability), figure(cause.necessity), bar(cause.necessity),
                figure(cause.sufficiency.value_or(NAN)), bar(cause.sufficiency.value_or(NAN)));
  Html body = table({"cause", "probability", "necessity", "", "sufficiency", ""}, rows);
  body += left_out(attribution.causes.size(), most_rows, "causes");
  body += remark(
      "Necessity is the probability that the outcome would not have happened without the cause. Sufficiency is the "
      "probability that forcing the cause brings the outcome about where neither holds.");
  return section(title, body);
}

Html describe(const Graph& graph) {
  if (graph.nodes.empty()) return {};
  const bool large = graph.nodes.size() > most_atoms || graph.edges.size() > most_edges;
  const Graph whole = large ? by_predicate(graph) : graph;
  const Graph shown = nearest_part(whole);
  Html body = graph_picture(shown);
  if (large) body += remark(formatted("The {} atoms are grouped by predicate.", graph.nodes.size()));
  body += left_out(whole.nodes.size(), shown.nodes.size(), "predicates, further from the question,");
  return section("Causal graph", body += graph_legend());
}

}  // namespace propter::report
