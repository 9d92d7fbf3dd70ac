// Problems with known answers that are large enough for restarts, forgetting, long backjumps and the handover.
#include <gtest/gtest.h>

#include <map>

#include "ground/random_program.hpp"
#include "propter/error.hpp"
#include "search/search.hpp"
#include "search/symmetry.hpp"

namespace propter::search {
namespace {

using namespace ground;

using Board = std::vector<std::vector<AtomId>>;

void require_one_of(Program& program, std::initializer_list<Literal> clause) {
  program.add_constraint({clause.begin(), clause.end()});
}

/// Each row picks one column.
Board add_board(Program& program, unsigned rows, unsigned columns) {
  Board board(rows);
  for (auto& row : board) {
    const ChoiceId choice = program.add_choice({.kind = ChoiceKind::free}, std::vector<double>(columns));
    for (unsigned column = 0; column < columns; ++column) row.push_back(program.outcome(choice, column));
  }
  return board;
}

template <class LineOf>
void limit_lines(Program& program, const Board& board, std::int64_t most, LineOf line_of) {
  std::map<std::size_t, std::vector<Addend>> lines;
  for (std::size_t row = 0; row < board.size(); ++row)
    for (std::size_t column = 0; column < board[row].size(); ++column)
      lines[line_of(row, column)].push_back({board[row][column]});
  for (const auto& line : lines) require_one_of(program, {~Literal(program.add_threshold(line.second, most + 1))});
}

std::size_t by_column(std::size_t /*row*/, std::size_t column) { return column; }

std::size_t count_models(const Program& program, std::span<const AtomId> shown, const Settings& settings = {}) {
  Budget budget;
  std::size_t count = 0;
  EXPECT_TRUE(enumerate(program, shown, [&](const Model&) { return ++count > 0; }, budget, settings));
  return count;
}

std::vector<AtomId> cells(const Board& board) {
  std::vector<AtomId> all;
  for (const auto& row : board) all.append_range(row);
  return all;
}

TEST(Search, CountsQueens) {
  Program program;
  const Board board = add_board(program, 10, 10);
  limit_lines(program, board, 1, by_column);
  limit_lines(program, board, 1, std::plus{});
  limit_lines(program, board, 1, std::minus{});
  EXPECT_EQ(count_models(program, cells(board)), 724U);
  EXPECT_EQ(count_models(program, board[0], {.handover_conflicts = 1}), 10U);
}

TEST(Search, RefutesPigeonsWithAndWithoutCadical) {
  for (const auto& [holes, per_hole] : {std::pair{7U, 1U}, {4U, 2U}, {3U, 3U}})
    for (const unsigned extra : {0U, 1U})
      for (const Settings settings : {Settings{}, Settings{.handover_conflicts = 0}}) {
        Program program;
        limit_lines(program, add_board(program, holes * per_hole + extra, holes), per_hole, by_column);
        Budget budget;
        EXPECT_EQ(find_model(program, budget, settings).has_value(), extra == 0);
      }
}

TEST(Search, TakesTheAnswerOfCadical) {
  Program program;
  limit_lines(program, add_board(program, 8, 7), 1, by_column);
  Statistics figures;
  Budget budget({.statistics = &figures});
  EXPECT_FALSE(find_model(program, budget, {.handover_conflicts = 10}));
  EXPECT_EQ(std::ranges::count(figures, Statistics::value_type{"answers by CaDiCaL", 1}), 1);
}

TEST(Search, BreaksTheSymmetryOfColoursOnlyWhereThereIsOne) {
  for (unsigned seed = 0; seed < ground::testing::seed_count(300); ++seed) {
    ground::testing::Dice dice(seed);
    const unsigned colours = 2 + dice.below(3), nodes = 12;
    Program program;
    const Board board = add_board(program, nodes, colours);
    for (unsigned edges = colours * colours * 2 + dice.below(8); edges > 0; --edges) {
      const unsigned from = dice.below(nodes), to = (from + 1 + dice.below(nodes - 1)) % nodes;
      for (unsigned colour = 0; colour < colours; ++colour)
        require_one_of(program, {~Literal(board[from][colour]), ~Literal(board[to][colour])});
    }
    const AtomId marked = board[dice.below(nodes)][dice.below(colours)];
    if (seed % 4 == 1) require_one_of(program, {marked});
    if (seed % 4 == 2) program.add_rule(program.add_atom(), {marked});
    if (seed % 4 == 3) program.add_threshold(std::vector<Addend>{{marked}}, 1);

    Budget budget;
    const std::vector<AtomId> needless = needless_outcomes(program, budget);
    ASSERT_EQ(needless.size(), seed % 4 == 0 ? colours * (colours - 1) / 2 : 0) << "seed " << seed;
    const bool colourable = count_models(program, {}) > 0;
    ASSERT_EQ(find_model(program, budget).has_value(), colourable) << "seed " << seed;
    for (const AtomId atom : needless) require_one_of(program, {~Literal(atom)});
    ASSERT_EQ(count_models(program, {}) > 0, colourable) << "seed " << seed;
  }
}

TEST(Search, CountsToursThroughALoopOfRules) {
  constexpr unsigned towns = 8;
  Program program;
  const Board next = add_board(program, towns, towns);
  std::vector<AtomId> reached(towns);
  for (AtomId& atom : reached) atom = program.add_atom();
  for (unsigned to = 0; to < towns; ++to) {
    program.add_rule(reached[to], {next[0][to]});
    for (unsigned from = 1; from < towns; ++from) program.add_rule(reached[to], {reached[from], next[from][to]});
    require_one_of(program, {reached[to]});
  }
  EXPECT_EQ(count_models(program, cells(next)), 5040U);
}

TEST(Search, RulesOutUndefinedWorldsByTheirCause) {
  // Any one switch closes a loop through negation, so one world in 2^200 is two-valued.
  Program program;
  const AtomId p = program.add_atom(), q = program.add_atom();
  program.add_rule(q, {~Literal(p)});
  std::vector<AtomId> switches(200);
  for (AtomId& atom : switches) {
    atom = program.add_atom(none<Label>, AtomKind::open);
    program.add_rule(p, {atom, ~Literal(q)});
  }
  EXPECT_EQ(count_models(program, switches), 1U);
}

TEST(Search, CoversManySeparateTriangles) {
  // Hopeless from above: every way of paying too little has to be refuted by itself.
  Program program;
  std::vector<Addend> objective;
  for (int triangle = 0; triangle < 300; ++triangle) {
    for (int corner = 0; corner < 3; ++corner) objective.push_back({program.add_atom(none<Label>, AtomKind::open)});
    const auto corners = std::span(objective).last(3);
    for (int side = 0; side < 3; ++side)
      require_one_of(program, {corners[side].literal, corners[(side + 1) % 3].literal});
  }
  Budget budget;
  EXPECT_EQ(minimise(program, objective, budget).value_or(Optimum{}).cost, 600);
}

TEST(Search, PacksAKnapsackAsDynamicProgrammingDoes) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    ground::testing::Dice dice(seed);
    constexpr std::int64_t capacity = 400;
    Program program;
    std::vector<Addend> load, loss;
    std::vector<std::int64_t> best(capacity + 1);
    for (int item = 0; item < 18; ++item) {
      const AtomId taken = program.add_atom(none<Label>, AtomKind::open);
      const std::int64_t size = 10 + dice.below(90), worth = 1 + dice.below(100'000);
      load.push_back({taken, size});
      loss.push_back({taken, -worth});
      for (std::int64_t room = capacity; room >= size; --room)
        best[room] = std::max(best[room], best[room - size] + worth);
    }
    require_one_of(program, {~Literal(program.add_threshold(load, capacity + 1))});
    Budget budget;
    EXPECT_EQ(minimise(program, loss, budget, {.first_turn_conflicts = 1 + seed}).value_or(Optimum{}).cost,
              -best.back());
  }
}

TEST(Search, StopsAtTheTimeLimitInsideCadical) {
  Program program;
  limit_lines(program, add_board(program, 31, 30), 1, by_column);
  Budget budget({.timeout_seconds = 0.1});
  EXPECT_THROW((void)find_model(program, budget, {.handover_conflicts = 1}), Error);
}

}  // namespace
}  // namespace propter::search
