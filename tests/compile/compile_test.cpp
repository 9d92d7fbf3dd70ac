#include "compile/compile.hpp"

#include <gtest/gtest.h>

#include "base/diagnostic.hpp"
#include "compile/enumeration.hpp"
#include "compile/random_ground.hpp"
#include "ground/random_program.hpp"

namespace propter::compile {
namespace {

using ground::testing::seed_count;

constexpr std::array methods{Method::automatic, Method::tree,      Method::forward,
                             Method::diagrams,  Method::branching, Method::direct};

template <class Add>
std::vector<double> evaluate(const circuit::Circuit& circuit, std::span<const double> inputs, Add add) {
  std::vector<double> values{0, 1};
  values.append_range(inputs);
  for (const circuit::SumId sum : circuit.sums.ids()) {
    double total = 0;
    for (const auto product : circuit.sums[sum])
      total = add(total, values[raw(product.left)] * values[raw(product.right)]);
    values.push_back(total);
  }
  std::vector<double> outputs;
  outputs.reserve(circuit.outputs.size());
  for (const circuit::NodeId output : circuit.outputs) outputs.push_back(values[raw(output)]);
  return outputs;
}

/// Right only if the products of each sum are disjoint and their factors share no choice.
double likeliest_world(const circuit::Circuit& circuit, const ground::Program& program) {
  std::vector<double> relative;
  double scale = 1;
  for (const ground::ChoiceId choice : program.choices.ids()) {
    const double largest = std::ranges::max(program.weights[choice]);
    scale *= largest;
    for (const double weight : program.weights[choice]) relative.push_back(weight / largest);
  }
  return scale * evaluate(circuit, relative, [](double a, double b) { return std::max(a, b); })[0];
}

void expect_answers(const Instance& instance, Method method, const std::vector<double>& expected, double likeliest) {
  Budget budget({.timeout_seconds = 60});
  const auto numbers = weigh(instance.program, instance.goal, budget, method);
  const auto circuit = build_circuit(instance.program, instance.goal, budget, method);
  const auto outputs = evaluate(circuit, instance.program.weights.items(), std::plus<>());
  ASSERT_EQ(numbers.size(), expected.size());
  for (std::size_t output = 0; output < expected.size(); ++output) {
    ASSERT_NEAR(numbers[output].value(), expected[output], 1e-11 * expected[output]) << "output " << output;
    ASSERT_NEAR(outputs[output], expected[output], 1e-11 * expected[output]) << "circuit output " << output;
  }
  ASSERT_NEAR(likeliest_world(circuit, instance.program), likeliest, 1e-11 * likeliest);
}

TEST(Compile, EveryMethodAgreesWithEnumeration) {
  std::uint32_t undefined = 0;
  const std::uint32_t seeds = seed_count(2000);
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    const Instance instance = random_instance(seed);
    const auto expected = enumerate_worlds(instance.program, instance.goal);
    undefined += expected ? 0 : 1;
    for (const Method method : methods) {
      Budget budget;
      if (expected) {
        try {
          expect_answers(instance, method, expected->sums, expected->likeliest);
        } catch (const Diagnostic&) {
          EXPECT_TRUE(expected->may_be_refused);
        }
      } else {
        EXPECT_THROW(static_cast<void>(weigh(instance.program, instance.goal, budget, method)), Diagnostic);
      }
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", method " << raw(method) << "\n" << instance.text();
    }
  }
  EXPECT_GT(undefined, 0U);
  EXPECT_LT(undefined, seeds / 4);
}

TEST(Compile, AConstraintThatAlwaysHoldsNeedsNoneOfItsAtoms) {
  Instance instance;
  ground::Program& program = instance.program;
  const ground::AtomId coin = program.outcome(program.add_choice({}, std::array{0.25, 0.75}), 0);
  const ground::AtomId liar = program.add_atom(), unfounded = program.add_atom();
  program.add_rule(liar, std::vector<ground::Literal>{{liar, false}, coin});
  program.add_rule(unfounded, std::vector<ground::Literal>{unfounded, coin});
  program.add_constraint(std::vector<ground::Literal>{{unfounded, false}, {liar, false}});
  instance.goal.queries = {coin};
  for (const Method method : methods) expect_answers(instance, method, {1, 0.25}, 0.75);
}

/// Few of the general programs suit the direct method. These do, apart from a flaw now and then that it has to notice.
TEST(Compile, GrammarsAgreeWithEnumeration) {
  const std::uint32_t seeds = seed_count(200);
  std::uint32_t direct = 0;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    const Instance instance = random_grammar(seed);
    const auto expected = enumerate_worlds(instance.program, instance.goal);
    ASSERT_TRUE(expected);
    expect_answers(instance, Method::direct, expected->sums, expected->likeliest);
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << instance.text();
    Statistics figures;
    {
      Budget budget({.statistics = &figures});
      static_cast<void>(weigh(instance.program, instance.goal, budget, Method::direct));
    }
    direct += std::ranges::count(figures, "solved by decision diagrams", &Statistics::value_type::first) == 0 ? 1 : 0;
  }
  EXPECT_GT(direct, seeds / 4);
  EXPECT_LT(direct, seeds);
}

TEST(Compile, MethodsAgreeOnProgramsTooLargeToEnumerate) {
  for (std::uint32_t seed = 0; seed < seed_count(2000) / 10; ++seed) {
    const Instance instance = random_instance(seed, 5);
    Budget budget;
    circuit::Circuit reference;
    try {
      reference = build_circuit(instance.program, instance.goal, budget, Method::diagrams);
    } catch (const Diagnostic&) {
      continue;
    }
    const auto expected = evaluate(reference, instance.program.weights.items(), std::plus<>());
    for (const Method method : methods) {
      EXPECT_NO_THROW(expect_answers(instance, method, expected, likeliest_world(reference, instance.program)));
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", method " << raw(method) << "\n" << instance.text();
    }
  }
}

}  // namespace
}  // namespace propter::compile
