// mpe, map and dt.
#include "answer_text.hpp"
#include "program_options.hpp"
#include "propter/dt.hpp"
#include "propter/mpe.hpp"

namespace propter::cli {
namespace {

AtomValues as_numbers(const Assignment& assignment) { return {assignment.begin(), assignment.end()}; }

void write_likeliest_json(Output& out, const Likeliest& likeliest) {
  Json json(out);
  json.object([&] {
    json.key("assignment").fields(as_numbers(likeliest.assignment));
    json.field("probability", likeliest.probability);
    json.field("log_probability", likeliest.log_probability);
  });
}

void write_scored(Output& out, const Assignment& assignment, double score) {
  write_table(out, as_numbers(assignment), 2);
  out << "SCORE: " << with_point(shortest(score)) << '\n';
}

void run_mpe(Console& console) {
  ProgramOptions input(console);
  Question question;
  declare_question(console, question);
  console.options.ignore_flags("--full,--use-semiring,--use-maxsat");
  console.options.ignore_values("--solver");
  console.offer_output_file();
  console.parse();

  const Likeliest world = mpe(input.load(), question, console.limits());
  if (console.json()) return write_likeliest_json(console.out, world);
  const char* negation = input.language() == Language::foc ? "~" : "\\+";
  for (const auto& [atom, holds] : world.assignment) console.out << (holds ? "" : negation) << atom << '\n';
  console.out << "% Probability: " << significant(world.probability, 10) << '\n';
  if (world.probability == 0) console.out << "% Log probability: " << significant(world.log_probability, 10) << '\n';
}

void run_map(Console& console) {
  ProgramOptions input(console);
  Question question;
  declare_question(console, question);
  console.options.ignore_values("-s,--search");
  console.offer_output_file();
  console.parse();

  const Likeliest values = map(input.load(), question, console.limits());
  if (console.json()) return write_likeliest_json(console.out, values);
  write_scored(console.out, values.assignment, values.probability);
}

void run_dt(Console& console) {
  ProgramOptions input(console);
  Question question;
  DecisionSearch search = DecisionSearch::exact;
  declare_question(console, question);
  console.options.one_of("-s,--search", search,
                         {{"exhaustive", DecisionSearch::exact}, {"local", DecisionSearch::local}},
                         "Find the best strategy, or stop where no single change helps");
  console.offer_output_file();
  console.parse();

  const Strategy strategy = dt(input.load(), question, search, console.limits());
  if (!console.json()) return write_scored(console.out, strategy.decisions, strategy.score);
  Json json(console.out);
  json.object([&] {
    json.key("decisions").fields(as_numbers(strategy.decisions));
    json.field("score", strategy.score);
  });
}

}  // namespace

extern const Command mpe_command{"mpe", "Which world is the most probable?", "propter mpe examples/sprinkler.pl -e wet",
                                 run_mpe};
extern const Command map_command{"map", "Which values of the queries are the most probable together?",
                                 "propter map examples/sprinkler.pl -e wet -q rain -q sprinkler", run_map};
extern const Command dt_command{"dt", "Which decisions give the highest expected utility?",
                                "propter dt examples/umbrella.pl", run_dt};

}  // namespace propter::cli
