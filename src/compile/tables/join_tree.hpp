// Joins tables one pair at a time, and finds every marginal with one pass back down the tree.
#pragma once

#include <deque>
#include <vector>

#include "compile/tables/join.hpp"
#include "compile/tables/leaves.hpp"

namespace propter::compile {

/// The leaves keep their numbers; then come the table with one empty row, and the results of joins.
enum class TableId : std::uint32_t {};

class JoinTree {
 public:
  JoinTree(const Leaves& leaves, Workspace& workspace);

  [[nodiscard]] static TableId leaf(LeafId id) { return TableId{raw(id)}; }
  [[nodiscard]] TableId unit() const { return static_cast<TableId>(leaves_.tables.size()); }
  [[nodiscard]] const Table& table(TableId id) const;

  [[nodiscard]] std::size_t rows(TableId id) const { return id <= unit() ? table(id).rows() : nodes_[raw(id)].rows; }

  /// Readies a join and says what it will cost, without doing it.
  const Join& prepare(TableId one, TableId other);
  /// Does the join that was readied last.
  TableId run();
  /// Undoes the last `run`, whose inputs must not have been released.
  void undo();
  /// Frees what the backward pass will not need of the inputs of a join.
  void release_inputs(TableId joined);

  /// The answers, given the table that holds every leaf.
  [[nodiscard]] std::vector<NodeId> finish(TableId root);

 private:
  struct Node {
    Table table;  // empty for a leaf
    TableId left = none<TableId>;
    TableId right = none<TableId>;
    bool probed = false;  // a probe lies below it
    bool taped = false;
    std::size_t rows = 0;  // outlasts the keys
    std::vector<Scaled> values;
    std::vector<Link> tape;
    std::vector<std::uint32_t> part_starts;  // without a tape, the join is done again, part by part
  };
  struct Part {
    std::vector<Word> keys;
    std::vector<Scaled> values;
    std::vector<Link> tape;
  };

  Node& node(TableId id) { return nodes_[raw(id)]; }
  [[nodiscard]] std::span<const Scaled> values(TableId id) const;
  void run_part(std::size_t part, unsigned worker, const Node& joined, Part& result);
  void concatenate(std::vector<Part>& parts, Node& joined);

  /// Per table, a number or a node for each row.
  template <class Value>
  using Rows = IdVector<TableId, std::vector<Value>>;
  void spread_numbers(TableId id, Rows<Scaled>& adjoints);
  [[nodiscard]] Rows<NodeId> numeric_adjoints(TableId root);
  [[nodiscard]] Rows<NodeId> record_values();
  [[nodiscard]] Rows<NodeId> record_adjoints(TableId root, const Rows<NodeId>& values);
  [[nodiscard]] std::vector<NodeId> read_probes(NodeId total, const Rows<NodeId>& adjoints) const;

  const Leaves& leaves_;
  Workspace& workspace_;
  std::deque<Node> nodes_;
  std::vector<Scaled> leaf_values_;
  Join join_;
  TableId ready_left_{};
  TableId ready_right_{};
  std::vector<KeyIndex> indexes_;  // per worker
  std::size_t tape_links_left_;
};

}  // namespace propter::compile
