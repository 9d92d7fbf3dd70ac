#include "propter/explain.hpp"

#include <algorithm>

#include "answer_text.hpp"
#include "program_options.hpp"

namespace propter::cli {
namespace {

AtomValues probabilities_of(const Explanations& explanations) {
  AtomValues values;
  for (const Explanation& explanation : explanations.queries)
    values.emplace_back(explanation.query, explanation.probability);
  return values;
}

std::vector<std::string> literals_of(const Proof& proof) {
  std::vector<std::string> literals;
  literals.reserve(proof.choices.size());
  for (const auto& [choice, holds] : proof.choices) literals.push_back(holds ? choice : "\\+" + choice);
  return literals;
}

void write_proofs(Output& out, const Explanation& explanation) {
  double listed = 0;
  for (const Proof& proof : explanation.proofs) {
    out << explanation.query << " :- " << (proof.choices.empty() ? "true" : joined(literals_of(proof), ", "))
        << ".  % P=" << significant(proof.probability, 8) << '\n';
    listed += proof.probability;
  }
  if (!explanation.complete)
    out << "% further proofs of " << explanation.query
        << ": P=" << significant(std::max(explanation.probability - listed, 0.0), 8) << '\n';
  else if (explanation.proofs.empty())
    out << explanation.query << " :- fail.\n";
  out << '\n';
}

void write_explanations_json(Output& out, const Explanations& explanations) {
  Json json(out);
  const auto write_proof = [&](const Proof& proof) {
    json.key("choices").values(literals_of(proof));
    json.field("probability", proof.probability);
  };
  json.object([&] {
    json.key("probabilities").fields(probabilities_of(explanations));
    json.key("proofs").object([&] {
      for (const Explanation& explanation : explanations.queries)
        json.key(explanation.query).array([&] {
          for (const Proof& proof : explanation.proofs) json.object([&] { write_proof(proof); });
        });
    });
    json.field("complete", std::ranges::all_of(explanations.queries, &Explanation::complete));
  });
}

void run_explain(Console& console) {
  ProgramOptions input(console);
  Question question;
  std::size_t most_proofs = default_most_proofs;
  declare_question(console, question);
  console.options.value("--proofs", "N", most_proofs, "List at most N proofs of each query (default: 1000)");
  console.offer_output_file();
  console.parse();

  const Explanations explanations = explain(input.load(), question, most_proofs, console.limits());
  Output& out = console.out;
  if (console.json()) return write_explanations_json(out, explanations);
  out << "Transformed program\n-------------------\n" << joined(explanations.clauses, "\n") << "\n\nProofs\n------\n";
  for (const Explanation& explanation : explanations.queries) write_proofs(out, explanation);
  out << "\nProbabilities\n-------------\n";
  write_table(out, probabilities_of(explanations));
}

}  // namespace

extern const Command explain_command{"explain", "In which ways, that exclude each other, can each query come true?",
                                     "propter explain examples/treatment.pl -q recovers", run_explain};

}  // namespace propter::cli
