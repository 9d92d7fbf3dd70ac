#include "propter/estimate.hpp"

#include <array>
#include <charconv>

#include "columns.hpp"
#include "program_options.hpp"
#include "report_options.hpp"

namespace propter::cli {
namespace {

struct Quantity {
  const char* key;
  const char* title;
  Estimate Effect::* member;
};
constexpr std::array quantities{Quantity{"ate", "effect (ATE)", &Effect::ate},
                                Quantity{"mean_treated", "mean treated", &Effect::mean_treated},
                                Quantity{"mean_control", "mean control", &Effect::mean_control}};

void for_each_estimator(const Effects& effects, auto visit) {
  visit("aipw", "AIPW", effects.aipw);
  visit("ipw", "IPW", effects.ipw);
  if (effects.plug_in) visit("plug_in", "plug-in", *effects.plug_in);
}

void write_effects_json(Output& out, const Effects& effects) {
  Json json(out);
  json.object([&] {
    json.field("n", effects.rows);
    json.field("n_treated", effects.treated_rows);
    for_each_estimator(effects, [&](const char* key, const char*, const Effect& effect) {
      json.key(key).object([&] {
        for (const Quantity& quantity : quantities)
          json.key(quantity.key).object([&] {
            const Estimate& found = effect.*quantity.member;
            json.field("estimate", found.estimate);
            json.field("standard_error", found.standard_error);
            json.key("interval").values(std::array{found.low, found.high});
          });
      });
    });
    const Overlap& overlap = effects.overlap;
    json.key("overlap").object([&] {
      json.field("poor", overlap.poor);
      json.key("propensity_range").values(std::array{overlap.least_propensity, overlap.greatest_propensity});
      json.field("clipped", overlap.clipped_rows);
      json.field("effective_treated", overlap.effective_treated);
      json.field("effective_control", overlap.effective_control);
    });
    json.key("warnings").values(effects.warnings);
  });
}

void write_effects_text(Output& out, const Effects& effects) {
  out << effects.rows << " rows, " << effects.treated_rows << " treated\n";
  TextRows rows{{"quantity", "method", "estimate", "standard error", "95% interval"}};
  for (const Quantity& quantity : quantities)
    for_each_estimator(effects, [&](const char*, const char* method, const Effect& effect) {
      const Estimate& found = effect.*quantity.member;
      rows.push_back({&effect == &effects.aipw ? quantity.title : "", method, significant(found.estimate, 6),
                      significant(found.standard_error, 5), bracketed(found.low, found.high, 5)});
    });
  write_columns(out, rows);
  if (effects.plug_in) out << "The plug-in's standard errors leave out the error in the predictions.\n";
}

void declare_design(Options& options, Design& design) {
  options.value("--treatment", "COLUMN", design.treatment, "Whether each row was treated");
  options.required();
  options.value("--outcome", "COLUMN", design.outcome, "What was then measured");
  options.required();
  const auto read_propensity = [&design](const std::string& text) {
    double number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure == std::errc{} && end == text.data() + text.size())
      design.propensity = number;
    else
      design.propensity = text;
  };
  options.each("--propensity", "P|COLUMN", read_propensity, "The known chance of treatment");
  options.list("--predictions", "M0,M1", design.predictions, "The predicted outcome untreated, and treated");
  options.list("--covariates", "A,B", design.covariates, "Cross-fit whichever of the two is not given from these");
  options.value("--folds", "K", design.folds, "Folds for cross-fitting (5); 1 fits on all rows");
  options.value("--fold-column", "COLUMN", design.fold_column, "Take the folds from this column");
  options.value("--seed", "N", design.seed, "Of the random folds (0)");
  options.value("--clip", "P", design.clip, "Keep propensities that vary this far from 0 and 1 (0.01)");
}

void run_estimate(Console& console) {
  std::vector<std::string> files;
  std::vector<std::string> program_files;
  Design design;
  Question question;
  std::string force;
  Options& options = console.options;
  options.positional("DATA.csv", files, "A row per unit; - is standard input");
  options.required();
  declare_design(options, design);
  ReportOption report(console);
  console.offer_output_file();
  options.heading("Predictions from a program");
  options.value("--program", "FILE", program_files, "Its query predicts the outcome; rows are read as by --batch");
  options.value("--force", "ATOM", force, "The treatment in the program");
  declare_question(console, question);
  console.parse();
  if (files.size() != 1) throw usage_error("estimate reads one file");
  if (program_files.empty() != force.empty()) throw usage_error("--program and --force go together");
  if (program_files.empty() &&
      question.queries.size() + question.evidence.size() + question.interventions.size() + question.after.size() > 0)
    throw usage_error("a question needs --program");

  std::optional<Predictor> predictor;
  if (!program_files.empty()) predictor = {Program::load(program_files, {}, console.limits()), question, force};
  const Effects effects = estimate(files[0], design, predictor, console.limits());
  report.write("The effect of " + design.treatment + " on " + design.outcome, effects);
  for (const std::string& warning : effects.warnings) console.warn(warning);
  console.json() ? write_effects_json(console.out, effects) : write_effects_text(console.out, effects);
}

}  // namespace

extern const Command estimate_command{
    "estimate", "Population means and the average treatment effect: plug-in, IPW, AIPW",
    "propter estimate examples/data/trial.csv --treatment hov --outcome delayed --propensity 0.5 --predictions m0,m1",
    run_estimate};

}  // namespace propter::cli
