#include "program_options.hpp"
#include "structure_output.hpp"

namespace propter::cli {
namespace {

void run_query(Console& console) {
  ProgramOptions input(console, Language::foc);
  std::string formula;
  QueryOptions options;
  console.options.value("-q,--query", "ATOM", formula, "An atom, or any closed formula");
  console.options.required();
  console.options.value("--new", "K", options.max_new,
                        "Create at most K elements; without it, the limit is raised as needed");
  declare_show(console, options.show);
  console.offer_output_file();
  console.parse();

  const Program program = input.load();
  ExpandResult result{.verdict = Verdict::unknown};
  try {
    result = query(program, formula, options, console.limits());
    if (result.verdict == Verdict::unknown)
      console.warn("no witness was found within the limit on created elements; --new K sets it");
  } catch (const Error& error) {
    if (error.failure != Failure::limit) throw;
    console.warn(error.what());
  }
  if (result.verdict == Verdict::unknown) console.status = static_cast<int>(Failure::limit);
  const char* verdict = result.verdict == Verdict::sat     ? "true"
                        : result.verdict == Verdict::unsat ? "false"
                                                           : "unknown";
  if (!console.json()) {
    console.out << verdict << '\n';
    for (const Structure& witness : result.models) write_structure(console, witness);
    return;
  }
  Json json(console.out);
  json.object([&] {
    json.field("result", verdict);
    for (const Structure& witness : result.models)
      json.key("models").array([&] {
        json.raw_value();
        write_structure(console, witness);
      });
  });
}

}  // namespace

extern const Command query_command{"query", "Can this come true, however many objects get created?",
                                   "propter query examples/mail.foc -q 'crossed()'", run_query};

}  // namespace propter::cli
