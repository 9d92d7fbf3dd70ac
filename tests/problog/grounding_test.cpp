#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "base/format.hpp"
#include "ground/choice_names.hpp"
#include "problog/ask.hpp"
#include "problog/listing.hpp"
#include "problog/sampler.hpp"

namespace propter::problog::testing {
namespace {

using Strings = std::vector<std::string>;

TEST(Grounding, HasOneAtomPerAtomAndOneRulePerInstance) {
  const auto grounding =
      Loaded("n(1). n(2). 0.5::e(1). 0.5::e(2). a :- e(X), n(_), n(X). b :- e(1). unused :- e(2).").ground("-q a -q b");
  EXPECT_EQ(grounding.program.atoms.size(), 1 + 4 + 2 * 2);
  EXPECT_EQ(grounding.program.rules.size(), 5);
}

TEST(Grounding, HeadsThatSumToOneLeaveNoRest) {
  const auto grounding =
      Loaded("0.34::a; 0.56::b; 0.1::c. 0.1::d; 0.7::e; 0.2::f. 0.5000001::g; 0.5::h.").ground("-q a -q d -q g");
  for (const ground::ChoiceId id : grounding.program.choices.ids()) EXPECT_EQ(grounding.program.weights[id].back(), 0);
  EXPECT_DOUBLE_EQ(grounding.program.weights[ground::ChoiceId{2}][1], 0.5 / 1.0000001);
}

TEST(Grounding, ChoicesOfOneHeadAreToldApart) {
  const auto grounding = Loaded("f(ann,bob). 0.1::s(ann).\n0.2::s(X) :- f(X,Y).").ground("-q s(ann)");
  EXPECT_EQ(ground::choice_names(grounding.program), (Strings{"s(ann)@1", "", "s(ann)@2[Y=bob]", ""}));
}

TEST(Grounding, ASweepHasEveryValue) {
  const auto grounding = Loaded("nn(net,[X],Y,[a,b,c]) :: p(X,Y). q :- p(i,a).").ground("-q q -i p(i,_)=*");
  const ground::Variable& variable = grounding.question.interventions.at(0);
  EXPECT_EQ(variable.name, "p(i,_)");
  ASSERT_EQ(variable.values.size(), 3);
  EXPECT_EQ(variable.values[1].name, "b");
  EXPECT_EQ(variable.values[1].literals.size(), 3);
  EXPECT_EQ(grounding.neural_calls.at(0).inputs, Strings{"i"});
}

TEST(Grounding, ParametersAreSharedUnlessTheyNameAVariable) {
  const auto learnt = Loaded("t(_)::a(_). t(0.2,X)::b(X) :- a(X). t(_)::c; 0.4::d.")
                          .ground("-q b(1) -q b(2)", {.learning = true})
                          .learnt;
  ASSERT_EQ(learnt.size(), 4);
  EXPECT_EQ(learnt[0].choices.size(), 2);
  EXPECT_EQ(learnt[2].heads[0].atom + " :- " + learnt[2].body, "b(2) :- a(2)");
  EXPECT_DOUBLE_EQ(learnt[3].heads[0].start, 0.6);
}

// `\+fail` in a body changes nothing but keeps the clause from being taken for a closure.
TEST(Grounding, AClosureAgreesWithTabling) {
  const char* shapes[] = {"r(X,Z) :- r(X,Y), e(Y,Z).",
                          "r(X,Z) :- e(X,Y), r(Y,Z).",
                          "r(X,Z) :- r(X,Y), r(Y,Z).",
                          "r(X,Z) :- r(X,Y), e(Z,Y).",
                          "r(X,Y) :- e(Y,X). r(X,Z) :- e(Y,Z), r(X,Y).",
                          "r(X,Y) :- e(Y,X). r(X,Z) :- r(X,Y), e(Y,Z). r(X,Z) :- r(X,Y), e(Z,Y)."};
  std::mt19937 random(1);
  for (int round = 0; round < 24; ++round) {
    std::string program = shapes[round % std::size(shapes)];
    for (int edge = 0; edge < 30; ++edge) program += formatted(" e({},{}).", random() % 25, random() % 25);
    program +=
        " n(X) :- between(0,25,X). q(1,X,Y) :- n(X), r(X,Y). q(2,X,Y) :- n(Y), r(X,Y). q(3,X,Y) :- n(X), n(Y), r(X,Y)."
        " q(4,X,Y) :- n(X), r(X,Y), e(Y,X). q(5,X,Y) :- n(Y), r(X,Y), e(Y,X). q(6,X,X) :- r(X,X). query(q(_,_,_)).";
    for (const char* options : {"", "-i e(1,2) -i r(3,4)"})
      EXPECT_EQ(answers(program + " r(X,Y) :- e(X,Y).", options),
                answers(program + " r(X,Y) :- e(X,Y), \\+fail.", options))
          << program;
  }
}

TEST(Grounding, AClosureTakesFewSteps) {
  std::string program = "r(X,Y) :- e(X,Y). r(X,Z) :- r(X,Y), e(Y,Z). loop :- e(X,_), r(X,Y), e(Y,X).";
  for (int node = 0; node < 2000; ++node) program += formatted(" e({},{}).", node, node + 1);
  EXPECT_EQ(answers(program, "--max-steps 20000 -q loop"), "loop:0");
}

TEST(Grounding, ThreadsShareAProgram) {
  const Loaded loaded("e(1,2). e(2,3). e(3,4). e(4,5). e(5,6). 0.5::p(X) :- e(X,_), e(_,X). query(p(_)).");
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([&] {
      Budget budget;
      EXPECT_EQ(ground(loaded.program, loaded.sources, {}, {}, {}, budget).question.queries.size(), 4);
    });
}

TEST(Loading, ModulesAndTables) {
  const auto folder = std::filesystem::path(::testing::TempDir()) / formatted("propter-modules-{}", getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "coins.pl")
      << ":- module(coins, [heads/0, tails/0]). :- consult(coins).\n0.3::side. heads :- side. tails :- \\+ call(side).";
  std::ofstream(folder / "prices.csv") << "\xEF\xBB\xBFitem;price\r\nÄpfel;1,5\r\n\r\npear;2\r\n";
  const std::string main = (folder / "main.pl").string();
  EXPECT_EQ(answers(":- use_module(coins). 0.9::side.", "-q heads -q tails -q side", main),
            "heads:0.3 side:0.9 tails:0.7");
  EXPECT_EQ(answers(":- use_module(coins, [heads/0 as up]). :- unknown(fail).", "-q up -q tails", main),
            "tails:0 up:0.3");
  EXPECT_EQ(answers(":- use_module(coins).", "-i heads -q heads -q tails", main), "heads:1 tails:0.7");
  EXPECT_EQ(answers(":- use_module(library(db)). :- csv_load('prices.csv', price).", "-q price(_,_)", main),
            "price('Äpfel',1.5):1 price(pear,2.0):1");
  std::filesystem::remove_all(folder);
}

TEST(Listing, MaterializeFillsInOutputs) {
  Loaded loaded("nn(n,[X],Y,[a,b]) :: p(X,Y) :- ok(X), \\+no(X). nn(m,[X]) :: q(X). ok(_).");
  const NetworkOutput outputs[] = {{"n", {"i"}, {0.25, 0.75}}, {"m", {"f(1)"}, {0.5}}};
  EXPECT_EQ(materialize(*loaded.program, loaded.sources, outputs, loaded.budget),
            "0.25::p(i,a); 0.75::p(i,b) :- ok(i), \\+no(i).\n0.5::q(f(1)).\nok(_).\n");
}

/// The mean of the first query's value, or of its truth if it has none.
double sampled_mean(std::string_view text, std::string_view options) {
  Loaded loaded(text);
  const ground::Request request = loaded.request(options);
  Sampler sampler(loaded.program, loaded.sources, request, {}, loaded.environment, loaded.budget, 1);
  double sum = 0;
  double count = 0;
  while (count < 10'000)
    if (const SampledWorld world = sampler.draw(); world.accepted) {
      sum += world.queries[0].value.empty() ? static_cast<double>(world.queries[0].holds)
                                            : std::stod(world.queries[0].value);
      ++count;
    }
  return sum / count;
}

TEST(Sampler, DrawsWhatEachWorldNeeds) {
  const std::tuple<std::string_view, std::string_view, double> cases[] = {
      {"0.5::h(_). run(N,N) :- h(N). run(N,M) :- \\+h(N), K is N+1, run(K,M). odd :- run(1,M), M mod 2 =:= 1.",
       "-q odd", 2.0 / 3},
      {"0.5::t. 0.4::r. 0.2::h. ok :- t, r. ok :- h.", "-e t -e ok -i t=false -q ok", 0.2 / 0.52},
      {"0.4::c. a :- \\+b, c. b :- \\+a, \\+c.", "-q a", 0.4},
      {"normal(1,0.2)::x. fixed(Y)::y :- value(x,X), Y is 2*X.", "-q y", 2},
      {"beta(1,3)::x.", "-q x", 0.25},
      {"gamma(2,0.25)::x.", "-q x", 0.5},
      {"exponential(4)::x.", "-q x", 0.25},
      {"weibull(0.5,1)::x.", "-q x", 0.5},
      {"triangular(0,1,1)::x.", "-q x", 2.0 / 3},
      {"vonmises(3,9)::x.", "-q x", 3},
      {"in_range(1,2)::x.", "-q x", 1.5},
      {"poisson(0.3)::x.", "-q x", 0.3},
      {"flips :- \\+previous(flips,false).", "-q flips", 0.5},
  };
  for (const auto& [program, options, mean] : cases) EXPECT_NEAR(sampled_mean(program, options), mean, 0.02) << program;
}

}  // namespace
}  // namespace propter::problog::testing
