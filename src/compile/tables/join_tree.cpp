#include "compile/tables/join_tree.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace propter::compile {
namespace {

/// Below this, starting a thread costs more than it saves.
constexpr double pairs_worth_threads = 200'000;

void for_each_part(const Join& join, Budget& budget, const std::function<void(std::size_t, unsigned)>& work) {
  if (join.pairs() >= pairs_worth_threads) return parallel_for(join.parts(), budget, work);
  for (std::size_t part = 0; part < join.parts(); ++part) work(part, 0);
}

template <class T>
void discard(std::vector<T>& items) {
  std::vector<T>().swap(items);
}

/// One sum per row of a table, over the links that `target` sends to it.
template <class Term>
std::vector<NodeId> record_sums(std::span<const Link> tape, std::size_t rows, std::uint32_t Link::* target, Term term,
                                Workspace& workspace) {
  workspace.budget.reserve(3 * tape.size() * sizeof(Product));
  auto sums = FlatLists<std::uint32_t, Product>::grouped(rows, [&](auto emit) {
    for (const Link& link : tape) emit(link.*target, term(link));
  });
  std::vector<NodeId> nodes(rows);
  for (const std::uint32_t row : sums.ids()) {
    workspace.budget.poll();
    nodes[row] = workspace.terms.sum(sums[row]);
  }
  return nodes;
}

}  // namespace

JoinTree::JoinTree(const Leaves& leaves, Workspace& workspace)
    : leaves_(leaves),
      workspace_(workspace),
      nodes_(leaves.tables.size() + 1),
      indexes_(workspace.budget.threads()),
      tape_links_left_(std::size_t{16} << 20U) {
  nodes_.back().table.keys = {0};
  nodes_.back().values = {Scaled(1)};
  for (const Probe& probe : leaves.probes) node(leaf(probe.leaf)).probed = true;
  if (workspace.terms.records()) return;
  leaf_values_.reserve(leaves.weights.items().size());
  for (const NodeId weight : leaves.weights.items()) leaf_values_.push_back(workspace.terms.value(weight));
}

const Table& JoinTree::table(TableId id) const {
  return id < unit() ? leaves_.tables[LeafId{raw(id)}] : nodes_[raw(id)].table;
}

std::span<const Scaled> JoinTree::values(TableId id) const {
  if (id >= unit()) return nodes_[raw(id)].values;
  const LeafId leaf{raw(id)};
  return std::span(leaf_values_).subspan(leaves_.weights.offset(leaf), leaves_.weights[leaf].size());
}

const Join& JoinTree::prepare(TableId one, TableId other) {
  const bool swapped = table(one).keys.size() < table(other).keys.size();
  ready_left_ = swapped ? other : one;
  ready_right_ = swapped ? one : other;
  workspace_.budget.reserve(3 * sizeof(Word) * (table(one).keys.size() + table(other).keys.size()));
  join_.prepare(table(ready_left_), table(ready_right_), leaves_.columns);
  return join_;
}

TableId JoinTree::run() {
  Node joined{{join_.layout()}, ready_left_, ready_right_, node(ready_left_).probed || node(ready_right_).probed};
  joined.taped =
      workspace_.terms.records() || (joined.probed && join_.pairs() <= static_cast<double>(tape_links_left_));
  std::vector<Part> parts(join_.parts());
  for_each_part(join_, workspace_.budget,
                [&](std::size_t part, unsigned worker) { run_part(part, worker, joined, parts[part]); });
  concatenate(parts, joined);
  joined.rows = joined.table.rows();
  tape_links_left_ -= std::min(tape_links_left_, joined.tape.size());
  nodes_.push_back(std::move(joined));
  return static_cast<TableId>(nodes_.size() - 1);
}

void JoinTree::run_part(std::size_t part, unsigned worker, const Node& joined, Part& result) {
  const bool numeric = !workspace_.terms.records();
  const Scaled* left = numeric ? values(joined.left).data() : nullptr;
  const Scaled* right = numeric ? values(joined.right).data() : nullptr;
  const auto absorb = [&](std::span<const Link> links, std::uint32_t rows) {
    if (joined.taped) result.tape.append_range(links);
    if (!numeric) return;
    result.values.resize(rows);
    Scaled* sums = result.values.data();
    for (const Link& link : links) sums[link.result] += left[link.left] * right[link.right];
  };
  join_.run(part, indexes_[worker], workspace_.budget, std::ref(absorb));
  result.keys = indexes_[worker].keys;
}

