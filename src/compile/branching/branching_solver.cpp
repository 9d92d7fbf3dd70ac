#include "compile/branching/branching_solver.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "compile/branching/differentiate.hpp"
#include "compile/branching/residual.hpp"
#include "compile/hash.hpp"

namespace propter::compile {
namespace {

Network acyclic_network(const Problem& problem, Budget& budget) {
  Network network = build_network(problem, budget);
  // Outside cycles, a variable is numbered after all those that it reads.
  for (const CauseId cause : network.causes.ids())
    for (const Test& test : network.tests[cause])
      if (test.variable >= network.causes[cause].head) throw OutOfReach();
  if (std::max(network.causes.size(), network.allowed.items().size()) >= std::size_t{1} << 29U) throw OutOfReach();
  return network;
}

/// The search is recorded as a circuit of its own, with one more input per query that multiplies the paths on
/// which the query holds. The derivatives by those inputs are the answers.
class BranchingSolver final : public Solver {
 public:
  BranchingSolver(std::shared_ptr<const Problem> problem, Workspace& workspace)
      : problem_(std::move(problem)),
        workspace_(workspace),
        network_(acyclic_network(*problem_, workspace.budget)),
        assignment_(network_),
        residual_(network_, assignment_),
        trace_(Terms::recording(problem_->weights.size() + network_.queries.size())) {
    frames_.push_back({.second = true});
    const auto fails = [&](CauseId cause) { return network_.tests[cause].empty() && assignment_.denied(cause); };
    for (const CauseId cause : network_.causes.ids())
      if (fails(cause)) return;
    open_parts(frames_.back(), everything());
  }

  bool advance(Work allowance) override {
    for (const Work until = spent + allowance; spent <= until;) {
      workspace_.budget.poll();
      Frame& frame = frames_.back();
      if (frame.product != circuit::zero && frame.next_part < parts_.size()) {
        enter_part(frame);
      } else if (frames_.size() == 1) {
        finish(frame.product);
        return true;
      } else {
        leave_branch(frame);
      }
    }
    return false;
  }

 private:
  struct Part {
    std::size_t begin = 0;
    std::size_t end = 0;
    Test decision;
  };
  struct Frame {
    Part part;
    std::uint64_t hash = 0;
    bool second = false;  // the branch on which the test fails
    std::size_t trail_mark = 0;
    std::size_t first_part = 0;
    std::size_t first_item = 0;
    std::size_t next_part = 0;
    NodeId product = circuit::zero;
    NodeId first_branch = circuit::zero;
  };
  struct Known {
    const Item* items;
    std::uint32_t size;
    NodeId count;
  };

  [[nodiscard]] std::span<const Item> items(const Part& part) const {
    return std::span(items_).subspan(part.begin, part.end - part.begin);
  }

  [[nodiscard]] std::vector<Item> everything() const {
    std::vector<Item> all;
    IdVector<VariableId, bool> used(network_.variables.size(), false);
    for (const CauseId cause : network_.causes.ids()) all.emplace_back(Item::cause, raw(cause));
    for (const Test& test : network_.tests.items()) used[test.variable] = true;
    for (std::uint32_t query = 0; query < network_.queries.size(); ++query)
      if (const VariableId variable = network_.queries[query].variable; variable != none<VariableId>) {
        used[variable] = true;
        all.emplace_back(Item::query, query);
      }
    for (const VariableId variable : used.ids())
      if (used[variable] || network_.variables[variable].observed) all.emplace_back(Item::variable, raw(variable));
    return all;
  }

  void enter_part(Frame& parent) {
    const Part part = parts_[parent.next_part++];
    std::uint64_t hash = 0;
    for (const Item item : items(part)) hash = mix(hash, item.code);
    const auto known = cache_.find(hash);
    if (known != cache_.end() && std::ranges::equal(std::span(known->second.items, known->second.size), items(part)))
      parent.product = trace_.product(parent.product, known->second.count);
    else
      enter_branch(frames_.emplace_back(Frame{part, hash, false, assignment_.mark(), parts_.size(), items_.size()}));
  }

