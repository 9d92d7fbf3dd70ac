#include "answers.hpp"

#include <algorithm>
#include <array>

#include "answer_text.hpp"
#include "columns.hpp"

namespace propter::cli {
namespace {

void write_answer_fields(Json& json, const Answer& answer) {
  json.key("probabilities").fields(answer.probabilities);
  json.field("evidence_probability", answer.evidence_probability);
  json.field("log_evidence_probability", answer.log_evidence_probability);
  if (answer.exact()) return;
  json.key("intervals").object([&] {
    for (std::size_t i = 0; i < answer.intervals.size(); ++i)
      json.key(answer.probabilities[i].first).values(std::array{answer.intervals[i].low, answer.intervals[i].high});
  });
  json.field("samples", static_cast<std::uint64_t>(answer.samples));
}

std::vector<std::string> interval_texts(const Answer& answer) {
  std::vector<std::string> texts;
  texts.reserve(answer.intervals.size());
  for (const auto [low, high] : answer.intervals) texts.push_back("95%: " + bracketed(low, high, 5));
  return texts;
}

}  // namespace

void write_answers_json(Output& out, const std::vector<Answer>& answers, const std::string& file) {
  Json json(out);
  json.object([&] {
    if (!file.empty()) json.field("file", file);
    if (answers.front().forced.empty()) {
      write_answer_fields(json, answers.front());
    } else {
      json.key("answers").array([&] {
        for (const Answer& answer : answers)
          json.object([&] {
            json.key("forced").fields(answer.forced);
            write_answer_fields(json, answer);
          });
      });
    }
    json.field("exact", std::ranges::all_of(answers, &Answer::exact));
  });
}

void write_answers_text(Output& out, const std::vector<Answer>& answers, bool as_prolog) {
  for (const Answer& answer : answers) {
    std::string forced;
    for (const auto& [variable, value] : answer.forced)
      forced.append(forced.empty() ? "" : ", ").append(variable).append("=").append(value);
    if (!forced.empty()) out << (as_prolog ? "% " : "") << "With " << forced << ":\n";
    if (answer.impossible())
      out << "% the conditions are impossible\n";
    else if (!as_prolog)
      write_table(out, answer.probabilities, 10, interval_texts(answer));
    else
      for (const auto& [atom, probability] : answer.probabilities)
        out << "problog_result(" << atom << ", " << significant(probability, 8) << ").\n";
  }
}

void warn_of_shortfall(Console& console, const std::vector<Answer>& answers, const Sampling& sampling) {
  for (const Answer& answer : answers)
    if (!answer.exact() && answer.samples < static_cast<double>(sampling.samples))
      console.warn("the evidence is so rare that sampling stopped at " +
                   std::to_string(static_cast<std::uint64_t>(answer.samples)) + " samples");
}

}  // namespace propter::cli
