// Compiled models. Python makes the arrays for the results, and no array is copied.
#include "propter/model.hpp"

#include "bindings.hpp"

namespace propter::python {
namespace {

/// Keeps its arrays alive.
struct ArrayRows {
  Array<const double> probabilities;
  Array<const std::uint32_t> columns;
  Array<const std::int32_t> settings;
  bool logarithms;
  bool lenient;

  operator Rows() const {
    return {probabilities.shape(0),
            span_of(probabilities),
            columns.is_valid() ? std::optional(span_of(columns)) : std::nullopt,
            span_of(settings),
            logarithms,
            lenient};
  }
};

nb::dict learnt_record(const LearntColumns& clause) {
  const auto head_record = [](const LearntColumns::Head& head) {
    return record("atom", head.atom, "learnt", head.learnt, "start", head.start, "has_start", head.has_start);
  };
  return record("clause", clause.clause, "heads", list_of(clause.heads, head_record), "firsts", clause.firsts);
}

}  // namespace

void bind_model(nb::module_& module) {
  nb::class_<ArrayRows>(module, "Rows")
      .def(nb::init<Array<const double>, Array<const std::uint32_t>, Array<const std::int32_t>, bool, bool>(),
           "probabilities"_a, "columns"_a.none(), "settings"_a.none(), "logarithms"_a, "lenient"_a);

  module.def("compile", [](const Program& program, const Question& question, Texts observable, Texts forcible,
                           bool learning, const nb::dict& settings) {
    const CompileOptions options{std::move(observable), std::move(forcible), learning};
    return released(settings, [&](const Limits& limits) { return Model::compile(program, question, options, limits); });
  });
  module.def("load_model", Model::load, nb::call_guard<nb::gil_scoped_release>());
  module.def("model_from_bytes",
             [](const nb::bytes& bytes) { return Model::from_bytes({bytes.c_str(), bytes.size()}); });

  nb::class_<Model>(module, "Model")
      .def("__deepcopy__", same_object)
      .def("save", &Model::save, nb::call_guard<nb::gil_scoped_release>())
      .def("to_bytes",
           [](const Model& model) {
             const std::string bytes = model.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("choices", &Model::choices)
      .def("queries", &Model::queries)
      .def("probabilities", &Model::probabilities)
      .def("settings",
           [](const Model& model) {
             return list_of(model.settings(), [](const Setting& setting) {
               return nb::make_tuple(setting.name, setting.role == Setting::Role::observable, setting.values);
             });
           })
      .def("networks",
           [](const Model& model) {
             return list_of(model.networks(), [](const NetworkColumns& call) {
               return nb::make_tuple(call.network, call.inputs, call.first, call.count, call.is_fact);
             });
           })
      .def("learnt", [](const Model& model) { return list_of(model.learnt(), learnt_record); })
      .def("find_choices", [](const Model& model, const Texts& names) { return model.find_choices(names); })
      .def("require_setting", &Model::require_setting)
      .def("require_value", &Model::require_value)
      .def("given",
           [](const Model& model, const Question& question, const nb::dict& settings) {
             return released(settings, [&](const Limits& limits) { return model.given(question, limits); });
           })
      .def(
          "evaluate",
          [](const Model& model, const ArrayRows& rows, const Array<double>& answers, const Array<double>& log_evidence,
             const nb::dict& settings) {
            const Released scope(settings);
            model.evaluate(rows, span_of(answers), span_of(log_evidence), scope.limits);
          },
          "rows"_a, "answers"_a.noconvert(), "log_evidence"_a.noconvert().none(), "limits"_a)
      .def(
          "gradients",
          [](const Model& model, const ArrayRows& rows, const Array<double>& derivatives, const nb::dict& settings) {
            const Released scope(settings);
            model.gradients(rows, span_of(derivatives), scope.limits);
          },
          "rows"_a, "derivatives"_a.noconvert(), "limits"_a)
      .def(
          "backward",
          [](const Model& model, const ArrayRows& rows, const Array<const double>& upstream,
             const Array<double>& derivatives, const nb::dict& settings) {
            const Released scope(settings);
            model.backward(rows, span_of(upstream), span_of(derivatives), scope.limits);
          },
          "rows"_a, "upstream"_a, "derivatives"_a.noconvert(), "limits"_a);
}

}  // namespace propter::python