void JoinTree::concatenate(std::vector<Part>& parts, Node& joined) {
  if (parts.size() == 1) {
    joined.table.keys = std::move(parts[0].keys);
    joined.values = std::move(parts[0].values);
    joined.tape = std::move(parts[0].tape);
    if (!joined.taped && joined.probed) joined.part_starts = {0};
    return;
  }
  std::size_t words = 0;
  std::size_t values = 0;
  std::size_t links = 0;
  for (const Part& part : parts) {
    words += part.keys.size();
    values += part.values.size();
    links += part.tape.size();
  }
  if (words / joined.table.layout.words() >= absent) throw OutOfReach();
  workspace_.budget.reserve(words * sizeof(Word) + values * sizeof(Scaled) + links * sizeof(Link));
  joined.table.keys.reserve(words);
  joined.values.reserve(values);
  joined.tape.reserve(links);
  for (Part& part : parts) {
    workspace_.budget.poll();
    const auto start = static_cast<std::uint32_t>(joined.table.rows());
    joined.part_starts.push_back(start);
    joined.table.keys.append_range(part.keys);
    joined.values.append_range(part.values);
    for (const Link& link : part.tape) joined.tape.push_back({link.left, link.right, start + link.result});
    part = {};
  }
}

void JoinTree::undo() {
  tape_links_left_ += nodes_.back().tape.size();
  nodes_.pop_back();
}

void JoinTree::release_inputs(TableId joined) {
  const Node& parent = node(joined);
  for (const auto& [input, sibling] : {std::pair(parent.left, parent.right), std::pair(parent.right, parent.left)}) {
    if (input <= unit()) continue;
    Node& child = node(input);
    if (!parent.probed || parent.taped) child.table = {};
    if (!node(sibling).probed) discard(child.values);
  }
}

/// Passes the adjoints of a join's rows on to its inputs.
void JoinTree::spread_numbers(TableId id, Rows<Scaled>& adjoints) {
  Node& joined = node(id);
  const Scaled* left = values(joined.left).data();
  const Scaled* right = values(joined.right).data();
  const auto zeros = [&](TableId input) { return std::vector<Scaled>(node(input).probed ? rows(input) : 0); };
  auto& to_left = adjoints[joined.left] = zeros(joined.left);
  auto& to_right = adjoints[joined.right] = zeros(joined.right);
  const auto spread = [&](std::span<const Link> links, const Scaled* above, std::vector<Scaled>& right_sums) {
    if (!to_left.empty())
      for (const Link& link : links) to_left[link.left] += above[link.result] * right[link.right];
    if (!right_sums.empty())
      for (const Link& link : links) right_sums[link.right] += above[link.result] * left[link.left];
  };
  if (joined.taped) return spread(joined.tape, adjoints[id].data(), to_right);

  // A left row lies in one part, but every part reads the right rows. Fixed stripes of parts, each with sums
  // of its own, keep the rounding the same whatever the number of threads.
  constexpr std::size_t stripes = 4;
  join_.prepare(table(joined.left), table(joined.right), leaves_.columns);
  workspace_.budget.reserve(stripes * to_right.size() * sizeof(Scaled));
  std::vector<std::vector<Scaled>> right_sums(stripes, to_right);
  parallel_for(stripes, workspace_.budget, [&](std::size_t stripe, unsigned worker) {
    for (std::size_t part = stripe; part < join_.parts(); part += stripes)
      join_.run(part, indexes_[worker], workspace_.budget, [&](std::span<const Link> links, std::uint32_t) {
        spread(links, adjoints[id].data() + joined.part_starts[part], right_sums[stripe]);
      });
  });
  for (const auto& sums : right_sums)
    for (std::size_t row = 0; row < sums.size(); ++row) to_right[row] += sums[row];
}

JoinTree::Rows<NodeId> JoinTree::numeric_adjoints(TableId root) {
  Rows<Scaled> adjoints(nodes_.size());
  adjoints[root] = {Scaled(1)};
  for (std::uint32_t at = raw(root); at > raw(unit()); --at) {
    const TableId id{at};
    workspace_.budget.poll();
    if (node(id).probed) spread_numbers(id, adjoints);
    discard(adjoints[id]);
    node(id) = {};
  }
  Rows<NodeId> result(leaves_.tables.size());
  for (const TableId id : result.ids()) {
    result[id].reserve(adjoints[id].size());
    for (const Scaled adjoint : adjoints[id]) result[id].push_back(workspace_.terms.number(adjoint));
  }
  return result;
}

