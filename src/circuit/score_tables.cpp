#include "circuit/score_tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace propter::circuit {
namespace {

void sort_uniquely(std::vector<std::uint32_t>& decisions) {
  std::ranges::sort(decisions);
  decisions.erase(std::unique(decisions.begin(), decisions.end()), decisions.end());
}

}  // namespace

double DecisionSpace::rows(std::span<const std::uint32_t> scope) const {
  double product = 1;
  for (const std::uint32_t decision : scope) product *= values(decision);
  return product;
}

void DecisionSpace::decode(std::span<const std::uint32_t> scope, std::size_t row, Plan& plan) const {
  for (const std::uint32_t decision : scope) {
    plan[decision] = static_cast<std::uint32_t>(row % values(decision));
    row /= values(decision);
  }
}

double DecisionSpace::score(const ScoreTable& table, const Plan& plan) const {
  std::size_t row = 0;
  for (auto decision = table.scope.rbegin(); decision != table.scope.rend(); ++decision)
    row = row * values(*decision) + plan[*decision];
  return table.scores[row];
}

double DecisionSpace::choose(std::uint32_t decision, std::span<const ScoreTable> tables, Plan& plan) const {
  double best = -std::numeric_limits<double>::infinity();
  std::uint32_t best_value = 0;
  for (plan[decision] = 0; plan[decision] < values(decision); ++plan[decision]) {
    double sum = 0;
    for (const ScoreTable& table : tables) sum += score(table, plan);
    if (sum < best - 1e-14 * std::abs(best)) continue;
    best = std::max(best, sum);
    best_value = plan[decision];
  }
  plan[decision] = best_value;
  return best;
}

ScoreTable DecisionSpace::maximise_out(std::uint32_t decision, std::span<const ScoreTable> tables) {
  ScoreTable result;
  for (const ScoreTable& table : tables) result.scope.append_range(table.scope);
  sort_uniquely(result.scope);
  std::erase(result.scope, decision);
  result.scores.resize(static_cast<std::size_t>(rows(result.scope)));
  for (std::size_t row = 0; row < result.scores.size(); ++row) {
    decode(result.scope, row, scratch_);
    result.scores[row] = choose(decision, tables, scratch_);
  }
  return result;
}

Elimination::Elimination(DecisionSpace& space, std::vector<ScoreTable> tables, const std::vector<bool>& kept,
                         Budget& budget)
    : remaining_decisions(space.size()), space_(space) {
  std::iota(remaining_decisions.begin(), remaining_decisions.end(), 0);
  // A table that has gone into a bucket is left empty.
  std::vector<std::vector<std::size_t>> tables_of(space.size());
  const auto enter = [&](std::size_t table) {
    for (const std::uint32_t decision : tables[table].scope) tables_of[decision].push_back(table);
  };
  for (std::size_t table = 0; table < tables.size(); ++table) enter(table);

  const auto eliminate = [&](std::uint32_t decision, double most_rows) {
    budget.poll();
    std::vector<std::uint32_t> scope;
    for (const std::size_t table : tables_of[decision]) scope.append_range(tables[table].scope);
    sort_uniquely(scope);
    if (kept[decision] || space.rows(scope) > most_rows) return false;
    Bucket& bucket = buckets_.emplace_back(Bucket{decision});
    for (const std::size_t table : tables_of[decision])
      if (!tables[table].scores.empty()) bucket.tables.push_back(std::exchange(tables[table], {}));
    tables.push_back(space.maximise_out(decision, bucket.tables));
    enter(tables.size() - 1);
    return true;
  };
  for (std::size_t most_rows = 16; most_rows <= std::size_t{1} << 18U; most_rows *= 2)
    while (std::erase_if(remaining_decisions,
                         [&](std::uint32_t decision) { return eliminate(decision, static_cast<double>(most_rows)); })) {
    }
  std::erase_if(tables, [](const ScoreTable& table) { return table.scores.empty(); });
  remaining_tables = std::move(tables);
}

void Elimination::complete(Plan& plan) const {
  for (auto bucket = buckets_.rbegin(); bucket != buckets_.rend(); ++bucket)
    space_.choose(bucket->decision, bucket->tables, plan);
}

}  // namespace propter::circuit
