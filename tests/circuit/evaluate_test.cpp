#include "circuit/evaluate.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "circuit/simplify.hpp"

namespace propter::circuit {
namespace {

using Row = std::vector<double>;

constexpr Instructions all_instructions[] = {Instructions::best, Instructions::avx2, Instructions::baseline,
                                             Instructions::scalar, Instructions::scaled};

/// A random automaton that reads one choice after another, and ignores some of them in some states.
struct Automaton {
  static constexpr std::size_t states = 4;
  std::vector<std::uint32_t> sizes;
  Circuit circuit;

  Automaton(std::size_t choices, std::mt19937& random) {
    for (std::size_t choice = 0; choice < choices; ++choice) sizes.push_back(2 + random() % 3);
    circuit.input_count = std::accumulate(sizes.begin(), sizes.end(), 0U);
    std::vector<NodeId> reached{one, zero, zero, zero};
    std::uint32_t first = 0;
    for (const std::uint32_t size : sizes) {
      std::vector<std::vector<Product>> into(states);
      for (const NodeId state : reached) {
        if (random() % 4 == 0)
          into[random() % states].push_back({state, one});
        else
          for (std::uint32_t j = 0; j < size; ++j)
            into[random() % states].push_back({state, Circuit::input(first + j)});
      }
      for (std::size_t state = 0; state < states; ++state) reached[state] = circuit.add_sum(into[state]);
      first += size;
    }
    const std::vector<Product> evidence{{reached[0], one}, {one, reached[1]}, {reached[2], one}};
    circuit.outputs = {circuit.add_sum(evidence), reached[0], reached[1]};
  }

  Row random_row(std::mt19937& random) const {
    Row row;
    for (const std::uint32_t size : sizes) {
      Row weights(size);
      for (double& weight : weights) weight = static_cast<double>(random() % 5);
      weights[random() % size] += 1;
      const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
      for (const double weight : weights) row.push_back(weight / total);
    }
    return row;
  }

  /// The outputs with the choice of `input` fixed to it.
  [[nodiscard]] std::vector<Scaled> fixed(Row row, std::size_t input) const {
    std::size_t first = 0;
    for (const std::uint32_t size : sizes) {
      if (input >= first && input < first + size) std::fill_n(row.begin() + first, size, 0.0);
      first += size;
    }
    row[input] = 1;
    return outputs(circuit, row);
  }
};

auto loader(const std::vector<Row>& rows) {
  return [&rows](std::size_t row, Strided<double> weights) {
    for (std::size_t input = 0; input < rows[row].size(); ++input) weights[input] = rows[row][input];
  };
}

struct Results {
  std::vector<double> answers;
  std::vector<Scaled> evidence;
  std::vector<Row> gradients;  // [row * queries + query]
};

Results run(const Circuit& circuit, std::span<const std::uint32_t> sizes, const std::vector<Row>& rows,
            Instructions instructions, bool logarithms = false) {
  const std::size_t queries = circuit.outputs.size() - 1;
  Results results{Row(rows.size() * queries), std::vector<Scaled>(rows.size()),
                  std::vector<Row>(rows.size() * queries)};
  Batch batch{rows.size(), loader(rows), logarithms, results.answers, results.evidence, queries, sizes};
  batch.seed = [](std::size_t, std::size_t query, std::span<double> upstream) { upstream[1 + query] = 1; };
  batch.store = [&](const Gradient& gradient) {
    Row& stored = results.gradients[gradient.row * queries + gradient.direction];
    stored.append_range(gradient.values);
  };
  batch.instructions = instructions;
  Budget budget;
  evaluate(circuit, batch, budget);
  return results;
}

TEST(Evaluate, GradientsFollowTheirDefinitionUnderEveryInstructionSet) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const Automaton automaton(6, random);
    std::vector<Row> rows(1 + seed * 2);
    for (Row& row : rows) row = automaton.random_row(random);
    for (const Instructions instructions : all_instructions) {
      const Results results = run(automaton.circuit, automaton.sizes, rows, instructions);
      for (std::size_t at = 0; at < results.answers.size(); ++at) {
        const Row& row = rows[at / 2];
        const std::vector<Scaled> whole = outputs(automaton.circuit, row);
        ASSERT_EQ(results.gradients[at].size(), row.size());
        if (whole[0].is_zero()) {
          EXPECT_TRUE(std::isnan(results.answers[at]) && std::isnan(results.gradients[at][0]));
          continue;
        }
        const Scaled answer = whole[1 + at % 2] / whole[0];
        ASSERT_NEAR(results.answers[at], answer.value(), 1e-14);
        for (std::size_t input = 0; input < row.size(); ++input) {
          const std::vector<Scaled> fixed = automaton.fixed(row, input);
          ASSERT_NEAR(results.gradients[at][input], ((fixed[1 + at % 2] - answer * fixed[0]) / whole[0]).value(),
                      1e-11);
        }
      }
    }
  }
}

