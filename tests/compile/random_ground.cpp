#include "compile/random_ground.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "ground/random_program.hpp"

namespace propter::compile {
namespace {

using ground::AtomId;
using ground::ChoiceId;
using ground::Literal;

class Generator {
 public:
  Generator(std::uint32_t seed, std::uint32_t scale) : random_(seed), scale_(scale), bits_left_(9.0 * scale) {}

  Instance run() {
    add_variable({});
    for (std::uint32_t part = 2 + below(3 * scale_); part > 0; --part) {
      const std::uint32_t shape = below(8);
      if (shape < 3) add_variable(some_variables());
      if (shape == 3 || shape == 4) add_rules(false);
      if (shape == 5) add_rules(true);
      if (shape == 6) add_graph();
      if (shape == 7) atoms_.push_back(add_threshold(atoms_));
    }
    for (std::uint32_t count = below(3); count > 0; --count) result_.goal.conditions.push_back(literal(atoms_, 2));
    if (below(5) == 0) program_.add_constraint(std::array{literal(atoms_, 2), literal(atoms_, 2)});
    result_.goal.queries.emplace_back(atoms_.back());
    for (std::uint32_t count = below(4); count > 0; --count) result_.goal.queries.push_back(literal(atoms_, 5));
    return std::move(result_);
  }

 private:
  using Atoms = std::vector<AtomId>;

  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }
  Literal literal(const Atoms& pool, std::uint32_t one_negative_in) {
    const AtomId atom = pool[pool.size() - 1 - below(std::min<std::size_t>(pool.size(), 16))];
    return {atom, below(one_negative_in) != 0};
  }

  /// A new choice while there is room for more worlds, and otherwise an old one.
  ChoiceId choice(std::uint32_t size) {
    if (!program_.choices.empty() && (bits_left_ < std::log2(size) || below(12) == 0))
      return ChoiceId{below(program_.choices.size())};
    bits_left_ -= std::log2(size);
    std::vector<double> weights(size);
    for (double& weight : weights) weight = 1 + below(9);
    if (below(8) == 0) weights[below(size)] = 0;
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight /= total;
    return program_.add_choice({}, weights);
  }
  AtomId coin() { return program_.outcome(choice(2), 0); }

  std::vector<Atoms> some_variables() {
    std::vector<Atoms> parents;
    for (std::uint32_t count = below(3); count > 0; --count) parents.push_back(variables_[below(variables_.size())]);
    return parents;
  }

  /// A conditional probability table, with some rows certain and some missing.
  void add_variable(const std::vector<Atoms>& parents) {
    Atoms values(2 + below(2));
    for (AtomId& value : values) value = program_.add_atom();
    std::size_t rows = 1;
    for (const Atoms& parent : parents) rows *= parent.size();
    for (std::size_t row = 0; row < rows; ++row) {
      std::vector<Literal> body;
      std::size_t digits = row;
      for (const Atoms& parent : parents) {
        body.emplace_back(parent[digits % parent.size()]);
        digits /= parent.size();
      }
      if (rows > 1 && below(3) == 0) {
        if (below(4) != 0) program_.add_rule(values[below(values.size())], body);
        continue;
      }
      const ChoiceId drawn = choice(static_cast<std::uint32_t>(values.size()) + (below(4) == 0 ? 1 : 0));
      body.emplace_back();
      for (std::uint32_t index = 0; index < std::min<std::size_t>(values.size(), program_.outcome_count(drawn));
           ++index) {
        body.back() = program_.outcome(drawn, index);
        program_.add_rule(values[index], body);
      }
    }
    variables_.push_back(values);
    atoms_.append_range(values);
  }

  AtomId add_threshold(const Atoms& pool) {
    std::vector<ground::Addend> addends(1 + below(4));
    for (ground::Addend& addend : addends) addend = {literal(pool, 4), 1 + below(3)};
    return program_.add_threshold(addends, below(7));
  }

