#include "report/dot.hpp"

#include "base/format.hpp"

namespace propter::report {
namespace {

/// Graphviz reads backslashes and HTML entities in labels.
std::string dot_text(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    if (byte == '&') escaped += "amp;";
  }
  return escaped;
}

}  // namespace

std::string to_dot(const Graph& graph) {
  std::string dot =
      "digraph causes {\n  rankdir=LR;\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];\n";
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const GraphNode& node = graph.nodes[i];
    std::string label = dot_text(node.name);
    for (const std::string* line : {&node.chance, &node.role})
      if (!line->empty()) label += "\\n" + dot_text(*line);
    dot += formatted("  n{} [label=\"{}\", fillcolor=\"{}\"{}{}];\n", i, label, fill_colour(node.marks),
                     node.marks.asked ? ", penwidth=2.5" : "", node.marks.split ? ", peripheries=2" : "");
  }
  for (const GraphEdge& edge : graph.edges)
    dot += formatted("  n{} -> n{} [arrowhead={}, style={}];\n", edge.from, edge.to, edge.negative ? "tee" : "normal",
                     graph.nodes[edge.to].marks.forced ? "dashed" : "solid");
  return dot + "}\n";
}

}  // namespace propter::report
