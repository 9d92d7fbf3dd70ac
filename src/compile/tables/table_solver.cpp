#include "compile/tables/table_solver.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "compile/tables/join_tree.hpp"
#include "compile/tables/plan.hpp"

namespace propter::compile {
namespace {

class TableSolver final : public Solver {
 public:
  TableSolver(std::shared_ptr<const Leaves> leaves, TableOrder order, Workspace& workspace)
      : leaves_(std::move(leaves)), order_(order), workspace_(workspace) {
    while (!tree_ && seed_ < first_seeds()) replan();
    if (!tree_) throw OutOfReach();
  }

  bool advance(Work allowance) override {
    const Work until = spent + allowance;
    do {
      workspace_.budget.poll();
      if (worth_planning()) {
        replan();
      } else if (ready_ > 0) {
        run_ready_join();
      } else if (!(order_ == TableOrder::tree ? ready_tree_join() : ready_sweep_join())) {
        finish();
        return true;
      }
    } while (spent + next_step() <= until);
    estimate_rest();
    return false;
  }

  [[nodiscard]] Work next_step() const override { return worth_planning() ? 0 : ready_; }
  [[nodiscard]] Work expected_rest() const override { return std::max(rest_, ready_); }

 private:
  [[nodiscard]] std::uint32_t first_seeds() const { return order_ == TableOrder::sweep ? plain_sweeps : 1; }

  /// Planning gets a tenth of what the rest should cost, but keeps in step with the joins, since they show how
  /// far the estimates are off. It ends when it has long found nothing better.
  [[nodiscard]] bool worth_planning() const {
    if (seed_ < first_seeds()) return planning_ < expected_rest() / 10;
    const bool fruitless = seed_ > 200 + 4 * best_seed_;
    return !fruitless && planning_ < std::min(expected_rest() / 4, joining_ + ready_ / 2);
  }

  void estimate_rest() { rest_ = plan_.work(position_, exponent_); }

  /// Tree plans alternate between a new start and the best so far, with more annealing as the joins grow.
  Plan propose(std::uint32_t seed) {
    if (order_ == TableOrder::sweep) return plan_sweep(*leaves_, seed, workspace_.budget);
    const bool anew = !tree_ || seed % 3 == 0;
    Plan start = anew ? plan_tree(*leaves_, seed, workspace_.budget) : Plan();
    const Work cost = anew ? start.work(0, exponent_) : plan_.work(0, exponent_);
    const Work effort = std::min(cost / 10, std::max(2 * start.planning_work, (planning_ + joining_) / 2));
    if (anew && (effort < 30 * static_cast<double>(start.steps.size()) || cost > 1e30)) return start;
    Plan refined = refine_tree(*leaves_, anew ? start : plan_, seed, effort, workspace_.budget);
    const Work planning_work = refined.planning_work + start.planning_work;
    if (anew && start.work(0, exponent_) < refined.work(0, exponent_)) refined = start;
    refined.planning_work = planning_work;
    return refined;
  }

  void replan() {
    const std::uint32_t seed = seed_++;
    Plan candidate;
    try {
      candidate = propose(seed);
    } catch (const OutOfReach&) {
      return charge(planning_, 1000.0 * static_cast<double>(leaves_->tables.size()));
    }
    charge(planning_, candidate.planning_work);
    if (tree_) {
      estimate_rest();
      if (candidate.work(0, exponent_) >= (position_ == 0 ? 1 : 0.8) * rest_) return;
    }
    best_seed_ = seed;
    plan_ = std::move(candidate);
    tree_.emplace(*leaves_, workspace_);
    results_.clear();
    position_ = 0;
    ready_ = 0;
    largest_estimate_ = 0;
    swept_ = leaves_->tables.empty() ? tree_->unit() : TableId{plan_.steps.empty() ? 0 : plan_.steps[0].left};
    estimate_rest();
    if (order_ == TableOrder::tree || workspace_.widest.empty()) {
      workspace_.widest.clear();
      for (const VariableId variable : plan_.widest) workspace_.widest.push_back(leaves_->labels[variable]);
    }
  }

