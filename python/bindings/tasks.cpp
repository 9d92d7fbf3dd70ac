// The questions whose answers are more than a probability per query. Results have the keys of `--json`.
#include "bindings.hpp"
#include "propter/dt.hpp"
#include "propter/explain.hpp"
#include "propter/ground.hpp"
#include "propter/lfi.hpp"
#include "propter/mpe.hpp"
#include "propter/why.hpp"

namespace propter::python {
namespace {

template <auto task>
nb::dict ask_likeliest(const Program& program, const Question& question, const nb::dict& settings) {
  const Likeliest best = released(settings, [&](const Limits& limits) { return task(program, question, limits); });
  return record("assignment", dict_of(best.assignment), "probability", best.probability, "log_probability",
                best.log_probability);
}

nb::dict ask_dt(const Program& program, const Question& question, bool local, const nb::dict& settings) {
  const Strategy best = released(settings, [&](const Limits& limits) {
    return dt(program, question, local ? DecisionSearch::local : DecisionSearch::exact, limits);
  });
  return record("decisions", dict_of(best.decisions), "score", best.score);
}

nb::dict ask_explain(const Program& program, const Question& question, std::size_t most, const nb::dict& settings) {
  const Explanations found =
      released(settings, [&](const Limits& limits) { return explain(program, question, most, limits); });
  const auto proof_record = [](const Proof& proof) {
    return record("choices", dict_of(proof.choices), "probability", proof.probability);
  };
  nb::dict result;
  for (const Explanation& query : found.queries)
    result[query.query.c_str()] = record("probability", query.probability, "proofs",
                                         list_of(query.proofs, proof_record), "complete", query.complete);
  return result;
}

nb::dict ask_why(const Program& program, const Question& question, const Texts& predicates, const Html& html,
                 const nb::dict& settings) {
  const Attribution found = released(settings, [&](const Limits& limits) {
    return reported("Causes", why(program, question, predicates, limits), html, program, question, limits);
  });
  nb::dict result;
  for (const Cause& cause : found.causes)
    result[cause.name.c_str()] =
        record("probability", cause.probability, "necessity", cause.necessity, "sufficiency", cause.sufficiency);
  return result;
}

nb::dict ask_lfi(const Program& program, Texts paths, Texts texts, const LearningOptions& options,
                 const nb::dict& settings) {
  const Examples examples{std::move(paths), std::move(texts)};
  const Learnt learnt =
      released(settings, [&](const Limits& limits) { return lfi(program, examples, options, limits); });
  const auto parameter = [](const LearntParameter& item) { return nb::make_tuple(item.name, item.value); };
  return record("log_likelihood", learnt.log_likelihood, "model", learnt.model, "parameters",
                list_of(learnt.parameters, parameter), "iterations", learnt.iterations, "examples", learnt.examples,
                "skipped", list_of(learnt.skipped, to_python));
}

std::string ask_ground(const Program& program, const Question& question, bool cnf, bool keep_all, bool break_cycles,
                       const nb::dict& settings) {
  const GroundOptions options{cnf ? GroundOptions::Format::cnf : GroundOptions::Format::problog, keep_all,
                              break_cycles};
  return released(settings, [&](const Limits& limits) { return ground_program(program, question, options, limits); });
}

}  // namespace

void bind_tasks(nb::module_& module) {
  nb::class_<LearningOptions>(module, "LearningOptions")
      .def(nb::init<std::size_t, double, std::uint64_t, std::optional<double>, bool, Networks>(), "most_iterations"_a,
           "least_gain"_a, "seed"_a, "leak"_a.none(), "normalize"_a, "networks"_a);
  module.def("mpe", ask_likeliest<mpe>);
  module.def("map", ask_likeliest<map>);
  module.def("dt", ask_dt);
  module.def("explain", ask_explain);
  module.def("why", ask_why);
  module.def("lfi", ask_lfi);
  module.def("with_learnt", [](const Program& program, const Question& question,
                               const std::vector<std::vector<double>>& probabilities, const nb::dict& settings) {
    return released(settings,
                    [&](const Limits& limits) { return with_learnt(program, question, probabilities, limits); });
  });
  module.def("ground", ask_ground);
}

}  // namespace propter::python
