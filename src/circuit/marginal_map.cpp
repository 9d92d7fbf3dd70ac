#include "circuit/marginal_map.hpp"

#include <algorithm>
#include <iterator>

namespace propter::circuit {
namespace {

struct Relaxation {
  Circuit circuit;
  IdVector<SumId, bool> maximises;
};

/// Splits each sum into a maximum of sums wherever at most one of these can be other than 0.
class Relaxer {
 public:
  Relaxer(const Circuit& circuit, std::span<const InputRange> maximised, Budget& budget) {
    number_outcomes(circuit, maximised);
    result.circuit.input_count = circuit.input_count;
    for (std::uint32_t node = 0; node < circuit.first_sum(); ++node) {
      image_.push_back(NodeId{node});
      if (outcome_of_node_[node] != none<Outcome>) implied_.push(outcome_of_node_[node]);
      implied_.close();
    }
    for (const SumId sum : circuit.sums.ids()) {
      budget.poll();
      add(circuit.sums[sum]);
    }
    result.circuit.outputs = {image_[circuit.outputs.front()]};
  }

  Relaxation result;

 private:
  /// Of a maximised choice. Choices that the circuit first uses later have larger numbers.
  using Outcome = std::uint32_t;
  struct Term {
    Product product;
    std::vector<Outcome> implied;
    Outcome key = 0;
  };
  /// Forgetting an implied outcome only loosens the bound. It also limits the depth of `combine`.
  static constexpr std::size_t most_implied = 32;

  void number_outcomes(const Circuit& circuit, std::span<const InputRange> maximised) {
    std::vector<const InputRange*> range_of(circuit.first_sum());
    for (const InputRange& range : maximised)
      std::fill_n(range_of.begin() + first_input + range.first, range.count, &range);
    outcome_of_node_.assign(circuit.first_sum(), none<Outcome>);
    for (const Product product : circuit.sums.items())
      for (const NodeId node : {product.left, product.right}) {
        if (raw(node) >= range_of.size() || range_of[raw(node)] == nullptr) continue;
        if (outcome_of_node_[raw(node)] != none<Outcome>) continue;
        const auto first = static_cast<Outcome>(first_of_choice_.size());
        for (std::uint32_t i = 0; i < range_of[raw(node)]->count; ++i) {
          outcome_of_node_[first_input + range_of[raw(node)]->first + i] = first + i;
          first_of_choice_.push_back(first);
        }
      }
  }

  void add(std::span<const Product> products) {
    terms_.resize(products.size());
    std::vector<Outcome> common;
    for (std::size_t i = 0; i < products.size(); ++i) {
      Term& term = terms_[i];
      term.product = {image_[products[i].left], image_[products[i].right]};
      term.implied.clear();
      std::ranges::set_union(implied_[products[i].left], implied_[products[i].right], std::back_inserter(term.implied));
      if (i == 0) common = term.implied;
      std::erase_if(common, [&](Outcome outcome) { return !std::ranges::binary_search(term.implied, outcome); });
    }
    implied_.add(std::span(common).last(std::min(common.size(), most_implied)));
    image_.push_back(combine(terms_));
  }

  /// Sets each term's key to its outcome of one choice, if there is a choice that all fix and not all alike.
  [[nodiscard]] bool find_split(std::span<Term> terms) const {
    for (const Outcome candidate : terms.front().implied) {
      const Outcome choice = first_of_choice_[candidate];
      const bool fixed_by_all = std::ranges::all_of(terms, [&](Term& term) {
        const auto found = std::ranges::lower_bound(term.implied, choice);
        if (found == term.implied.end() || first_of_choice_[*found] != choice) return false;
        term.key = *found;
        return true;
      });
      if (fixed_by_all && std::ranges::any_of(terms, [&](const Term& term) { return term.key != candidate; }))
        return true;
    }
    return false;
  }