  void charge(Work& account, Work work) {
    account += work;
    spent += work;
  }

  void make_ready(TableId one, TableId other, double estimate) {
    const Join& join = tree_->prepare(one, other);
    ready_ = join.work();
    // How much sparser the largest table so far is than planned predicts the others.
    constexpr double telling = 8;
    if (estimate < std::max(largest_estimate_ - 1, telling)) return;
    const bool record = estimate > largest_estimate_ + 1;
    if (record) largest_estimate_ = estimate;
    exponent_ = std::min(std::log2(join.pairs() + 2) / estimate, 1.2);
    if (record) estimate_rest();
  }

  void run_ready_join() {
    charge(joining_, std::exchange(ready_, 0));
    swept_ = tree_->run();
    tree_->release_inputs(swept_);
    most_rows_ = std::max(most_rows_, tree_->rows(swept_));
    if (order_ == TableOrder::tree) {
      results_.push_back(swept_);
      ++position_;
    }
  }

  bool ready_tree_join() {
    if (position_ == plan_.steps.size()) return false;
    const auto table = [&](std::uint32_t operand) {
      return operand < leaves_->tables.size() ? TableId{operand} : results_[operand - leaves_->tables.size()];
    };
    const Plan::Step& step = plan_.steps[position_];
    make_ready(table(step.left), table(step.right), step.log_pairs);
    return true;
  }

  /// Joins the next leaves among themselves first, as long as one pass over the large table then does the
  /// work of several.
  bool ready_sweep_join() {
    if (position_ == plan_.steps.size()) return false;
    const auto large = static_cast<double>(tree_->rows(swept_));
    double estimate = plan_.steps[position_].log_pairs;
    TableId batch{plan_.steps[position_++].right};
    for (; position_ < plan_.steps.size() && large > 256; ++position_) {
      const TableId next{plan_.steps[position_].right};
      if (static_cast<double>(tree_->rows(batch)) > large / 4) break;
      const Join& join = tree_->prepare(batch, next);
      charge(joining_, std::min(join.work(), large));
      if (join.pairs() > large / 4) break;
      const TableId merged = tree_->run();
      if (fan_out(merged) > fan_out(batch) + fan_out(next) + 1) {
        tree_->undo();
        break;
      }
      tree_->release_inputs(merged);
      batch = merged;
      estimate = std::max(estimate, plan_.steps[position_].log_pairs);
    }
    make_ready(swept_, batch, estimate);
    return true;
  }

  /// Rows per combination of the values that the table reads.
  [[nodiscard]] double fan_out(TableId id) const {
    auto rows = static_cast<double>(tree_->rows(id));
    for (const Slot& slot : tree_->table(id).layout.slots) {
      const Column& column = leaves_->columns[slot.variable];
      if (slot.value != absent && slot.mentions.writes < column.total.writes) rows /= column.values;
    }
    return rows;
  }

  void finish() {
    answers = tree_->finish(swept_);
    Budget& budget = workspace_.budget;
    budget.count(order_ == TableOrder::tree ? "solved by tree order" : "solved by forward order", 1);
    budget.count("rows in largest table", static_cast<double>(most_rows_));
  }

  std::shared_ptr<const Leaves> leaves_;
  TableOrder order_;
  Workspace& workspace_;

  Plan plan_;
  std::uint32_t seed_ = 0;
  std::uint32_t best_seed_ = 0;
  Work planning_ = 0;
  Work joining_ = 0;
  Work rest_ = unknown_work;
  double exponent_ = 1;
  double largest_estimate_ = 0;

  std::optional<JoinTree> tree_;
  std::size_t position_ = 0;
  Work ready_ = 0;  // the cost of the join that is prepared, if one is
  std::vector<TableId> results_;
  TableId swept_{};  // the newest result
  std::size_t most_rows_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_table_solver(std::shared_ptr<const Leaves> leaves, TableOrder order,
                                          Workspace& workspace) {
  return std::make_unique<TableSolver>(std::move(leaves), order, workspace);
}

}  // namespace propter::compile