  void add_rules(bool recursive) {
    Atoms heads(1 + below(4));
    for (AtomId& head : heads) head = program_.add_atom();
    const bool negation = below(2) == 0;
    const AtomId guard = coin();
    for (const AtomId head : heads) {
      for (std::uint32_t rule = 1 + below(3); rule > 0; --rule) {
        std::vector<Literal> body;
        for (std::uint32_t length = below(10) == 0 ? 8 : below(3); length > 0; --length)
          body.push_back(literal(atoms_, 4));
        for (std::uint32_t length = recursive ? below(3) : 0; length > 0; --length) {
          body.push_back(below(10) == 0 ? add_threshold(heads) : literal(heads, negation ? 3 : 1000));
          if (negation && below(4) != 0) body.emplace_back(guard, body.back().atom() < head);
        }
        if (body.empty() || below(2) == 0) body.emplace_back(coin(), below(5) != 0);
        program_.add_rule(head, body);
      }
      if (!recursive) atoms_.push_back(head);
    }
    if (recursive) atoms_.append_range(heads);
  }

  /// Reachability over uncertain edges, one-way or two-way.
  void add_graph() {
    Atoms nodes(2 + below(3 + 2 * scale_));
    for (AtomId& node : nodes) node = program_.add_atom();
    program_.add_rule(nodes[0], {literal(atoms_, 3)});
    for (std::size_t edges = nodes.size() + below(nodes.size() + 2); edges > 0; --edges) {
      const AtomId from = nodes[below(nodes.size())];
      const AtomId to = nodes[below(nodes.size())];
      const Literal link = below(6) == 0 ? literal(atoms_, 3) : coin();
      program_.add_rule(to, {link, from == to ? ground::always : Literal(from)});
      if (below(2) == 0) program_.add_rule(from, {link, to});
    }
    atoms_.append_range(nodes);
  }

  std::mt19937 random_;
  std::uint32_t scale_;
  double bits_left_;
  Instance result_;
  ground::Program& program_ = result_.program;
  Atoms atoms_;
  std::vector<Atoms> variables_;
};

}  // namespace

Instance random_instance(std::uint32_t seed, std::uint32_t scale) { return Generator(seed, scale).run(); }

Instance random_grammar(std::uint32_t seed) {
  constexpr unsigned words = 4;
  constexpr unsigned symbols = 2;
  ground::testing::Dice dice(seed);
  Instance result;
  ground::Program& program = result.program;
  AtomId spans[words][words + 1][symbols];
  const auto flawed = [&](unsigned right, unsigned bound) { return dice.below(16) == 0 ? dice.below(bound) : right; };
  for (unsigned from = words; from-- > 0;)
    for (unsigned symbol = 0; symbol < symbols; ++symbol) {
      const ChoiceId rule = program.add_choice({}, std::array{0.2, 0.3, 0.5});
      const auto uses = [&](unsigned parts) {
        return Literal(program.outcome(rule, flawed(parts, 3)), flawed(1, 2) == 1);
      };
      const unsigned first = dice.below(symbols), second = dice.below(symbols);
      for (unsigned to = from + 1; to <= words; ++to) {
        const AtomId head = spans[from][to][symbol] = program.add_atom();
        if (to == from + 1) program.add_rule(head, {uses(0)});
        if (to > from + 1) program.add_rule(head, {uses(1), spans[from + 1][to][flawed(first, symbols)]});
        for (unsigned middle = from + 2; middle < to; ++middle)
          program.add_rule(head, {uses(2), spans[from + 1][middle][flawed(first, symbols)],
                                  spans[middle - flawed(0, 2)][to][second]});
      }
    }
  result.goal.queries.emplace_back(spans[0][words][0]);
  return result;
}

std::string Instance::text() const {
  std::string result;
  const auto list = [&](const std::string& start, std::span<const Literal> literals) {
    result += start;
    for (const Literal literal : literals)
      result += (literal.positive() ? " " : " ~") + std::to_string(raw(literal.atom()));
    result += "\n";
  };
  for (const ChoiceId choice : program.choices.ids()) {
    for (std::uint32_t index = 0; index < program.outcome_count(choice); ++index)
      result += std::to_string(program.weights[choice][index]) +
                "::" + std::to_string(raw(program.outcome(choice, index))) + " ";
    result += "\n";
  }
  for (const ground::RuleId rule : program.rules.ids())
    list(std::to_string(raw(program.rules[rule].head)) + " <-", program.bodies[rule]);
  for (const ground::ConstraintId constraint : program.constraints.ids())
    list("clause", program.constraints[constraint]);
  list("given", goal.conditions);
  list("ask", goal.queries);
  return result;
}

}  // namespace propter::compile
