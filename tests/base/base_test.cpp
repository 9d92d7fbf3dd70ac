#include <gtest/gtest.h>

#include <atomic>
#include <cmath>

#include "base/budget.hpp"
#include "base/components.hpp"
#include "base/diagnostic.hpp"
#include "base/parallel.hpp"
#include "base/scaled.hpp"

namespace propter {
namespace {

TEST(Diagnostic, ShowsTheLineWithACaretUnderTheRightCharacters) {
  Sources sources;
  sources.add("other.pl", "a.");
  const Span file = sources.add("caf.pl", "\xEF\xBB\xBFok.\r\né :- bad.\r\n");
  const Diagnostic diagnostic("UnknownClause", "no such thing", {file.begin + 11, file.begin + 14}, "define it");
  EXPECT_EQ(diagnostic.locate(sources).render(),
            "caf.pl:2:6: error: no such thing\n  2 | é :- bad.\n    |      ^~~\nhelp: define it\n");
}

TEST(Sources, RefuseOtherEncodings) {
  Sources sources;
  EXPECT_THROW(sources.add("latin1.pl", "caf\xE9."), Error);
  EXPECT_THROW(sources.add("utf16.pl", std::string("a\0.\0", 4)), Error);
}

TEST(Scaled, KeepsRatiosWhereDoublesUnderflow) {
  Scaled tiny(1);
  for (int i = 0; i < 1000; ++i) tiny *= Scaled(0.01);
  EXPECT_NEAR(tiny.log(), 1000 * std::log(0.01), 1e-9);
  EXPECT_DOUBLE_EQ((tiny / (tiny + tiny * Scaled(3))).value(), 0.25);
  EXPECT_DOUBLE_EQ((tiny + Scaled(0.5)).value(), 0.5);
  EXPECT_TRUE(Scaled() < tiny && tiny < Scaled(1e-300));
}

TEST(Components, AreNumberedBottomUp) {
  FlatLists<std::uint32_t, std::uint32_t> edges;
  for (const auto& targets : std::vector<std::vector<std::uint32_t>>{{1}, {2, 3}, {1}, {}}) edges.add(targets);
  const auto components = find_components(edges);
  EXPECT_EQ(components.of[1], components.of[2]);
  EXPECT_LT(components.of[3], components.of[1]);
  EXPECT_LT(components.of[1], components.of[0]);
}

TEST(Budget, StopsEveryThreadAtTheTimeLimit) {
  Budget budget({.timeout_seconds = 0.02, .threads = 2});
  const auto spin = [&](std::size_t, unsigned) {
    for (;;) budget.poll();
  };
  EXPECT_THROW(parallel_for(2, budget, spin), Error);
}

TEST(Budget, RefusesABlockThatWouldNotFit) {
  Budget budget({.max_memory_bytes = std::size_t{1} << 32U});
  EXPECT_NO_THROW(budget.reserve(std::size_t{1} << 24U));
  EXPECT_THROW(budget.reserve(std::size_t{1} << 33U), Error);
}

}  // namespace
}  // namespace propter
