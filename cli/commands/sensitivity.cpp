#include "propter/sensitivity.hpp"

#include <algorithm>
#include <array>

#include "columns.hpp"
#include "program_options.hpp"
#include "report_options.hpp"

namespace propter::cli {
namespace {

void write_sensitivity_json(Output& out, const Sensitivity& result) {
  Json json(out);
  const auto per_query = [&](const char* name, auto write) {
    json.key(name).object([&] {
      for (const QuerySensitivity& query : result.queries) write(json.key(query.query), query);
    });
  };
  const auto choices_with = [&](const char* name, Influence influence) {
    json.key(name).array([&] {
      for (const ChoiceInfo& choice : result.choices)
        if (choice.influence == influence) json.value(choice.name);
    });
  };
  json.object([&] {
    per_query("probabilities", [](Json& to, const QuerySensitivity& query) { to.value(query.probability); });
    json.field("evidence_probability", result.evidence_probability);
    json.field("log_evidence_probability", result.log_evidence_probability);
    json.field("exact", true);
    json.field("amplification", result.amplification);
    per_query("gradients", [&](Json& to, const QuerySensitivity& query) {
      to.object([&] {
        for (const std::uint32_t choice : query.ranking) to.field(result.choices[choice].name, query.gradients[choice]);
      });
    });
    choices_with("removed", Influence::removed);
    choices_with("evidence_only", Influence::evidence_only);
    if (!result.queries.empty() && result.queries[0].interval)
      per_query("intervals", [](Json& to, const QuerySensitivity& query) {
        if (query.interval) to.values(std::array{query.interval->low, query.interval->high});
      });
  });
}

void write_sensitivity_text(Output& out, const Sensitivity& result, std::size_t top) {
  for (const QuerySensitivity& query : result.queries) {
    if (&query != result.queries.data()) out << '\n';
    out << query.query << ":\t" << significant(query.probability, 8) << '\n';
    if (query.interval)
      out << "with the given errors: " << bracketed(query.interval->low, query.interval->high, 8) << '\n';
    const std::size_t shown = top == 0 ? query.ranking.size() : std::min(top, query.ranking.size());
    TextRows rows{{"derivative", "probability", "choice"}};
    for (const std::uint32_t index : std::span(query.ranking).first(shown)) {
      const ChoiceInfo& choice = result.choices[index];
      const double gradient = query.gradients[index];
      rows.push_back({(gradient > 0    ? "+"
                       : gradient == 0 ? " "
                                       : "") +
                          significant(gradient, 6),
                      significant(choice.probability, 6), choice.name, note_on(choice.influence)});
    }
    if (shown > 0) write_columns(out, rows);
    if (shown < query.ranking.size()) out << "and " << query.ranking.size() - shown << " more\n";
  }
  if (result.log_evidence_probability < 0)
    out << "\nP(evidence) = " << significant(result.evidence_probability, 8) << ", which amplifies errors up to "
        << significant(result.amplification, 4) << " times\n";
}

void run_sensitivity(Console& console) {
  ProgramOptions input(console);
  Question question;
  std::vector<std::pair<std::string, double>> errors;
  std::size_t top = 0;
  declare_question(console, question);
  console.options.value("--error", "NET=0.05", errors,
                        "Bound the answers if this network or choice is off by so much, in total variation");
  console.options.value("--top", "N", top, "Print only the N largest derivatives of each answer");
  ReportOption report(console);
  console.offer_output_file();
  console.parse();

  const Program program = input.load();
  const Sensitivity result = sensitivity(program, question, errors, console.limits());
  report.write(input.files, result, program, question);
  console.json() ? write_sensitivity_json(console.out, result) : write_sensitivity_text(console.out, result, top);
}

}  // namespace

extern const Command sensitivity_command{
    "sensitivity", "Which input probabilities does the answer depend on, and how much?",
    "propter sensitivity examples/treatment.pl -e treated -e recovers -i treated=false -q recovers", run_sensitivity};

}  // namespace propter::cli
