#include "program_options.hpp"
#include "structure_output.hpp"

namespace propter::cli {
namespace {

const char* verdict_name(Verdict verdict) {
  return verdict == Verdict::sat ? "sat" : verdict == Verdict::unsat ? "unsat" : "unknown";
}

/// All but the structures is comment, so that the output reads back.
Verdict expand_as_text(Console& console, const Program& program, ExpandOptions options) {
  Output& out = console.out;
  std::size_t count = 0;
  options.on_model = [&](const Structure& model) {
    if (options.limit != 1) out << "// Model " << ++count << '\n';
    write_structure(console, model);
    for (const Causation& step : model.trace()) {
      out << "// ";
      write_place(out, step.law);
      out << step.atom;
      for (const std::string& reason : step.because)
        out << (&reason == step.because.data() ? " because " : ", ") << reason;
      out << '\n';
    }
  };
  const ExpandResult result = expand(program, options, console.limits());
  if (result.optimum)
    out << "// The " << (options.maximize ? "maximum" : "minimum") << " is " << *result.optimum << ".\n";
  if (result.verdict != Verdict::sat) out << verdict_name(result.verdict) << '\n';
  if (result.verdict == Verdict::sat && options.limit != 1)
    out << "// " << count << (count == 1 ? " model" : " models")
        << (result.exhausted ? " in all.\n" : "; there may be more.\n");
  if (result.verdict == Verdict::unsat && options.explain)
    out << (result.conflict.empty() ? "The types alone allow no model.\n" : "These cannot all hold:\n");
  for (const Culprit& culprit : result.conflict) {
    write_place(out, culprit.place);
    out << culprit.kind << ' ' << culprit.text << '\n';
  }
  return result.verdict;
}

void write_trace(Json& json, const std::vector<Causation>& trace) {
  json.array([&] {
    for (const Causation& step : trace)
      json.object([&] {
        json.field("atom", step.atom);
        write_place(json, step.law);
        json.key("because").values(step.because);
      });
  });
}

Verdict expand_as_json(Console& console, const Program& program, ExpandOptions options) {
  Json json(console.out);
  std::vector<std::vector<Causation>> traces;
  bool started = false;
  // Nothing is written before the first model, so that an error is the whole output.
  const auto start = [&](Verdict verdict) {
    if (std::exchange(started, true)) return;
    json.open('{');
    json.field("result", verdict_name(verdict));
    json.key("models").open('[');
  };
  options.on_model = [&](const Structure& model) {
    start(Verdict::sat);
    json.raw_value();
    write_structure(console, model);
    if (options.trace) traces.push_back(model.trace());
  };
  const ExpandResult result = expand(program, options, console.limits());
  start(result.verdict);
  json.close(']');
  json.field("exhausted", result.exhausted);
  if (result.optimum && !result.optimum->contains('/')) json.key("optimum").raw_value() << *result.optimum;
  if (result.optimum && result.optimum->contains('/')) json.field("optimum", *result.optimum);
  if (options.trace)
    json.key("traces").array([&] {
      for (const std::vector<Causation>& trace : traces) write_trace(json, trace);
    });
  if (result.verdict == Verdict::unsat && options.explain)
    json.key("conflict").array([&] {
      for (const Culprit& culprit : result.conflict)
        json.object([&] {
          json.field("kind", culprit.kind);
          json.field("text", culprit.text);
          write_place(json, culprit.place);
        });
    });
  json.close('}');
  return result.verdict;
}

void run_expand(Console& console) {
  ProgramOptions input(console, Language::foc);
  ExpandOptions options;
  console.options.value("-n,--models", "N", options.limit, "How many models to find; 0 is all (default 1)");
  console.options.value("--new", "K", options.max_new,
                        "The listed elements are initial, and at most K more are created");
  declare_show(console, options.show);
  console.options.value("--minimize", "TERM", options.minimize, "Only models in which this term is least");
  console.options.value("--maximize", "TERM", options.maximize, "Only models in which this term is greatest");
  console.options.flag("--explain", options.explain,
                       "If there is no model, list sentences, laws and facts that conflict");
  console.options.flag("--trace", options.trace, "Show what caused each atom");
  console.offer_output_file();
  console.parse();
  if ((console.json() ? expand_as_json : expand_as_text)(console, input.load(), options) != Verdict::unknown) return;
  console.warn("there is no model within --new, but there may be one with more created elements");
  console.status = static_cast<int>(Failure::limit);
}

}  // namespace

extern const Command expand_command{"expand", "Find models that extend a partial structure",
                                    "propter expand examples/lottery.foc -n 0 --show resident", run_expand};

}  // namespace propter::cli