  void enter_branch(Frame& frame) {
    spent += 10 + 1.5 * static_cast<double>(frame.part.end - frame.part.begin);
    assignment_.deactivate_all();
    for (const Item item : items(frame.part))
      if (item.kind() == Item::cause) assignment_.activate(CauseId{item.index()});
    frame.product = circuit::zero;
    if (assignment_.assume(frame.second ? frame.part.decision.negated() : frame.part.decision))
      open_parts(frame, items(frame.part));
  }

  void open_parts(Frame& frame, std::span<const Item> whole) {
    residual_.split(whole);
    frame.product = circuit::one;
    for (const VariableId choice : residual_.finished_choices)
      frame.product = trace_.product(frame.product, mass(choice));
    for (const std::uint32_t query : residual_.true_queries)
      frame.product = trace_.product(frame.product, indicator(query));
    frame.next_part = parts_.size();
    for (const std::uint32_t part : residual_.parts.ids()) {
      const auto found = residual_.parts[part];
      parts_.push_back({items_.size(), items_.size() + found.size(), residual_.decisions[part]});
      items_.append_range(found);
    }
  }

  void leave_branch(Frame& frame) {
    assignment_.undo(frame.trail_mark);
    parts_.resize(frame.first_part);
    items_.resize(frame.first_item);
    if (!std::exchange(frame.second, true)) {
      frame.first_branch = frame.product;
      return enter_branch(frame);
    }
    std::array<Product, 2> branches{{{frame.first_branch, circuit::one}, {frame.product, circuit::one}}};
    const NodeId count = trace_.sum(branches);
    remember(frame.hash, items(frame.part), count);
    frames_.pop_back();
    frames_.back().product = trace_.product(frames_.back().product, count);
  }

  void remember(std::uint64_t hash, std::span<const Item> key, NodeId count) {
    constexpr std::size_t block_items = std::size_t{1} << 16U;
    if (keys_.empty() || keys_.back().size() + key.size() > keys_.back().capacity())
      keys_.emplace_back().reserve(std::max(block_items, key.size()));
    std::vector<Item>& block = keys_.back();
    cache_[hash] = {block.data() + block.size(), static_cast<std::uint32_t>(key.size()), count};
    block.append_range(key);
  }

  [[nodiscard]] NodeId indicator(std::size_t query) const {
    return circuit::Circuit::input(static_cast<std::uint32_t>(problem_->weights.size() + query));
  }

  NodeId mass(VariableId choice) {
    const std::uint32_t first = problem_->program.weights.offset(network_.variables[choice].choice);
    products_.clear();
    for (std::uint32_t value = 0; value < network_.size(choice); ++value)
      if (assignment_.allows(choice, value))
        products_.push_back({circuit::Circuit::input(first + value), circuit::one});
    return trace_.sum(products_);
  }

  void finish(NodeId root) {
    cache_ = {};
    keys_ = {};
    const circuit::Circuit circuit = trace_.extract({&root, 1});
    std::vector<NodeId> inputs = problem_->weights;
    inputs.resize(circuit.input_count, circuit::one);
    const auto [total, derivatives] =
        differentiate(circuit, inputs, problem_->weights.size(), workspace_.terms, workspace_.budget);
    answers.push_back(total);
    for (std::size_t index = 0; index < network_.queries.size(); ++index) {
      const Test& query = network_.queries[index];
      answers.push_back(query.variable != none<VariableId> ? derivatives[index] : query.equal ? total : circuit::zero);
    }
    workspace_.budget.count("solved by branching", 1);
  }

  std::shared_ptr<const Problem> problem_;
  Workspace& workspace_;
  Network network_;
  Assignment assignment_;
  Residual residual_;
  Terms trace_;
  std::deque<Frame> frames_;
  std::vector<Part> parts_;  // the frames' parts, stacked
  std::vector<Item> items_;
  boost::unordered_flat_map<std::uint64_t, Known> cache_;
  std::vector<std::vector<Item>> keys_;  // blocks that never move
  std::vector<Product> products_;
};

}  // namespace

std::unique_ptr<Solver> make_branching_solver(std::shared_ptr<const Problem> problem, Workspace& workspace) {
  return std::make_unique<BranchingSolver>(std::move(problem), workspace);
}

}  // namespace propter::compile
