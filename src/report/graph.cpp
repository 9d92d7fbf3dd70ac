#include "report/graph.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/format.hpp"
#include "ground/dependencies.hpp"

namespace propter::report {
namespace {

using namespace ground;

void append_to_list(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

void drop_repeats(std::vector<GraphEdge>& edges) {
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
}

class GraphBuilder {
 public:
  GraphBuilder(const Grounding& grounding, Budget& budget)
      : program_(grounding.program),
        budget_(budget),
        rules_(rules_by_head(program_)),
        node_of_(program_.atoms.size(), none<std::uint32_t>),
        visitor_(2 * program_.atoms.size(), none<std::uint32_t>) {
    for (const NeuralCall& call : grounding.neural_calls) networks_[call.choice] = call.network;
  }

  /// Gives a literal of the question a node, even if its atom has no name of its own.
  void mark(const NamedLiteral& named, bool Marks::* mark, std::string_view verb) {
    const bool negated = named.name.starts_with("\\+") || named.name.starts_with('~');
    const AtomId atom = named.literal.atom();
    const bool has_name = program_.atoms[atom].label != none<Label>;
    const std::string name = named.name.substr(!negated ? 0 : named.name[0] == '~' ? 1 : 2);
    const std::uint32_t node = has_name && program_.name(atom) == name && named.literal.positive() != negated
                                   ? node_for(atom)
                                   : add_node({name, name}, {negated ? ~named.literal : named.literal});
    graph.nodes[node].marks.*mark = true;
    append_to_list(graph.nodes[node].role, mark == &Marks::asked ? verb : formatted("{} {}", verb, !negated));
  }

  void mark_forced(const Variable& variable) {
    for (const Literal literal : variable.values.front().literals) {
      if (literal.atom() == never.atom()) continue;
      GraphNode& node = graph.nodes[node_for(literal.atom())];
      node.marks.forced = true;
      append_to_list(node.role,
                     variable.values.size() > 1 ? "forced in turn" : formatted("forced {}", literal.positive()));
    }
  }

  void connect() {
    for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) connect(node);
    drop_repeats(graph.edges);
  }

  void mark_split(const causal::Counterfactual& worlds) {
    for (const AtomId copy : IdRange<AtomId>(program_.atoms.size(), worlds.origins.size())) {
      const AtomId atom = worlds.origins[copy].atom;
      if (atom == none<AtomId> || node_of_[atom] == none<std::uint32_t>) continue;
      graph.nodes[node_of_[atom]].marks.split = true;
      append_to_list(graph.nodes[node_of_[atom]].role, "split");
    }
  }

  Graph graph;

 private:
  std::uint32_t add_node(GraphNode node, std::vector<Literal> inputs) {
    graph.nodes.push_back(std::move(node));
    inputs_.push_back(std::move(inputs));
    return static_cast<std::uint32_t>(graph.nodes.size() - 1);
  }

  std::uint32_t node_for(AtomId atom) {
    if (node_of_[atom] != none<std::uint32_t>) return node_of_[atom];
    GraphNode node{program_.name(atom)};
    const Label label = program_.atoms[atom].label;
    node.predicate = label == none<Label> ? node.name : program_.names->predicate(label);
    if (program_.atoms[atom].kind == AtomKind::outcome) node.chance = chance_of(atom);
    std::vector<Literal> inputs;
    push_inputs(atom, inputs);
    return node_of_[atom] = add_node(std::move(node), std::move(inputs));
  }

  void push_inputs(Literal of, std::vector<Literal>& into) const {
    const auto push = [&](Literal input) { into.push_back(of.positive() ? input : ~input); };
    for (const RuleId rule : rules_[of.atom()]) std::ranges::for_each(program_.bodies[rule], push);
    if (program_.atoms[of.atom()].kind == AtomKind::threshold)
      for (const Addend& addend : program_.addends[program_.threshold_of(of.atom())]) push(addend.literal);
  }

  [[nodiscard]] std::string chance_of(AtomId outcome) const {
    const ChoiceId choice = program_.choice_of(outcome);
    if (const auto network = networks_.find(choice); network != networks_.end()) return network->second;
    if (program_.choices[choice].kind == ChoiceKind::decision) return "decision";
    return formatted("{:.3g}", program_.weights[choice][program_.outcome_index(outcome)]);
  }

  void connect(std::uint32_t node) {
    constexpr int most_chances = 3;
    int chances = 0;
    for (std::vector<Literal> pending = std::move(inputs_[node]); !pending.empty();) {
      budget_.poll();
      const Literal input = pending.back();
      pending.pop_back();
      if (std::exchange(visitor_[input.code()], node) == node) continue;
      const Atom& atom = program_.atoms[input.atom()];
      if (atom.label != none<Label> || node_of_[input.atom()] != none<std::uint32_t>) {
        graph.edges.push_back({node_for(input.atom()), node, !input.positive()});
      } else if (atom.kind != AtomKind::outcome) {
        push_inputs(input, pending);
      } else if (++chances <= most_chances + 1) {
        append_to_list(graph.nodes[node].chance, chances > most_chances ? "..." : chance_of(input.atom()));
      }
    }
  }

  const ground::Program& program_;
  Budget& budget_;
  FlatLists<AtomId, RuleId> rules_;
  IdVector<AtomId, std::uint32_t> node_of_;
  std::vector<std::uint32_t> visitor_;  ///< per literal, the last node whose inputs led to it
  std::vector<std::vector<Literal>> inputs_;
  std::map<ChoiceId, std::string> networks_;
};

}  // namespace

Graph causal_graph(const Grounding& grounding, const causal::Counterfactual& worlds, Budget& budget) {
  GraphBuilder builder(grounding, budget);
  const ground::Question& question = grounding.question;
  for (const NamedLiteral& query : question.queries) builder.mark(query, &Marks::asked, "asked");
  for (const NamedLiteral& seen : question.evidence) builder.mark(seen, &Marks::observed, "observed");
  for (const NamedLiteral& seen : question.after) builder.mark(seen, &Marks::observed, "afterwards");
  for (const Variable& variable : question.interventions) builder.mark_forced(variable);
  builder.connect();
  builder.mark_split(worlds);
  return std::move(builder.graph);
}

Graph by_predicate(const Graph& graph) {
  Graph merged;
  std::unordered_map<std::string, std::uint32_t> index;
  std::vector<std::uint32_t> merged_into;
  std::vector<std::size_t> atoms;
  for (const GraphNode& node : graph.nodes) {
    const auto [entry, fresh] = index.try_emplace(node.predicate, merged.nodes.size());
    if (fresh) merged.nodes.push_back({node.predicate, node.predicate});
    atoms.resize(merged.nodes.size());
    ++atoms[merged_into.emplace_back(entry->second)];
    Marks& marks = merged.nodes[entry->second].marks;
    for (const auto mark : {&Marks::asked, &Marks::observed, &Marks::forced, &Marks::split})
      marks.*mark |= node.marks.*mark;
  }
  for (std::size_t i = 0; i < merged.nodes.size(); ++i) {
    GraphNode& node = merged.nodes[i];
    node.chance = formatted("{} {}", atoms[i], atoms[i] == 1 ? "atom" : "atoms");
    for (const auto& [mark, word] : {std::pair(&Marks::asked, "asked"),
                                     {&Marks::observed, "observed"},
                                     {&Marks::forced, "forced"},
                                     {&Marks::split, "split"}})
      if (node.marks.*mark) append_to_list(node.role, word);
  }
  for (const auto [from, to, negative] : graph.edges)
    merged.edges.push_back({merged_into[from], merged_into[to], negative});
  drop_repeats(merged.edges);
  return merged;
}

const char* fill_colour(Marks marks) { return marks.forced ? "#fde3c8" : marks.observed ? "#d5e8f7" : "#ffffff"; }

}  // namespace propter::report