  NodeId combine(std::span<Term> terms) {
    std::vector<Product> products;
    const bool splits = terms.size() > 1 && find_split(terms);
    if (splits) {
      std::ranges::sort(terms, {}, &Term::key);
      for (auto first = terms.begin(); first != terms.end();) {
        const auto last = std::ranges::upper_bound(first, terms.end(), first->key, {}, &Term::key);
        products.push_back(last - first == 1 ? first->product : Product{combine({first, last}), one});
        first = last;
      }
    } else {
      for (const Term& term : terms) products.push_back(term.product);
    }
    result.maximises.push_back(splits);
    return result.circuit.add_sum(products);
  }

  std::vector<Outcome> outcome_of_node_;
  std::vector<Outcome> first_of_choice_;
  FlatLists<NodeId, Outcome> implied_;  // sorted; the node is 0 unless they are all picked
  IdVector<NodeId, NodeId> image_;
  std::vector<Term> terms_;
};

class MapSearch {
 public:
  MapSearch(const Relaxation& relaxation, std::span<const InputRange> maximised, std::vector<double> weights,
            Budget& budget)
      : pass_(relaxation.circuit, relaxation.maximises, budget), maximised_(maximised), weights_(std::move(weights)) {}

  BestOutcomes run(Budget& budget) {
    pending_.emplace_back(maximised_.size(), undecided);
    std::size_t visited = 0;
    for (; !pending_.empty(); ++visited) {
      const Assignment assignment = std::move(pending_.back());
      pending_.pop_back();
      budget.poll();
      visit(assignment);
    }
    budget.count("search nodes", static_cast<double>(visited));
    return best_;
  }

 private:
  using Assignment = std::vector<std::uint32_t>;
  static constexpr std::uint32_t undecided = none<std::uint32_t>;

  /// Exact for a whole assignment.
  Scaled bound(const Assignment& assignment) {
    for (std::size_t i = 0; i < maximised_.size(); ++i)
      for (std::uint32_t outcome = 0; outcome < maximised_[i].count; ++outcome)
        weights_[maximised_[i].first + outcome] = assignment[i] == undecided || assignment[i] == outcome ? 1 : 0;
    return pass_.evaluate(weights_);
  }

  /// Without the margin, rounding would send the search through every tie.
  [[nodiscard]] bool beats_best(Scaled value) const { return best_.value * Scaled(1 + 1e-12) < value; }

  void visit(const Assignment& assignment) {
    const Scaled limit = bound(assignment);
    if (!beats_best(limit)) return;

    // The bound is attained unless it draws on two outcomes of some choice.
    const std::vector<double> shares = pass_.shares();
    Assignment guess = assignment;
    std::size_t contested = 0;
    double contest = 0;
    for (std::size_t i = 0; i < maximised_.size(); ++i) {
      if (assignment[i] != undecided) continue;
      guess[i] = largest_in(shares, maximised_[i]);
      for (std::uint32_t outcome = 0; outcome < maximised_[i].count; ++outcome)
        if (const double share = shares[maximised_[i].first + outcome]; outcome != guess[i] && share > contest) {
          contest = share;
          contested = i;
        }
    }
    if (const Scaled value = bound(guess); best_.value < value) best_ = {guess, value};
    if (contest == 0 || !beats_best(limit)) return;

    const std::uint32_t count = maximised_[contested].count;
    for (std::uint32_t step = 1; step <= count; ++step)  // the guessed outcome comes off the stack first
      pending_.emplace_back(assignment)[contested] = (guess[contested] + step) % count;
  }

  MaxProduct pass_;
  std::span<const InputRange> maximised_;
  std::vector<double> weights_;
  std::vector<Assignment> pending_;
  BestOutcomes best_;
};

}  // namespace

BestOutcomes marginal_map(const Circuit& circuit, std::span<const InputRange> maximised, std::vector<double> weights,
                          Budget& budget) {
  const Relaxation relaxation = Relaxer(circuit, maximised, budget).result;
  return MapSearch(relaxation, maximised, std::move(weights), budget).run(budget);
}

}  // namespace propter::circuit
