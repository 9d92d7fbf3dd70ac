// The inferences and the transformations of FO(C).
#include "propter/structures.hpp"

#include "bindings.hpp"
#include "propter/transform.hpp"

namespace propter::python {
namespace {

nb::dict expansion_record(const ExpandResult& found) {
  constexpr const char* verdicts[] = {"sat", "unsat", "unknown"};
  const auto culprit_record = [](const Culprit& culprit) {
    return record("kind", culprit.kind, "text", culprit.text, "place", to_python(culprit.place));
  };
  return record("result", verdicts[static_cast<std::size_t>(found.verdict)], "models", found.models, "exhausted",
                found.exhausted, "optimum", found.optimum, "conflict", list_of(found.conflict, culprit_record));
}

nb::list trace_records(const Structure& structure) {
  return list_of(structure.trace(), [](const Causation& step) {
    return record("atom", step.atom, "law", to_python(step.law), "because", step.because);
  });
}

nb::dict ask_check(const Program& program, const nb::dict& settings) {
  const CheckResult found = released(settings, [&](const Limits& limits) { return check(program, limits); });
  return found.is_model ? record("result", "true")
                        : record("result", "false", "reason", found.reason, "place", to_python(found.place));
}

nb::dict ask_expand(const Program& program, const ExpandOptions& options, const nb::dict& settings) {
  return expansion_record(released(settings, [&](const Limits& limits) { return expand(program, options, limits); }));
}

nb::dict ask_query(const Program& program, const std::string& formula, std::optional<std::size_t> max_new, Texts show,
                   const nb::dict& settings) {
  const QueryOptions options{max_new, std::move(show)};
  return expansion_record(
      released(settings, [&](const Limits& limits) { return query(program, formula, options, limits); }));
}

}  // namespace

void bind_structures(nb::module_& module) {
  using Term = std::optional<std::string>;
  nb::class_<Structure>(module, "Structure")
      .def("text", &Structure::text)
      .def("json", &Structure::json)
      .def("trace", trace_records);
  nb::class_<ExpandOptions>(module, "ExpandOptions")
      .def(nb::init<std::size_t, std::optional<std::size_t>, Texts, Term, Term, bool, bool>());
  nb::enum_<NormalForm>(module, "NormalForm")
      .value("nestnf", NormalForm::nestnf)
      .value("deff", NormalForm::deff)
      .value("foid", NormalForm::foid);
  module.def("check", ask_check);
  module.def("expand", ask_expand);
  module.def("query", ask_query);
  module.def("propagate", [](const Program& program, const Texts& show, const nb::dict& settings) {
    return released(settings, [&](const Limits& limits) { return propagate(program, show, limits); });
  });
  module.def("transform", [](const Program& program, NormalForm form, const nb::dict& settings) {
    return released(settings, [&](const Limits& limits) { return transform(program, form, limits); });
  });
  module.def("unnest", [](const Program& program, std::size_t line, std::size_t column, const nb::dict& settings) {
    return released(settings, [&](const Limits& limits) { return unnest(program, line, column, limits); });
  });
}

}  // namespace propter::python
