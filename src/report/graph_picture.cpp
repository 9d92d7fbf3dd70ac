#include <algorithm>

#include "base/unicode.hpp"
#include "report/layers.hpp"
#include "report/pictures.hpp"

namespace propter::report {
namespace {

constexpr double line_height = 15;

/// A node's tooltip has its whole name.
std::string clipped(std::string_view text) {
  constexpr std::size_t most = 36;
  return count_characters(text) <= most ? std::string(text) : formatted("{}…", first_characters(text, most - 1));
}

std::vector<std::string> lines_of(const GraphNode& node) {
  std::vector<std::string> lines{clipped(node.name)};
  for (const std::string* line : {&node.chance, &node.role})
    if (!line->empty()) lines.push_back(clipped(*line));
  return lines;
}

/// No font is at hand to measure with. Characters of three bytes or more are mostly twice as wide as the others.
Box box_for(const GraphNode& node) {
  const std::vector<std::string> lines = lines_of(node);
  Box box{.height = line_height * lines.size() + 10};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto wide = std::ranges::count_if(lines[i], [](unsigned char byte) { return byte >= 0xE3; });
    box.width = std::max(box.width, (count_characters(lines[i]) + wide) * (i == 0 ? 7.9 : 6.6) + 18);
  }
  return box;
}

Html draw_node(const GraphNode& node, const Box& box) {
  const double top = box.centre.y - box.height / 2;
  const auto outline = [&](double shift) {
    return html(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{}" rx="6" fill="{}" stroke="{}" stroke-width="{}"/>)",
        box.centre.x - box.width / 2 + shift, top - shift, box.width, box.height, fill_colour(node.marks),
        node.marks.asked ? "#1d2530" : "#8893a0", node.marks.asked ? 2.5 : 1);
  };
  Html shapes = node.marks.split ? outline(4) : Html{};
  shapes += outline(0);
  const std::vector<std::string> lines = lines_of(node);
  for (std::size_t i = 0; i < lines.size(); ++i)
    shapes += html(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle" class="{}">{}</text>)", box.centre.x,
                   top + line_height * (i + 1) + 1, i == 0 ? "name" : "detail", lines[i]);
  return html("<g class=node><title>{}</title>{}</g>\n", node.name, shapes);
}

Html draw_edge(std::span<const Point> route, const Box& target, bool negative, bool cut) {
  std::string path;
  if (route.empty())
    path = formatted("M{:.1f} {:.1f}c0 -18 24 -18 24 0", target.centre.x - 12, target.centre.y - target.height / 2);
  for (std::size_t i = 0; i < route.size(); i += 2) {
    const auto [from, to] = std::pair(route[i], route[i + 1]);
    path += formatted("{0}{1:.1f} {2:.1f}C{5:.1f} {2:.1f} {5:.1f} {4:.1f} {3:.1f} {4:.1f}", i == 0 ? 'M' : 'L', from.x,
                      from.y, to.x, to.y, (from.x + to.x) / 2);
  }
  return html(R"svg(<path d="{}" fill="none" stroke="{}" stroke-dasharray="{}" marker-end="url(#{})"/>)svg", path,
              negative ? "#c2410c" : "#6b7785", cut ? "4 4" : "none", negative ? "prevents" : "causes");
}

}  // namespace

Html graph_picture(const Graph& graph) {
  std::vector<Box> boxes;
  boxes.reserve(graph.nodes.size());
  for (const GraphNode& node : graph.nodes) boxes.push_back(box_for(node));
  const Drawing drawing = lay_out(std::move(boxes), graph.edges);
  Html shapes;
  for (std::size_t i = 0; i < graph.edges.size(); ++i) {
    const GraphEdge& edge = graph.edges[i];
    shapes += draw_edge(drawing.routes[i], drawing.nodes[edge.to], edge.negative, graph.nodes[edge.to].marks.forced);
  }
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) shapes += draw_node(graph.nodes[i], drawing.nodes[i]);
  // It shrinks to fit the page, but only so far; after that it scrolls.
  return html(
      R"(<svg viewBox="0 0 {0:.0f} {1:.0f}" style="width:100%;max-width:{0:.0f}px;min-width:{2:.0f}px" role="img"
aria-label="causal graph"><defs>
<marker id="causes" markerWidth="8" markerHeight="8" refX="8" refY="4" orient="auto">
<path d="M0 1L8 4L0 7z" fill="#6b7785"/></marker>
<marker id="prevents" markerWidth="8" markerHeight="10" refX="7" refY="5" orient="auto">
<path d="M3 0v10" stroke="#c2410c" stroke-width="3"/></marker></defs>
{3}</svg>
)",
      drawing.width, drawing.height, 0.65 * drawing.width, shapes);
}

Html graph_legend() {
  return remark(
      "Orange atoms are forced, and the dashed edges into them are cut. Blue atoms are observed. A heavy outline marks "
      "a query. A doubled atom is split: it has one value in the actual world and another after the interventions. Red "
      "edges run through negation.");
}

}  // namespace propter::report
