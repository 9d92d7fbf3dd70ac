#include "propter/sample.hpp"

#include <algorithm>
#include <span>

#include "answer_text.hpp"
#include "answers.hpp"
#include "program_options.hpp"
#include "sampling_options.hpp"

namespace propter::cli {
namespace {

struct SampleLayout {
  bool with_facts = false;
  bool with_probability = false;
  bool as_evidence = false;
  bool one_line = false;
  bool strip_tag = false;
};

/// The first argument of `tag(atom)`; a name without arguments stays as it is.
std::string_view untagged(std::string_view atom) {
  const std::size_t open = atom.find('(');
  if (open == std::string_view::npos) return atom;
  int depth = 0;
  char quote = 0;
  for (std::size_t i = open + 1; i < atom.size(); ++i) {
    const char next = atom[i];
    if (quote != 0) {
      i += next == '\\' ? 1 : 0;
      quote = next == quote ? '\0' : quote;
    } else if (next == '\'' || next == '"') {
      quote = next;
    } else if (depth == 0 && (next == ',' || next == ')')) {
      return atom.substr(open + 1, i - open - 1);
    } else {
      depth += static_cast<int>(next == '(' || next == '[') - static_cast<int>(next == ')' || next == ']');
    }
  }
  return atom;
}

/// As ProbLog prints a sample, but sorted.
void write_sample_text(Output& out, const Sample& sample, const SampleLayout& layout) {
  bool started = false;
  const auto next_item = [&]() -> Output& {
    return std::exchange(started, true) ? out << (layout.one_line ? ' ' : '\n') : out;
  };
  const auto write = [&](std::string_view name, bool holds) {
    next_item() << (layout.as_evidence ? "evidence(" : "") << (holds ? "" : "\\+") << name
                << (layout.as_evidence ? ")." : ".");
  };
  const auto shows = [&](const SampledAtom& query) { return query.holds || layout.as_evidence; };
  for (const SampledAtom& query : sample.queries) {
    if (!shows(query) || query.name.starts_with("hidden_")) continue;
    const std::string_view name = layout.strip_tag ? untagged(query.name) : query.name;
    if (query.value.empty())
      write(name, query.holds);
    else if (!layout.as_evidence)
      next_item() << name << " = " << query.value << '.';
  }
  for (const SampledAtom& choice : layout.with_facts ? std::span(sample.choices) : std::span<const SampledAtom>()) {
    const auto query = std::ranges::lower_bound(sample.queries, choice.name, {}, &SampledAtom::name);
    const bool repeats =
        query != sample.queries.end() && query->name == choice.name && query->holds == choice.holds && shows(*query);
    if (!repeats && choice.value.empty()) write(choice.name, choice.holds);
  }
  if (layout.with_probability) next_item() << "% Probability: " << significant(sample.probability.value_or(1), 8);
  out << '\n';
}

void write_sample_json(Json& json, const Sample& sample, const SampleLayout& layout) {
  const auto write = [&](const char* key, const std::vector<SampledAtom>& atoms) {
    json.key(key).object([&] {
      for (const SampledAtom& atom : atoms) {
        double number = 0;
        if (atom.value.empty())
          json.field(atom.name, atom.holds);
        else if (std::from_chars(atom.value.data(), atom.value.data() + atom.value.size(), number).ec == std::errc{})
          json.field(atom.name, number);
        else
          json.field(atom.name, atom.value);
      }
    });
  };
  json.object([&] {
    write("queries", sample.queries);
    if (layout.with_facts) write("facts", sample.choices);
    if (layout.with_probability) json.field("probability", sample.probability);
  });
}

void write_estimates(Console& console, const std::vector<Answer>& answers, const Sampling& sampling) {
  warn_of_shortfall(console, answers, sampling);
  if (console.json()) return write_answers_json(console.out, answers, "");
  for (const Answer& answer : answers) {
    console.out << "% Probability estimate after " << static_cast<std::uint64_t>(answer.samples) << " samples";
    for (const auto& [variable, value] : answer.forced) console.out << ", " << variable << '=' << value;
    console.out << ":\n";
    write_table(console.out, answer.probabilities);
  }
}

void run_sample(Console& console) {
  ProgramOptions input(console);
  Question question;
  std::optional<std::uint64_t> count;
  Sampling sampling;
  SampleLayout layout;
  bool estimate = false;
  declare_question(console, question);
  Options& options = console.options;
  options.value("-N,-n,--samples", "N", count, "How many samples (1, or 10000 for an estimate)");
  declare_seed(console, "-s,--seed", sampling);
  options.flag("--estimate", estimate, "Print each query's share of the samples instead");
  options.flag("--with-facts", layout.with_facts, "Print the choices that were drawn too");
  options.flag("--with-probability", layout.with_probability, "Print the probability of those choices");
  options.flag("--as-evidence", layout.as_evidence, "Print each sample as an example for lfi");
  options.flag("--oneline", layout.one_line, "Print each sample on one line");
  options.flag("--strip-tag", layout.strip_tag, "Print a query's first argument in its place");
  options.ignore_flags("--full-trace,--progress");
  console.offer_output_file();
  console.parse();

  const Program program = input.load();
  sampling.samples = count.value_or(estimate ? sampling.samples : 1);
  if (estimate)
    return write_estimates(console, prob_by_sampling(program, question, sampling, console.limits()), sampling);
  const auto draw = [&](const std::function<void(const Sample&)>& visit) {
    sample_worlds(program, question, sampling, layout.with_facts || layout.with_probability, visit, console.limits());
  };
  if (console.json()) {
    Json json(console.out);
    return json.object([&] {
      json.key("samples").array([&] { draw([&](const Sample& sample) { write_sample_json(json, sample, layout); }); });
    });
  }
  bool started = false;
  draw([&](const Sample& sample) {
    if (std::exchange(started, true) && !layout.one_line) console.out << "----------------\n";
    write_sample_text(console.out, sample, layout);
  });
}

}  // namespace

extern const Command sample_command{"sample", "Draw random worlds",
                                    "propter sample examples/sprinkler.pl -q slippery -q rain -N 3", run_sample};

}  // namespace propter::cli
