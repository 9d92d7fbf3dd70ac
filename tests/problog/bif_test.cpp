#include <gtest/gtest.h>

#include "problog/ask.hpp"

namespace propter::problog::testing {
namespace {

std::string with_table(std::string_view rows) {
  return std::string(R"(network "two nodes" { property author someone; }
variable Rain { type discrete [ 2 ] { TRUE, FALSE }; }  // a comment
variable Grass { type discrete[2] { "very wet", <dry }; property position = (1, 2); }
probability ( Rain ) { table 0.2, 0.8; }
probability ( Grass | Rain ) { )")
      .append(rows)
      .append(" }\n");
}

TEST(Bif, EveryFormOfTableGivesOneNetwork) {
  for (const auto* rows :
       {"(TRUE) 0.9, 0.1; (FALSE) 0.3, 0.7;", "table 0.9 0.3 0.1 0.7;", "default 0.3, 0.7; (TRUE) 0.9, 0.1;"})
    EXPECT_EQ(answers(with_table(rows), "", "net.bif"),
              "grass('<dry'):0.58 grass('very wet'):0.42 rain(false):0.8 rain(true):0.2");
}

TEST(Bif, OptionsUseItsNames) {
  const std::string network = with_table("table 0.9 0.3 0.1 0.7;");
  EXPECT_EQ(answers(network, "-e Rain=FALSE -q Grass=<dry", "net.bif"), "grass('<dry'):0.7");
  EXPECT_EQ(answers(network, "-e rain(false) -e Grass=<dry -i rain(true) -q grass('<dry')", "net.bif"),
            "grass('<dry'):0.1");
  EXPECT_EQ(answers(network, "-i Grass=<dry -q Rain", "net.bif"), "rain(false):0.8 rain(true):0.2");
  EXPECT_PRED2(mentions, failure(network, "-q Rian", "net.bif"), "did you mean Rain?");
  EXPECT_PRED2(mentions, failure(network, "-e Rain=maybe", "net.bif"), "TRUE, FALSE");
}

TEST(Bif, FaultyTablesAreRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"(TRUE) 0.9, 0.1;", "lacks a row"},       {"default 0.9, 0.2;", "sums to 1.1"},
      {"(MAYBE) 0.9, 0.1;", "no value MAYBE"},   {"default 0,1 0,1;", "with a point"},
      {"default -0.1, 1.1;", "between 0 and 1"}, {"table 1 1 0 0; (TRUE) 1 0;", "row twice"}};
  for (const auto& [rows, words] : cases) EXPECT_PRED2(mentions, failure(with_table(rows), "", "net.bif"), words);
  EXPECT_PRED2(mentions, failure("variable a { type discrete [1] {x}; } probability (a | a) { (x) 1; }", "", "net.bif"),
               "cycle");
}

}  // namespace
}  // namespace propter::problog::testing
