// Counterfactuals whose answers were worked out elsewhere, and what is said when there is none.
#include "propter/prob.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "propter/explain.hpp"
#include "propter/lfi.hpp"
#include "propter/why.hpp"

namespace propter {
namespace {

constexpr const char* treatment_text = "0.5::t. 0.4::r. 0.2::h. ok :- t, r. ok :- h.";

template <class Ask>
Error error_from(Ask ask) {
  try {
    static_cast<void>(ask());
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("there was no error");
}

TEST(Prob, AnswersWhatIfWithBothConstructions) {
  const struct {
    const char* why;
    const char* program;
    Question question;
    double expected;
  } cases[] = {
      {"evidence is about the actual world", treatment_text, {{"ok"}, {"t", "ok"}, {"t=false"}}, 0.2 / 0.52},
      {"`after` is about the other", treatment_text, {{"h"}, {}, {"t=false"}, {"ok"}}, 1},
      {"intervention precedes folding", "a. b :- a.", {{"b"}, {}, {"a=false"}}, 0},
      {"a forced atom answers an open call", "p(1) :- fail. q :- p(_).", {{"q"}, {}, {"p(2)"}}, 1},
      {"nothing is renormalised", "0.3::c(r); 0.7::c(b).", {{"c(b)"}, {}, {"c(r)=false"}}, 0.7},
      {"a forced cycle stays open", "0.3::c. a :- c. a :- b. b :- a.", {{"a"}, {"b"}, {"c=false"}}, 0},
      {"a rule's choice is shared", "0.5::a. 0.5::b. 0.6::y :- (a ; b).", {{"y"}, {"y", "b"}, {"a=false"}}, 1},
  };
  for (auto [why, program, question, expected] : cases)
    for (const Construction construction : {Construction::single_world, Construction::twin}) {
      question.construction = construction;
      EXPECT_NEAR(prob(Program::parse(program), question).at(0).probabilities.at(0).second, expected, 1e-12) << why;
    }
}

TEST(Prob, GivesAnAnswerPerValue) {
  const Program program = Program::parse("0.3::c(r); 0.7::c(b). 0.5::y :- c(r). z :- c(b).");
  const std::vector<Answer> answers = prob(program, {{"y"}, {"y"}, {"c(_)=*"}, {"z=false"}});
  ASSERT_EQ(answers.size(), 2U);
  for (const Answer& answer : answers) {
    const bool red = answer.forced.at(0).second == "r";
    EXPECT_EQ(answer.impossible(), !red);
    EXPECT_EQ(answer.probabilities, red ? AtomValues({{"y", 1}}) : AtomValues());
  }
  EXPECT_EQ(error_from([&] { return mpe(program, {.interventions = {"c(_)=*"}}); }).failure, Failure::usage);
}

TEST(Prob, NamesOnlyTheEvidenceThatConflicts) {
  const Error error = error_from([] {
    return prob(Program::parse("0.5::n(_). 0.5::a. 0.5::b. c :- a, b.\nevidence(a).\n"
                               "evidence(n(I)) :- between(1, 3000, I).\nevidence(c, false)."),
                {.evidence = {"n(0)", "b", "n(1)"}});
  });
  const std::string message = error.what();
  EXPECT_EQ(error.kind, "InconsistentEvidenceError");
  for (const char* member : {" a", " \\+c", " b"}) EXPECT_NE(message.find(member), std::string::npos) << message;
  EXPECT_EQ(message.find("n("), std::string::npos) << message;
  EXPECT_EQ(error.notes.size(), 2U);
}

TEST(Why, KeepsTheNamedPredicates) {
  const Program program = Program::parse(treatment_text);
  const std::vector<Cause> causes = why(program, {{"ok"}}, {"t/0"}).causes;
  ASSERT_EQ(causes.size(), 1U);
  EXPECT_NEAR(causes[0].probability, 0.26 / 0.36, 1e-12);
  EXPECT_NEAR(causes[0].necessity, 0.16 / 0.36, 1e-12);
  EXPECT_NEAR(causes[0].sufficiency.value_or(0), 0.4, 1e-12);
  EXPECT_EQ(error_from([&] { return why(program, {{"ok"}}, {"tt"}); }).failure, Failure::usage);
  EXPECT_EQ(error_from([&] { return why(program, {{"ok", "t"}}); }).failure, Failure::usage);
  EXPECT_EQ(error_from([&] { return why(program, {{"ok"}, {"t=false", "h=false"}}); }).kind,
            "InconsistentEvidenceError");
}

TEST(Mpe, SurvivesUnderflow) {
  const Program program = Program::parse("0.6::c(_). query(c(I)) :- between(1, 2000, I).");
  for (const Likeliest& found : {mpe(program), map(program)}) {
    EXPECT_NEAR(found.log_probability, 2000 * std::log(0.6), 1e-8);
    for (const auto& [atom, holds] : found.assignment) EXPECT_TRUE(holds) << atom;
  }
}

TEST(Map, EliminatesALongChain) {
  // Each state has two causes, which are summed out: staying on has 0.75, and staying off 0.6.
  const Likeliest found =
      map(Program::parse("0.5::on(0). 0.5::on(T) :- between(1, 2, _), T > 0, S is T - 1, on(S). "
                         "0.4::on(T) :- T > 0, S is T - 1, \\+on(S). query(on(T)) :- between(0, 500, T)."));
  EXPECT_NEAR(found.log_probability, std::log(0.5) + 500 * std::log(0.75), 1e-8);
}

TEST(Mpe, CountsTheHeadsThatNothingReachesAsOne) {
  const Likeliest found = mpe(Program::parse("0.4::a; 0.3::b; 0.3::c. query(a)."));
  EXPECT_EQ(found.assignment, Assignment({{"a", false}}));
  EXPECT_NEAR(found.probability, 0.6, 1e-12);
}

TEST(Explain, SaysWhenProofsAreLeftOut) {
  const Explanation found = explain(Program::parse(treatment_text), {{"ok"}}, 1).queries.at(0);
  EXPECT_EQ(found.proofs.size(), 1U);
  EXPECT_FALSE(found.complete);
  EXPECT_NEAR(found.probability, 0.36, 1e-12);
}

TEST(Lfi, SkipsAnImpossibleExampleWhole) {
  const Program program = Program::parse("t(_)::a. b :- fail.");
  const Examples examples{.texts = {"evidence(a).\n---\nevidence(a, false).\n---\nevidence(a). evidence(b).\n"}};
  const Learnt learnt = lfi(program, examples);
  ASSERT_EQ(learnt.skipped.size(), 1U);
  EXPECT_EQ(learnt.skipped[0].line, 5U);
  EXPECT_NEAR(learnt.parameters.at(0).value, 0.5, 1e-9);

  const Learnt leaky = lfi(program, examples, {.leak = 0.1});
  EXPECT_TRUE(leaky.skipped.empty());
  EXPECT_NEAR(leaky.parameters.at(0).value, 1 - 1 / (3 * 0.9), 1e-5);
}

}  // namespace
}  // namespace propter
