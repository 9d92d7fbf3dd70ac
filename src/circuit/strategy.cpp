#include "circuit/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <ranges>

#include "circuit/evaluate.hpp"

namespace propter::circuit {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();
constexpr std::uint32_t any_value = none<std::uint32_t>;

/// What each payoff is worth under each of some plans.
class Worths {
 public:
  Worths(const DecisionProblem& problem, std::span<const Plan> plans, Budget& budget)
      : payoffs_(problem.payoffs), answers_(plans.size() * payoffs_.size()) {
    const auto load = [&](std::size_t row, Strided<double> weights) {
      for (std::size_t input = 0; input < problem.weights.size(); ++input) weights[input] = problem.weights[input];
      for (std::size_t decision = 0; decision < problem.decisions.size(); ++decision)
        for (std::uint32_t value = 0; value < problem.decisions[decision].count; ++value)
          weights[problem.decisions[decision].first + value] = value == plans[row][decision] ? 1 : 0;
    };
    evaluate(problem.circuit, {.rows = plans.size(), .load = load, .answers = answers_}, budget);
    budget.count("plans evaluated", static_cast<double>(plans.size()));
  }

  [[nodiscard]] double of(std::size_t plan, std::size_t payoff) const {
    const double answer = answers_[plan * payoffs_.size() + payoff];
    return std::isnan(answer) ? impossible : answer * payoffs_[payoff].gain;
  }

 private:
  const std::vector<Payoff>& payoffs_;
  std::vector<double> answers_;
};

using PayoffsByScope = std::map<std::vector<std::uint32_t>, std::vector<std::size_t>>;

/// Tables with disjoint scopes are filled from the same rows.
std::vector<ScoreTable> tabulate(const DecisionProblem& problem, const DecisionSpace& space, PayoffsByScope waiting,
                                 Budget& budget) {
  std::vector<ScoreTable> tables;
  while (!waiting.empty()) {
    PayoffsByScope round;
    std::vector<Plan> plans;
    std::vector<bool> taken(space.size());
    for (auto next = waiting.begin(); next != waiting.end();) {
      const auto entry = next++;
      const std::vector<std::uint32_t>& scope = entry->first;
      if (std::ranges::any_of(scope, [&](std::uint32_t decision) { return taken[decision]; })) continue;
      for (const std::uint32_t decision : scope) taken[decision] = true;
      const auto rows = static_cast<std::size_t>(space.rows(scope));
      while (plans.size() < rows) plans.emplace_back(space.size());
      for (std::size_t row = 0; row < rows; ++row) space.decode(scope, row, plans[row]);
      round.insert(waiting.extract(entry));
    }
    const Worths worths(problem, plans, budget);
    for (const auto& [scope, payoffs] : round) {
      ScoreTable& table = tables.emplace_back(ScoreTable{scope});
      table.scores.resize(static_cast<std::size_t>(space.rows(scope)));
      for (std::size_t row = 0; row < table.scores.size(); ++row)
        for (const std::size_t payoff : payoffs) table.scores[row] += worths.of(row, payoff);
    }
  }
  return tables;
}

/// Over the decisions that elimination left. A node at depth d has fixed the first d of them.
class StrategySearch {
 public:
  StrategySearch(const DecisionProblem& problem, DecisionSpace& space, const Elimination& elimination,
                 const std::vector<std::size_t>& wide_payoffs, Budget& budget)
      : problem_(problem), space_(space), order_(elimination.remaining_decisions), budget_(budget) {
    choose_order(wide_payoffs);
    for (const std::size_t payoff : wide_payoffs) join_corner(payoff);
    relax_tables(elimination.remaining_tables);
  }

  void climb() {
    for (std::uint32_t decision = 0; decision < space_.size(); ++decision)
      best.plan.push_back(space_.values(decision) - 1);
    for (bool improved = true; improved;) {
      std::vector<Node> neighbours{{best.plan, order_.size()}};
      for (const std::uint32_t decision : order_)
        for (std::uint32_t value = 0; value < space_.values(decision); ++value)
          if (value != best.plan[decision]) neighbours.emplace_back(neighbours.front()).plan[decision] = value;
      bound(neighbours);
      improved = false;
      for (const Node& neighbour : neighbours) improved = offer(neighbour) || improved;
    }
  }

  void branch_and_bound() {
    constexpr std::size_t nodes_at_once = 256;  // enough to fill the vector lanes of every thread
    std::vector<Node> pending{{best.plan, 0, std::numeric_limits<double>::infinity()}};
    while (!order_.empty() && !pending.empty()) {
      std::vector<Node> children;
      for (; !pending.empty() && children.size() < nodes_at_once; pending.pop_back()) {
        Node& parent = pending.back();
        if (!beats_best(parent.bound)) continue;
        const std::uint32_t decision = order_[parent.depth++];
        for (std::uint32_t value = 0; value < space_.values(decision); ++value)
          children.emplace_back(parent).plan[decision] = value;
      }
      bound(children);
      std::ranges::stable_sort(children, {}, [](const Node& node) { return std::pair(node.depth, node.bound); });
      for (Node& child : children)
        if (child.depth == order_.size())
          offer(child);
        else
          pending.push_back(std::move(child));
    }
  }

  Strategy best{.score = impossible};

