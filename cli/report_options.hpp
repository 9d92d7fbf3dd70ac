// `--html FILE`: a report with pictures, beside the usual output.
#pragma once

#include <string>
#include <vector>

#include "answer_text.hpp"
#include "propter/report.hpp"

namespace propter::cli {

class ReportOption {
 public:
  explicit ReportOption(Console& console) : console_(console) {
    console.options.value("--html", "FILE", path_, "Also write a report with pictures");
  }

  [[nodiscard]] bool wanted() const { return !path_.empty(); }

  template <class Result>
  void write(const std::string& title, const Result& result) const {
    if (!wanted()) return;
    Report report(title);
    report.add(result);
    report.save(path_);
  }

  /// With the causal graph.
  template <class Result>
  void write(const std::vector<std::string>& files, const Result& result, const Program& program,
             const Question& question) const {
    if (!wanted()) return;
    Report report(files.empty() ? "Standard input" : joined(files, ", "));
    report.add(result);
    report.add_graph(program, question, console_.limits());
    report.save(path_);
  }

 private:
  Console& console_;
  std::string path_;
};

}  // namespace propter::cli
