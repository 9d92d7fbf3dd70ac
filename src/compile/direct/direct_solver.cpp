#include "compile/direct/direct_solver.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "ground/dependencies.hpp"

namespace propter::compile {
namespace {

using ground::AtomId;
using ground::Literal;
using ground::RuleId;

class DirectSolver final : public Solver {
  using Body = std::span<const Literal>;
  struct Paused {};

 public:
  DirectSolver(std::shared_ptr<const Problem> problem, Workspace& workspace)
      : problem_(std::move(problem)),
        program_(problem_->program),
        workspace_(workspace),
        rules_(ground::rules_by_head(program_)),
        selectors_(program_.atoms.size(), 0) {
    constexpr double most_bits = 1 << 28;
    if (static_cast<double>(program_.atoms.size()) * static_cast<double>(program_.choices.size()) > most_bits)
      throw OutOfReach();
    goals_.resize(1);
    for (const auto constraint : program_.constraints.ids()) {
      if (program_.constraints[constraint].size() != 1) throw OutOfReach();
      goals_[0].push_back(program_.constraints[constraint][0]);
    }
    for (const Literal query : problem_->queries) goals_.emplace_back(std::vector(goals_[0])).push_back(query);
    prove_independence();
  }

  bool advance(Work allowance) override {
    // A pause repeats the proofs for one atom, which growing slices keep a small share.
    pause_at_ = spent + std::max(allowance, spent / 4);
    try {
      for (; proved_ < program_.atoms.size(); ++proved_) prove_exclusion(rules_[AtomId{proved_}]);
    } catch (const Paused&) {
      return false;
    }
    std::vector<Product> ways;
    for (const AtomId atom : program_.atoms.ids()) {
      ways.clear();
      for (const RuleId rule : rules_[atom]) ways.push_back({weigh(program_.bodies[rule]), circuit::one});
      weights_.add(workspace_.terms.sum(ways));
    }
    for (const Body goal : goals_) answers.push_back(weigh(goal));
    workspace_.budget.count("solved directly", 1);
    return true;
  }

 private:
  [[nodiscard]] bool is_outcome(Literal literal) const {
    return program_.atoms[literal.atom()].kind == ground::AtomKind::outcome;
  }

  void prove_independence() {
    using Choices = boost::dynamic_bitset<>;
    IdVector<AtomId, Choices> supports;
    const auto support_of = [&](Body body) {
      workspace_.budget.poll();
      Choices all(program_.choices.size());
      for (const Literal literal : body) {
        // Negating a derived atom would take a subtraction. An atom that is not yet known lies on a cycle.
        if ((!literal.positive() && !is_outcome(literal)) || raw(literal.atom()) >= supports.size() ||
            all.intersects(supports[literal.atom()]))
          throw OutOfReach();
        all |= supports[literal.atom()];
        spent += 1 + static_cast<double>(all.num_blocks()) / 16;
      }
      return all;
    };
    for (const AtomId atom : program_.atoms.ids()) {
      Choices support(program_.choices.size());
      if (is_outcome(atom)) {
        support.set(raw(program_.choice_of(atom)));
        selectors_[atom] = std::uint64_t{1} << raw(program_.choice_of(atom)) % 64;
      }
      for (const RuleId rule : rules_[atom]) {
        support |= support_of(program_.bodies[rule]);
        std::uint64_t read = 0;
        for (const Literal literal : program_.bodies[rule])
          read |= is_outcome(literal) ? selectors_[literal.atom()] : 0;
        selectors_[atom] = rule == rules_[atom][0] ? read : read & selectors_[atom];
      }
      supports.add(std::move(support));
    }
    for (const Body goal : goals_) support_of(goal);
  }

  void prove_exclusion(std::span<const RuleId> rules) {
    for (std::size_t one = 0; one < rules.size(); ++one)
      for (std::size_t other = 0; other < one; ++other)
        if (!contradict(program_.bodies[rules[one]], program_.bodies[rules[other]], 0)) throw OutOfReach();
  }

  bool contradict(Body left, Body right, int depth) {
    workspace_.budget.poll();
    if (++spent > pause_at_) throw Paused();
    for (const Literal one : left)
      for (const Literal other : right)
        if (comparable(selectors_[one.atom()], selectors_[other.atom()]) && exclusive(one, other, depth)) return true;
    return false;
  }

  static bool comparable(std::uint64_t one, std::uint64_t other) { return one == other || (one & other) != 0; }

  bool exclusive(Literal one, Literal other, int depth) {
    constexpr int deepest = 256;
    if (one.atom() == other.atom()) return one != other;
    if (is_outcome(one) && is_outcome(other))
      return one.positive() && other.positive() && program_.choice_of(one.atom()) == program_.choice_of(other.atom());
    if (depth == deepest) return false;
    const std::pair<std::uint32_t, std::uint32_t> pair{std::min(one, other).code(), std::max(one, other).code()};
    if (const auto known = exclusive_.find(pair); known != exclusive_.end()) return known->second;
    const bool result = in_every_way(one, [&](Body left) {
      return in_every_way(other, [&](Body right) { return contradict(left, right, depth + 1); });
    });
    return exclusive_[pair] = result;
  }

  template <class Holds>
  bool in_every_way(const Literal& literal, Holds holds) {
    if (is_outcome(literal)) return holds(Body(&literal, 1));
    return std::ranges::all_of(rules_[literal.atom()], [&](RuleId rule) { return holds(program_.bodies[rule]); });
  }

  NodeId weigh(Body body) {
    workspace_.budget.poll();
    NodeId product = circuit::one;
    for (const Literal literal : body)
      product = workspace_.terms.product(product, is_outcome(literal) ? weigh(literal) : weights_[literal.atom()]);
    return product;
  }

  NodeId weigh(Literal outcome) {
    const auto weights = problem_->weights_of(program_.choice_of(outcome.atom()));
    const std::uint32_t index = program_.outcome_index(outcome.atom());
    if (outcome.positive()) return weights[index];
    std::vector<Product> others;
    for (std::uint32_t other = 0; other < weights.size(); ++other)
      if (other != index) others.push_back({weights[other], circuit::one});
    return workspace_.terms.sum(others);
  }

  std::shared_ptr<const Problem> problem_;
  const ground::Program& program_;
  Workspace& workspace_;
  FlatLists<AtomId, RuleId> rules_;
  std::vector<std::vector<Literal>> goals_;  // a conjunction per answer
  // The choices that all of an atom's own rules read, hashed to bits. Comparing only atoms that share one, or that
  // have none, keeps the pairs few.
  IdVector<AtomId, std::uint64_t> selectors_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, bool> exclusive_;
  std::uint32_t proved_ = 0;  // atoms
  Work pause_at_ = 0;
  IdVector<AtomId, NodeId> weights_;  // of derived atoms
};

}  // namespace

std::unique_ptr<Solver> make_direct_solver(std::shared_ptr<const Problem> problem, Workspace& workspace) {
  return std::make_unique<DirectSolver>(std::move(problem), workspace);
}

}  // namespace propter::compile
