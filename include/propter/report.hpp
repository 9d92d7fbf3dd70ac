// Results with pictures: one HTML page that needs nothing else, or a graph for Graphviz.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "propter/calibration.hpp"
#include "propter/estimate.hpp"
#include "propter/sensitivity.hpp"
#include "propter/why.hpp"

namespace propter {

/// The sections appear in the order in which they are added.
class Report {
 public:
  explicit Report(std::string title) : title_(std::move(title)) {}

  void add(const std::vector<Answer>& answers);
  void add(const Sensitivity& sensitivity);
  void add(const Attribution& attribution);
  void add(const Calibration& calibration);
  void add(const Effects& effects);
  /// The causal graph, with the forced, observed and split atoms marked. A large one is drawn by predicate.
  void add_graph(const Program& program, const Question& question, const Limits& limits = {});

  [[nodiscard]] std::string html() const;
  /// Leaves either the whole new file or whatever was there before.
  void save(const std::string& path) const;

 private:
  std::string title_;
  std::string sections_;
};

/// The same graph in the DOT language, atom by atom however large.
[[nodiscard]] std::string graph_dot(const Program& program, const Question& question = {}, const Limits& limits = {});

}  // namespace propter
