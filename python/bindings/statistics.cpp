// Sensitivity, sampling, calibration and effects, and their reports. Results have the keys of `--json`.
#include "bindings.hpp"
#include "propter/report.hpp"
#include "propter/sample.hpp"

namespace propter::python {
namespace {

template <class Result>
void report_on(const char* title, const Result& result, const Html& path) {
  if (!path) return;
  Report report(title);
  report.add(result);
  report.save(*path);
}

nb::dict ask_sensitivity(const Program& program, const Question& question,
                         const std::vector<std::pair<std::string, double>>& errors, const Html& html,
                         const nb::dict& settings) {
  const Sensitivity found = released(settings, [&](const Limits& limits) {
    return reported("Sensitivity", sensitivity(program, question, errors, limits), html, program, question, limits);
  });
  nb::dict probabilities, gradients, intervals, choices;
  for (const QuerySensitivity& query : found.queries) {
    nb::dict ranked;
    for (const std::uint32_t choice : query.ranking)
      ranked[found.choices[choice].name.c_str()] = query.gradients[choice];
    probabilities[query.query.c_str()] = query.probability;
    gradients[query.query.c_str()] = ranked;
    if (query.interval) intervals[query.query.c_str()] = nb::make_tuple(query.interval->low, query.interval->high);
  }
  constexpr const char* influences[] = {"kept", "evidence_only", "removed"};
  for (const ChoiceInfo& choice : found.choices)
    choices[choice.name.c_str()] =
        record("probability", choice.probability, "influence", influences[static_cast<std::size_t>(choice.influence)]);
  return record("probabilities", probabilities, "gradients", gradients, "intervals", intervals, "choices", choices,
                "evidence_probability", found.evidence_probability, "log_evidence_probability",
                found.log_evidence_probability, "amplification", found.amplification);
}

/// The names, and for each a column of truth values and, if it has a distribution, one of drawn numbers.
nb::list ask_samples(const Program& program, const Question& question, std::uint64_t count, std::uint64_t seed,
                     bool with_choices, const nb::dict& settings) {
  struct Column {
    std::string name;
    std::vector<std::uint8_t> holds;
    Texts values;
  };
  std::vector<Column> columns;
  std::map<std::string, std::size_t, std::less<>> positions;
  std::size_t row = 0;
  const auto note = [&](const SampledAtom& atom) {
    auto entry = positions.find(atom.name);
    if (entry == positions.end()) {
      entry = positions.emplace(atom.name, columns.size()).first;
      columns.push_back({entry->first, std::vector<std::uint8_t>(count), {}});
    }
    Column& column = columns[entry->second];
    column.holds[row] |= atom.holds ? 1 : 0;
    if (atom.value.empty()) return;
    column.values.resize(count);
    column.values[row] = atom.value;
  };
  const auto visit = [&](const Sample& sample) {
    for (const SampledAtom& atom : sample.queries) note(atom);
    for (const SampledAtom& atom : sample.choices) note(atom);
    ++row;
  };
  released(settings,
           [&](const Limits& limits) { sample_worlds(program, question, {count, seed}, with_choices, visit, limits); });
  return list_of(columns, [](const Column& column) {
    return nb::make_tuple(column.name, nb::bytes(column.holds.data(), column.holds.size()), column.values);
  });
}

nb::dict scores_record(const CalibrationScores& scores) {
  nb::dict per_class;
  for (const OutcomeCalibration& outcome : scores.outcomes) per_class[outcome.name.c_str()] = outcome.ece;
  const auto bin_record = [](const ReliabilityBin& bin) {
    return record("low", bin.low, "high", bin.high, "count", bin.count, "confidence", bin.confidence, "accuracy",
                  bin.accuracy);
  };
  return record("accuracy", scores.accuracy, "ece", scores.ece, "brier", scores.brier, "log_loss", scores.log_loss,
                "class_ece", per_class, "bins", list_of(scores.bins, bin_record));
}

template <class Outputs, class Labels>
nb::dict ask_calibration(const Outputs& outputs, const Labels& labels, const CalibrationOptions& options,
                         const Html& html, const nb::dict& settings) {
  const Calibration found = released(settings, [&](const Limits& limits) {
    if constexpr (std::is_same_v<Outputs, std::string>)
      return calibration(outputs, labels, options, limits);
    else
      return calibration(span_of(outputs), span_of(labels), options, limits);
  });
  report_on("Calibration", found, html);
  nb::dict result = scores_record(found.scores);
  add_fields(result, "n", found.rows, "temperature", found.temperature, "scaled", scores_record(found.scaled),
             "warnings", found.warnings);
  return result;
}

nb::dict effect_record(const Effect& effect) {
  const auto estimate_record = [](const Estimate& found) {
    return record("estimate", found.estimate, "standard_error", found.standard_error, "interval",
                  nb::make_tuple(found.low, found.high));
  };
  return record("ate", estimate_record(effect.ate), "mean_treated", estimate_record(effect.mean_treated),
                "mean_control", estimate_record(effect.mean_control));
}

using NamedArrays = std::vector<std::pair<std::string, Array<const double>>>;

nb::dict ask_estimate(const std::variant<std::string, NamedArrays>& data, const Design& design,
                      const Predictor* circuit, const Html& html, const nb::dict& settings) {
  const std::optional<Predictor> predictor = circuit != nullptr ? std::optional(*circuit) : std::nullopt;
  const Effects found = released(settings, [&](const Limits& limits) {
    if (const auto* path = std::get_if<std::string>(&data)) return estimate(*path, design, predictor, limits);
    std::vector<DataColumn> columns;
    for (const auto& [name, values] : std::get<NamedArrays>(data)) columns.push_back({name, span_of(values)});
    return estimate(columns, design, predictor, limits);
  });
  report_on("Effects", found, html);
  const Overlap& overlap = found.overlap;
  nb::dict result = record("n", found.rows, "n_treated", found.treated_rows, "aipw", effect_record(found.aipw), "ipw",
                           effect_record(found.ipw));
  if (found.plug_in) result["plug_in"] = effect_record(*found.plug_in);
  result["overlap"] =
      record("poor", overlap.poor, "propensity_range",
             nb::make_tuple(overlap.least_propensity, overlap.greatest_propensity), "clipped", overlap.clipped_rows,
             "effective_treated", overlap.effective_treated, "effective_control", overlap.effective_control);
  result["warnings"] = found.warnings;
  return result;
}

}  // namespace

void bind_statistics(nb::module_& module) {
  nb::class_<CalibrationOptions>(module, "CalibrationOptions").def(nb::init<std::size_t, bool, Texts>());
  nb::class_<Predictor>(module, "Predictor").def(nb::init<Program, Question, std::string>());
  nb::class_<Design>(module, "Design")
      .def(nb::init<std::string, std::string, decltype(Design::propensity), Texts, Texts, std::size_t, std::string,
                    std::uint64_t, double>(),
           "treatment"_a, "outcome"_a, "propensity"_a.none(), "predictions"_a, "covariates"_a, "folds"_a,
           "fold_column"_a, "seed"_a, "clip"_a);
  module.def("sensitivity", ask_sensitivity);
  module.def("sample", ask_samples);
  module.def("calibration", ask_calibration<std::string, std::string>);
  module.def("calibration", ask_calibration<Array<const double>, Array<const std::int64_t>>);
  module.def("estimate", ask_estimate, "data"_a, "design"_a, "predictor"_a.none(), "html"_a.none(), "limits"_a);
  module.def("graph", [](const Program& program, const Question& question, const nb::dict& settings) {
    return released(settings, [&](const Limits& limits) { return graph_dot(program, question, limits); });
  });
}

}  // namespace propter::python