 private:
  struct Node {
    Plan plan;
    std::size_t depth = 0;
    double bound = 0;  // exact once every decision is fixed
  };
  struct WidePayoff {
    std::size_t index;
    std::size_t known_from;  // the depth at which only decisions with a best value are open
  };
  /// Payoffs that agree about the best values, so that one row bounds them all.
  struct Corner {
    Plan plan;
    std::vector<WidePayoff> payoffs;
  };

  /// First the decisions without a best value, which no bound sees past; then those with most at stake.
  void choose_order(const std::vector<std::size_t>& wide_payoffs) {
    std::vector<std::pair<bool, double>> urgency(space_.size());
    for (const std::size_t payoff : wide_payoffs)
      for (const auto [decision, best_value] : problem_.payoffs[payoff].depends_on) {
        urgency[decision].first = urgency[decision].first || best_value == any_value;
        urgency[decision].second += std::abs(problem_.payoffs[payoff].gain);
      }
    std::ranges::stable_sort(order_, std::greater(), [&](std::uint32_t decision) { return urgency[decision]; });
    depth_of_.resize(space_.size());
    for (std::size_t depth = 0; depth < order_.size(); ++depth) depth_of_[order_[depth]] = depth;
  }

  void join_corner(std::size_t payoff) {
    const auto& depends_on = problem_.payoffs[payoff].depends_on;
    auto corner = std::ranges::find_if(corners_, [&](const Corner& known) {
      return std::ranges::all_of(depends_on, [&](const Payoff::Dependence& on) {
        const std::uint32_t held = known.plan[on.decision];
        return held == any_value || on.best_value == any_value || held == on.best_value;
      });
    });
    if (corner == corners_.end()) corner = corners_.insert(corner, {Plan(space_.size(), any_value)});
    std::size_t known_from = 0;
    for (const auto [decision, best_value] : depends_on)
      if (best_value == any_value)
        known_from = std::max(known_from, depth_of_[decision] + 1);
      else
        corner->plan[decision] = best_value;
    corner->payoffs.push_back({payoff, known_from});
  }

  /// At each depth, each table is maximised over its open decisions by itself.
  void relax_tables(const std::vector<ScoreTable>& tables) {
    tables_at_.resize(order_.size() + 1);
    for (const ScoreTable& table : tables) tables_at_.back().push_back(&table);
    for (std::size_t depth = order_.size(); depth-- > 0;) {
      budget_.poll();
      tables_at_[depth] = tables_at_[depth + 1];
      for (const ScoreTable*& table : tables_at_[depth])
        if (std::ranges::binary_search(table->scope, order_[depth]))
          table = &relaxed_.emplace_back(space_.maximise_out(order_[depth], {table, 1}));
    }
  }

  void bound(std::vector<Node>& nodes) const {
    budget_.poll();
    std::vector<Plan> plans;
    for (const Node& node : nodes)
      for (const Corner& corner : corners_) {
        Plan& plan = plans.emplace_back(node.plan);
        for (const std::uint32_t open : std::span(order_).subspan(node.depth))
          if (corner.plan[open] != any_value) plan[open] = corner.plan[open];
      }
    const Worths worths(problem_, plans, budget_);
    std::size_t row = 0;
    for (Node& node : nodes) {
      node.bound = 0;
      for (const ScoreTable* table : tables_at_[node.depth]) node.bound += space_.score(*table, node.plan);
      for (const Corner& corner : corners_) {
        for (const auto [payoff, known_from] : corner.payoffs)
          node.bound +=
              node.depth >= known_from ? worths.of(row, payoff) : std::max(problem_.payoffs[payoff].gain, 0.0);
        ++row;
      }
    }
  }

  [[nodiscard]] bool beats_best(double score) const {
    return score > best.score && (best.score == impossible || score - best.score > 1e-13 * std::abs(best.score));
  }

  bool offer(const Node& whole) {
    if (!beats_best(whole.bound)) return false;
    best = {whole.plan, whole.bound};
    return true;
  }

  const DecisionProblem& problem_;
  DecisionSpace& space_;
  std::vector<std::uint32_t> order_;
  Budget& budget_;
  std::vector<std::size_t> depth_of_;
  std::vector<Corner> corners_;
  std::deque<ScoreTable> relaxed_;
  std::vector<std::vector<const ScoreTable*>> tables_at_;
};

}  // namespace

std::optional<Strategy> best_strategy(const DecisionProblem& problem, Budget& budget) {
  constexpr double most_rows_tabulated = 256;
  auto value_counts = problem.decisions | std::views::transform(&InputRange::count) | std::ranges::to<std::vector>();
  DecisionSpace space(std::move(value_counts));

  PayoffsByScope narrow;
  std::vector<std::size_t> wide;
  std::vector<bool> searched(space.size());
  for (std::size_t payoff = 0; payoff < problem.payoffs.size(); ++payoff) {
    std::vector<std::uint32_t> scope;
    for (const Payoff::Dependence& on : problem.payoffs[payoff].depends_on) scope.push_back(on.decision);
    if (space.rows(scope) <= most_rows_tabulated) {
      narrow[scope].push_back(payoff);
    } else {
      wide.push_back(payoff);
      for (const std::uint32_t decision : scope) searched[decision] = true;
    }
  }

  const Elimination elimination(space, tabulate(problem, space, std::move(narrow), budget), searched, budget);
  StrategySearch search(problem, space, elimination, wide, budget);
  search.climb();
  if (problem.exact || search.best.score == impossible) search.branch_and_bound();
  if (search.best.score == impossible) return std::nullopt;
  elimination.complete(search.best.plan);
  return search.best;
}

}  // namespace propter::circuit
