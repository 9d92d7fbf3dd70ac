// Programs, questions and their plain answers.
#include "bindings.hpp"
#include "propter/batch.hpp"
#include "propter/materialize.hpp"
#include "propter/output_file.hpp"
#include "propter/sample.hpp"

namespace propter::python {
namespace {

LoadOptions load_options(std::optional<Language> language, Texts library_paths, Texts arguments,
                         decltype(LoadOptions::data) data) {
  const auto writer = [](const char* stream) {
    return [stream](std::string_view text) {
      const nb::gil_scoped_acquire lock;
      nb::module_::import_("sys").attr(stream).attr("write")(text);
    };
  };
  LoadOptions options{language, std::move(library_paths), std::move(arguments), std::move(data)};
  options.on_write = writer("stdout");
  options.on_debug = writer("stderr");
  return options;
}

nb::list answer_tuples(const std::vector<Answer>& answers) {
  return list_of(answers, [](const Answer& answer) {
    const auto bounds = [](const Interval& interval) { return nb::make_tuple(interval.low, interval.high); };
    return nb::make_tuple(answer.forced, answer.probabilities, answer.evidence_probability,
                          answer.log_evidence_probability, list_of(answer.intervals, bounds));
  });
}

nb::list ask_prob(const Program& program, const Question& question, std::optional<std::uint64_t> samples,
                  std::uint64_t seed, const Html& html, const nb::dict& settings) {
  return answer_tuples(released(settings, [&](const Limits& limits) {
    auto answers =
        samples ? prob_by_sampling(program, question, {*samples, seed}, limits) : prob(program, question, limits);
    return reported("Probabilities", std::move(answers), html, program, question, limits);
  }));
}

template <class Subject>
void bind_batch(nb::module_& module) {
  module.def("batch", [](const Subject& subject, const Question& question, const std::string& source,
                         const std::string& target, const nb::dict& settings) {
    const BatchSummary summary = released(settings, [&](const Limits& limits) {
      OutputFile file(target);
      BatchSummary result =
          answer_batch(subject, question, source, [&](std::string_view text) { file.write(text); }, limits);
      file.commit();
      return result;
    });
    return record("rows", summary.rows, "impossible", summary.impossible, "unknown_atoms", summary.unknown_atoms);
  });
}

}  // namespace

void bind_program(nb::module_& module) {
  nb::enum_<Language>(module, "Language").value("problog", Language::problog).value("foc", Language::foc);
  nb::class_<LoadOptions>(module, "LoadOptions");
  module.def("load_options", load_options);

  nb::class_<Program>(module, "Program").def_prop_ro("language", &Program::language).def("__deepcopy__", same_object);
  module.def("load", [](const Texts& paths, const LoadOptions& options, const nb::dict& settings) {
    return released(settings, [&](const Limits& limits) { return Program::load(paths, options, limits); });
  });
  module.def("parse", [](const std::string& text, const std::string& name, const LoadOptions& options,
                         const nb::dict& settings) {
    return released(settings, [&](const Limits& limits) { return Program::parse(text, options, limits, name); });
  });

  nb::class_<Question>(module, "Question")
      .def(
          "__init__",
          [](Question* self, std::optional<Texts> queries, Texts evidence, Texts interventions, Texts after, bool twin,
             const Networks* networks) {
            new (self) Question{.queries = queries.value_or(Texts()),
                                .evidence = std::move(evidence),
                                .interventions = std::move(interventions),
                                .after = std::move(after),
                                .construction = twin ? Construction::twin : Construction::single_world,
                                .networks = networks != nullptr ? *networks : Networks(),
                                .file_queries = !queries};
          },
          "queries"_a.none(), "evidence"_a, "interventions"_a, "after"_a, "twin"_a, "networks"_a.none());

  module.def("prob", ask_prob);
  module.def("model_prob", [](const Model& model, const Question& question, const nb::dict& settings) {
    return answer_tuples(released(settings, [&](const Limits& limits) { return prob(model, question, limits); }));
  });
  bind_batch<Program>(module);
  bind_batch<Model>(module);
  module.def("materialize", [](const Program& program, const Question& question, const nb::dict& settings) {
    return released(settings, [&](const Limits& limits) { return materialize(program, question, limits); });
  });
}

}  // namespace propter::python
