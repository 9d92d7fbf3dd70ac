// The causal graph of a question: which named atom acts on which, and what the question does to each.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "causal/intervene.hpp"
#include "ground/question.hpp"

namespace propter::report {

struct Marks {
  bool asked = false;
  bool observed = false;
  bool forced = false;
  bool split = false;  ///< it needs one value in the actual world, and another after the interventions
};

struct GraphNode {
  std::string name;
  std::string predicate;
  std::string chance;  ///< of its own: a probability, or the network that gives it
  std::string role;    ///< the marks in words: "observed true, forced false"
  Marks marks;
};

struct GraphEdge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  bool negative = false;
  auto operator<=>(const GraphEdge&) const = default;
};

/// Nodes come in the order of their distance from the question's own atoms.
struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
};

/// `worlds` is the grounding after its interventions. Auxiliary atoms are passed through.
[[nodiscard]] Graph causal_graph(const ground::Grounding& grounding, const causal::Counterfactual& worlds,
                                 Budget& budget);
/// One node for each predicate, with the marks of all its atoms.
[[nodiscard]] Graph by_predicate(const Graph& graph);

/// The colour that stands for the marks, in DOT and in SVG.
[[nodiscard]] const char* fill_colour(Marks marks);

}  // namespace propter::report