TEST(Simplify, KeepsTheOutputs) {
  Budget budget;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const Automaton automaton(seed % 9, random);
    const Row row = automaton.random_row(random);
    const Circuit simple = simplify(automaton.circuit, budget);
    EXPECT_LE(simple.sums.items().size(), automaton.circuit.sums.items().size());
    for (std::size_t output = 0; output < 3; ++output)
      EXPECT_NEAR(outputs(simple, row)[output].value(), outputs(automaton.circuit, row)[output].value(), 1e-14);
  }
}

TEST(Simplify, SharesAndMergesSums) {
  Circuit circuit{.input_count = 4};
  const auto times = [&](unsigned a, unsigned b) {
    return circuit.add_sum({{{Circuit::input(a), Circuit::input(b)}}});
  };
  const NodeId added = circuit.add_sum({{{one, times(0, 2)}, {times(1, 3), one}}});
  circuit.outputs = {added, times(0, 3), times(3, 0)};
  times(1, 2);
  Budget budget;
  const Circuit simple = simplify(circuit, budget);
  EXPECT_EQ(simple.sums.size(), 2);
  EXPECT_EQ(simple.sums.items().size(), 3);
}

/// Naive Bayes. Input 0 is the class; then each feature has a chance under the class, and one under its absence.
Circuit naive_bayes(std::uint32_t features) {
  Circuit circuit{.input_count = 2 + 4 * features};
  NodeId with = Circuit::input(0);
  NodeId without = Circuit::input(1);
  for (std::uint32_t feature = 0; feature < features; ++feature) {
    with = circuit.add_sum({{{with, Circuit::input(2 + 4 * feature)}}});
    without = circuit.add_sum({{{without, Circuit::input(4 + 4 * feature)}}});
  }
  circuit.outputs = {circuit.add_sum({{{with, one}, {without, one}}}), with};
  return circuit;
}

TEST(Evaluate, RowsThatUnderflowAreRightAmongRowsThatDoNot) {
  constexpr std::uint32_t features = 500;
  const Circuit circuit = naive_bayes(features);
  const std::vector<std::uint32_t> sizes(1 + 2 * features, 2);
  const auto chance = [](std::size_t row) { return row % 7 == 3 ? 1e-4 : 0.9; };
  std::vector<Row> rows(200, Row{0.25, 0.75});
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (std::uint32_t i = 0; i < 2 * features; ++i) rows[row].insert(rows[row].end(), {chance(row), 1 - chance(row)});
  for (const Instructions instructions : all_instructions) {
    const Results results = run(circuit, sizes, rows, instructions);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      ASSERT_NEAR(results.answers[row], 0.25, 1e-12);
      ASSERT_NEAR(results.evidence[row].log(), features * std::log(chance(row)), 1e-9);
      const Row& gradient = results.gradients[row];
      ASSERT_EQ(gradient.size(), circuit.input_count);
      ASSERT_NEAR(gradient[0] - gradient[1], 1, 1e-12);
      ASSERT_NEAR((gradient[2] - gradient[3]) * chance(row), 0.25 * 0.75, 1e-12);
    }
  }
}

TEST(Evaluate, LogarithmsReachBelowTheSmallestDouble) {
  constexpr std::uint32_t features = 400;
  Circuit circuit = naive_bayes(features);
  circuit.outputs[0] = one;
  std::vector<Row> rows(5, Row{0.5, 0.5});
  for (Row& row : rows)
    for (std::uint32_t i = 0; i < 2 * features; ++i) row.insert(row.end(), {0.01, 0.99});
  const Results results = run(circuit, std::vector<std::uint32_t>(1 + 2 * features, 2), rows, Instructions::best, true);
  EXPECT_NEAR(results.answers[4], std::log(0.5) + features * std::log(0.01), 1e-9);
  EXPECT_NEAR(results.gradients[4][2] - results.gradients[4][3], 100, 1e-9);
}

TEST(Evaluate, ExpectedCountsAreSumsOfPosteriors) {
  std::mt19937 random(5);
  const Automaton automaton(8, random);
  std::vector<Row> rows(3000);
  Row multiplicities;
  Expectation expected{.counts = Row(automaton.circuit.input_count)};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row] = automaton.random_row(random);
    multiplicities.push_back(static_cast<double>(1 + row % 3));
    const Scaled evidence = outputs(automaton.circuit, rows[row])[0];
    if (evidence.is_zero()) {
      expected.impossible_rows.push_back(row);
      continue;
    }
    expected.log_likelihood += multiplicities[row] * evidence.log();
    for (std::size_t input = 0; input < rows[row].size(); ++input)
      expected.counts[input] +=
          multiplicities[row] * rows[row][input] * (automaton.fixed(rows[row], input)[0] / evidence).value();
  }
  Budget budget;
  const Expectation found = expected_counts(automaton.circuit, automaton.sizes, multiplicities, loader(rows), budget);
  EXPECT_EQ(found.impossible_rows, expected.impossible_rows);
  EXPECT_NEAR(found.log_likelihood, expected.log_likelihood, 1e-8);
  for (std::size_t input = 0; input < found.counts.size(); ++input)
    EXPECT_NEAR(found.counts[input], expected.counts[input], 1e-8);
}

}  // namespace
}  // namespace propter::circuit
