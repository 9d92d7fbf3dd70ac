#include <gtest/gtest.h>

#include <random>

#include "base/format.hpp"
#include "problog/ask.hpp"
#include "problog/syntax/reader.hpp"
#include "term/writer.hpp"

namespace propter::problog::testing {
namespace {

Term read_term(Store& store, const std::string& text) {
  Sources sources;
  Budget budget;
  const Span span = sources.add("term", text);
  return Reader(store, Operators{}, sources, span, budget).only().term;
}

std::string repeated(std::string_view text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST(Syntax, TermsAreWrittenAsProbLogWritesThem) {
  for (const std::string text : {"f(a,b)",   "[a, b | c]", "(a, b)",  "f(a; b)", "1+2*3", "(1+2)*3",      "1-(2-3)",
                                 "a=b",      "a:b",        "a mod b", "\\+a",    "'abc'", "'A b'",        "\"str\"",
                                 "'it\\'s'", "'a\\nb'",    "-a",      "1--1",    "a< -1", "[+, -, *, /]", "détour"}) {
    Store store;
    EXPECT_EQ(to_text(store, {}, read_term(store, text)), text);
  }
}

TEST(Syntax, SpellingsOfOneTerm) {
  const std::pair<std::string, std::string> cases[] = {{"X=-1", "'='(X,-1)"},
                                                       {"a:-\\+b", "':-'(a,'\\+'(b))"},
                                                       {".(a,[])", "[a]"},
                                                       {"'it''s'", "'it\\'s'"},
                                                       {"\\+(a,b)", "\\+((a,b))"},
                                                       {"0.5::\\+a;b", "';'('::'(0.5,\\+a),b)"},
                                                       {"f(a,\u00A0/* c */ b) % d", "f(a,b)"}};
  for (const auto& [one, other] : cases) {
    Store store;
    EXPECT_EQ(read_term(store, one), read_term(store, other)) << one;
  }
}

TEST(Syntax, RandomTermsReadBack) {
  std::mt19937 random(1);
  Store store;
  const std::vector<Term> names{"-"_atom,   "+"_atom,        "\\+"_atom,       "not"_atom, ","_atom, ";"_atom,
                                "|"_atom,   ":-"_atom,       "<"_atom,         "="_atom,   ":"_atom, "**"_atom,
                                "mod"_atom, "."_atom,        "::"_atom,        "\\"_atom,  "*"_atom, "/"_atom,
                                nil,        store.atom("f"), store.atom("A b")};
  for (int round = 0; round < 20'000; ++round) {
    std::vector<Term> terms{small(-1), small(2), store.real(-0.5), store.string("s"), names[random() % names.size()]};
    for (int step = 0; step < 4; ++step) {
      std::vector<Term> arguments(1 + random() % 2);
      for (Term& argument : arguments) argument = terms[random() % terms.size()];
      terms.push_back(store.compound(names[random() % names.size()], arguments));
    }
    const std::string text = to_text(store, {}, terms.back());
    ASSERT_NO_THROW(ASSERT_EQ(read_term(store, text), terms.back()) << text) << text;
  }
}

TEST(Syntax, OperatorsOfTheProgram) {
  EXPECT_EQ(answers(":- op(700, xfx, ===>). :- op(200, fy, very). 0.5::a ===> very b.", "-q _===>_"),
            "a===>very b:0.5");
}

TEST(Syntax, NothingRecursesOnTheStack) {
  constexpr int deep = 100'000;
  const std::string nested = repeated("s(", deep) + "X" + repeated(")", deep);
  EXPECT_EQ(answers(formatted("p({0}). a :- p({0}), copy_term({0},C), C = {0}, C @>= {0}.", nested), "-q a"), "a:1");
  EXPECT_EQ(answers(formatted("a(X) :- X is {}1{}.", repeated("1+(", deep), repeated(")", deep)), "-q a(_)"),
            "a(100001):1");
  EXPECT_EQ(answers(formatted("a :- {}true{}.", repeated("(fail;", deep), repeated(",true)", deep)), "-q a"), "a:1");
  EXPECT_EQ(
      answers(formatted("a :- {}true{}, {}true.", repeated("call(", deep), repeated(")", deep), repeated("\\+ ", deep)),
              "-q a"),
      "a:1");
  EXPECT_EQ(answers("0.5::g(0). g(N) :- N > 0, M is N-1, g(M).", "-q g(100000)"), "g(100000):0.5");
}

}  // namespace
}  // namespace propter::problog::testing