JoinTree::Rows<NodeId> JoinTree::record_values() {
  Rows<NodeId> result(nodes_.size());
  for (const LeafId id : leaves_.tables.ids())
    result[leaf(id)].assign(leaves_.weights[id].begin(), leaves_.weights[id].end());
  result[unit()] = {circuit::one};
  for (const TableId id : IdRange<TableId>(raw(unit()) + 1, nodes_.size())) {
    const Node& joined = node(id);
    const auto term = [&](Link link) {
      return Product{result[joined.left][link.left], result[joined.right][link.right]};
    };
    result[id] = record_sums(joined.tape, rows(id), &Link::result, term, workspace_);
  }
  return result;
}

JoinTree::Rows<NodeId> JoinTree::record_adjoints(TableId root, const Rows<NodeId>& values) {
  Rows<NodeId> result(nodes_.size());
  result[root] = {circuit::one};
  for (std::uint32_t at = raw(root); at > raw(unit()); --at) {
    const TableId id{at};
    Node& joined = node(id);
    const auto pass_on = [&](TableId input, std::uint32_t Link::* own, TableId sibling, std::uint32_t Link::* other) {
      if (!node(input).probed) return;
      const auto term = [&](Link link) { return Product{result[id][link.result], values[sibling][link.*other]}; };
      result[input] = record_sums(joined.tape, values[input].size(), own, term, workspace_);
    };
    pass_on(joined.left, &Link::left, joined.right, &Link::right);
    pass_on(joined.right, &Link::right, joined.left, &Link::left);
    discard(joined.tape);
  }
  return result;
}

std::vector<NodeId> JoinTree::read_probes(NodeId total, const Rows<NodeId>& adjoints) const {
  Terms& terms = workspace_.terms;
  IdVector<VariableId, std::uint32_t> first_marginal(leaves_.columns.size(), 0);
  IdVector<VariableId, std::uint32_t> marginal_count(leaves_.columns.size(), 0);
  std::vector<NodeId> marginals;
  FlatLists<std::uint32_t, Product> by_value;
  for (const Probe& probe : leaves_.probes) {
    const auto weights = leaves_.weights[probe.leaf];
    by_value.regroup(std::ranges::max(probe.values) + 1, [&](auto emit) {
      for (std::size_t row = 0; row < weights.size(); ++row)
        emit(probe.values[row], Product{weights[row], adjoints[leaf(probe.leaf)][row]});
    });
    first_marginal[probe.variable] = static_cast<std::uint32_t>(marginals.size());
    marginal_count[probe.variable] = static_cast<std::uint32_t>(by_value.size());
    for (const std::uint32_t value : by_value.ids()) marginals.push_back(terms.sum(by_value[value]));
  }
  std::vector<NodeId> answers{total};
  std::vector<Product> others;
  for (const Test& query : leaves_.queries) {
    if (query.variable == none<VariableId>) {
      answers.push_back(query.equal ? total : circuit::zero);
      continue;
    }
    const auto own = std::span(marginals).subspan(first_marginal[query.variable], marginal_count[query.variable]);
    if (query.equal) {
      answers.push_back(query.value < own.size() ? own[query.value] : circuit::zero);
      continue;
    }
    others.clear();
    for (std::uint32_t value = 0; value < own.size(); ++value)
      if (value != query.value) others.push_back({own[value], circuit::one});
    answers.push_back(terms.sum(others));
  }
  return answers;
}

std::vector<NodeId> JoinTree::finish(TableId root) {
  if (root <= unit()) {
    prepare(root, unit());
    root = run();
  }
  if (table(root).keys.empty()) return std::vector<NodeId>(1 + leaves_.queries.size(), circuit::zero);
  if (!workspace_.terms.records()) {
    const NodeId total = workspace_.terms.number(values(root)[0]);
    return read_probes(total, numeric_adjoints(root));
  }
  const Rows<NodeId> values = record_values();
  return read_probes(values[root][0], record_adjoints(root, values));
}

}  // namespace propter::compile
