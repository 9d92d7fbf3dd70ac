#include "propter/calibration.hpp"

#include "columns.hpp"
#include "report_options.hpp"

namespace propter::cli {
namespace {

void write_scores(Json& json, const CalibrationScores& scores) {
  json.field("accuracy", scores.accuracy);
  json.field("ece", scores.ece);
  json.field("brier", scores.brier);
  json.field("log_loss", scores.log_loss);
  json.key("class_ece").object([&] {
    for (const OutcomeCalibration& outcome : scores.outcomes) json.field(outcome.name, outcome.ece);
  });
  json.key("bins").array([&] {
    for (const ReliabilityBin& bin : scores.bins)
      json.object([&] {
        json.field("low", bin.low);
        json.field("high", bin.high);
        json.field("count", bin.count);
        json.field("confidence", bin.confidence);
        json.field("accuracy", bin.accuracy);
      });
  });
}

void write_calibration_json(Output& out, const Calibration& result) {
  Json json(out);
  json.object([&] {
    json.field("n", result.rows);
    json.field("temperature", result.temperature);
    write_scores(json, result.scores);
    json.key("scaled").object([&] { write_scores(json, result.scaled); });
    json.key("warnings").values(result.warnings);
  });
}

void write_calibration_text(Output& out, const Calibration& result) {
  const auto figure = [](double number) { return significant(number, 4); };
  TextRows rows{{std::to_string(result.rows) + " rows", "as given", "at temperature " + figure(result.temperature)}};
  for (const auto& [name, score] : {std::pair("accuracy", &CalibrationScores::accuracy),
                                    {"ECE", &CalibrationScores::ece},
                                    {"Brier", &CalibrationScores::brier},
                                    {"log loss", &CalibrationScores::log_loss}})
    rows.push_back({name, figure(result.scores.*score), figure(result.scaled.*score)});
  write_columns(out, rows);

  rows = {{}, {"outcome", "rows", "ECE"}};
  for (const OutcomeCalibration& outcome : result.scores.outcomes)
    rows.push_back({outcome.name, std::to_string(outcome.count), figure(outcome.ece)});
  write_columns(out, rows);

  rows = {{}, {"top probability", "rows", "confidence", "accuracy"}};
  for (const ReliabilityBin& bin : result.scores.bins)
    if (bin.count > 0)
      rows.push_back({significant(bin.low, 3) + " to " + significant(bin.high, 3), std::to_string(bin.count),
                      figure(bin.confidence), figure(bin.accuracy)});
  write_columns(out, rows);
}

void run_calibration(Console& console) {
  std::vector<std::string> files;
  std::string label;
  CalibrationOptions settings;
  Options& options = console.options;
  options.positional("DATA.csv", files, "A row per example, and a column per outcome; - is standard input");
  options.required();
  options.value("--label", "COLUMN", label, "The true outcome's name or index");
  options.required();
  options.list("--outcomes", "A,B", settings.outcomes, "The outcomes' columns, if other columns hold fractions too");
  options.flag("--logits", settings.logits, "The outputs still need a softmax");
  options.value("--bins", "N", settings.bins, "Reliability bins of equal width (15)");
  ReportOption report(console);
  console.offer_output_file();
  console.parse();
  if (files.size() != 1) throw usage_error("calibration reads one file");

  const Calibration result = calibration(files[0], label, settings, console.limits());
  report.write("Calibration of " + label + " in " + files[0], result);
  for (const std::string& warning : result.warnings) console.warn(warning);
  console.json() ? write_calibration_json(console.out, result) : write_calibration_text(console.out, result);
}

}  // namespace

extern const Command calibration_command{"calibration", "How well calibrated is a network?",
                                         "propter calibration examples/data/shapes.csv --label shape", run_calibration};

}  // namespace propter::cli
