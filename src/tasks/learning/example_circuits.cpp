#include "tasks/learning/example_circuits.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "causal/intervene.hpp"
#include "compile/compile.hpp"
#include "tasks/attempt.hpp"

namespace propter::tasks {

ExampleCircuits::ExampleCircuits(const problog::Examples& examples, Budget& budget)
    : grounding_(examples.grounding), budget_(budget), cones_(grounding_.program), skipped_(examples.spans.size()) {
  for (const Pieces& of_one_part : cut_into_pieces(examples)) cover(of_one_part);
  budget.count("distinct pieces of examples", static_cast<double>(pieces_.size()));
  budget.count("circuits", static_cast<double>(groups_.size()));
}

std::vector<ExampleCircuits::Pieces> ExampleCircuits::cut_into_pieces(const problog::Examples& examples) {
  const auto literals = grounding_.question.queries | std::views::transform(&ground::NamedLiteral::literal) |
                        std::ranges::to<std::vector>();
  const auto parts = ground::independent_parts(grounding_.program, literals);
  std::vector<std::uint32_t> part_of(literals.size());
  for (const ground::PartId part : parts.ids())
    for (const std::uint32_t query : parts[part]) part_of[query] = raw(part);
  const auto part_and_code = [&](Seen seen) { return std::pair(part_of[seen / 2], seen); };

  std::vector<Pieces> by_part(parts.size());
  std::map<std::vector<Seen>, Piece*> known;
  std::vector<Seen> all;
  for (std::uint32_t example = 0; example < examples.observations.size(); ++example) {
    budget_.poll();
    all.clear();
    for (const auto [query, value] : examples.observations[example]) all.push_back(2 * query + (value ? 0 : 1));
    std::ranges::sort(all, {}, part_and_code);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    skipped_[example] = std::ranges::adjacent_find(all, {}, [](Seen seen) { return seen / 2; }) != all.end();
    for (auto first = all.begin(); first != all.end() && !skipped_[example];) {
      const std::uint32_t part = part_of[*first / 2];
      const auto last = std::find_if(first, all.end(), [&](Seen seen) { return part_of[seen / 2] != part; });
      Piece*& piece = known[{first, last}];
      if (piece == nullptr) by_part[part].push_back(piece = &pieces_.emplace_back(Piece{{first, last}}));
      piece->examples.push_back(example);
      first = last;
    }
  }
  return by_part;
}

/// Tries one circuit for all the pieces, then one per pattern of observed atoms, and then one each.
void ExampleCircuits::cover(const Pieces& pieces) {
  constexpr std::size_t fewest_worth_sharing = 4;
  const auto apart = [&](const Pieces& some) {
    for (const Piece* piece : some) groups_.push_back(compile_group({piece}, budget_));
  };
  if (pieces.size() < fewest_worth_sharing) return apart(pieces);

  const Piece* largest = *std::ranges::max_element(pieces, {}, [](const Piece* piece) { return piece->seen.size(); });
  const auto size_of = [](const Group& group) { return group.circuit.sums.items().size() + group.circuit.input_count; };
  std::size_t size_alone = 0;
  const double seconds_alone = seconds_for([&] { size_alone = size_of(compile_group({largest}, budget_)); });
  const auto together = [&](const Pieces& some) {
    // Vector lanes make a row of a shared circuit that much cheaper.
    constexpr std::size_t tolerated_growth = 32;
    if (some.size() < fewest_worth_sharing) return false;
    Group shared;
    const double seconds = 0.02 + seconds_alone * static_cast<double>(some.size()) / 2;
    if (!finishes_within(seconds, budget_, [&](Budget& share) { shared = compile_group(some, share); }) ||
        size_of(shared) > tolerated_growth * (size_alone + 32))
      return false;
    groups_.push_back(std::move(shared));
    return true;
  };
  if (together(pieces)) return;

  std::map<std::vector<Seen>, Pieces> by_pattern;
  for (const Piece* piece : pieces) {
    std::vector<Seen> pattern = piece->seen;
    for (Seen& seen : pattern) seen /= 2;
    by_pattern[pattern].push_back(piece);
  }
  for (const auto& [pattern, alike] : by_pattern)
    if (by_pattern.size() == 1 || !together(alike)) apart(alike);
}

ExampleCircuits::Group ExampleCircuits::compile_group(const Pieces& pieces, Budget& budget) {
  std::map<Seen, std::size_t> mentions;
  for (const Piece* piece : pieces)
    for (const Seen seen : piece->seen) ++mentions[seen];
  // What all the pieces observe alike is a plain condition. The rest are the first roots, and become inputs.
  std::vector<std::uint32_t> varying;
  std::vector<ground::Literal> roots;
  std::vector<ground::Literal> common;
  for (const auto& [seen, count] : mentions) {
    const ground::Literal literal = grounding_.question.queries[seen / 2].literal;
    if (count == pieces.size()) {
      common.push_back(seen % 2 == 0 ? literal : ~literal);
    } else if (varying.empty() || varying.back() != seen / 2) {
      varying.push_back(seen / 2);
      roots.push_back(literal);
    }
  }
  roots.append_range(common);
  ground::Slice slice = cones_.slice(roots);
  const causal::Counterfactual observed =
      causal::make_observable(std::move(slice.program), std::span(slice.roots).first(varying.size()), budget);
  compile::Goal goal{{slice.roots.end() - static_cast<std::ptrdiff_t>(common.size()), slice.roots.end()}};
  for (const ground::NamedLiteral& agreement : observed.conditions) goal.conditions.push_back(agreement.literal);

  Group group{compile::build_circuit(observed.program, goal, budget), circuit::choice_sizes(observed.program.weights)};
  for (const ground::ChoiceId choice : slice.original_choices)
    for (std::uint32_t i = 0; i < grounding_.program.outcome_count(choice); ++i)
      group.sources.push_back(grounding_.program.weights.offset(choice) + i);
  group.pieces = pieces;
  for (const Piece* piece : pieces) {
    for (std::size_t i = 0; i < varying.size(); ++i) {
      const auto seen = std::ranges::lower_bound(piece->seen, 2 * varying[i]);
      const std::uint32_t outcome = seen != piece->seen.end() && *seen / 2 == varying[i] ? *seen % 2 : 2;
      group.settings.push(observed.program.weights.offset(observed.observable[i]) + outcome);
    }
    group.settings.close();
  }
  group.multiplicities.resize(pieces.size());
  return group;
}

circuit::Expectation ExampleCircuits::evaluate(const Group& group, std::span<const double> weights) const {
  const auto load = [&](std::size_t row, circuit::Strided<double> inputs) {
    for (std::size_t input = 0; input < group.circuit.input_count; ++input)
      inputs[input] = input < group.sources.size() ? weights[group.sources[input]] : 0;
    for (const std::uint32_t setting : group.settings[row]) inputs[setting] = 1;
  };
  return circuit::expected_counts(group.circuit, group.choice_sizes, group.multiplicities, load, budget_);
}

std::vector<std::size_t> ExampleCircuits::skip_impossible(std::span<const double> weights) {
  for (const Group& group : groups_)
    for (const std::size_t row : evaluate(group, weights).impossible_rows)
      for (const std::uint32_t example : group.pieces[row]->examples) skipped_[example] = true;
  for (Group& group : groups_)
    for (std::size_t row = 0; row < group.pieces.size(); ++row)
      group.multiplicities[row] = static_cast<double>(std::ranges::count_if(
          group.pieces[row]->examples, [&](std::uint32_t example) { return !skipped_[example]; }));
  std::vector<std::size_t> positions;
  for (std::size_t example = 0; example < skipped_.size(); ++example)
    if (skipped_[example]) positions.push_back(example);
  return positions;
}

ExampleCircuits::Expectation ExampleCircuits::expect(std::span<const double> weights) const {
  Expectation total{std::vector<double>(weights.size())};
  for (const Group& group : groups_) {
    const circuit::Expectation own = evaluate(group, weights);
    for (std::size_t input = 0; input < group.sources.size(); ++input)
      total.counts[group.sources[input]] += own.counts[input];
    total.log_likelihood += own.log_likelihood;
    for (const std::size_t row : own.impossible_rows)
      if (group.multiplicities[row] > 0) total.log_likelihood = -HUGE_VAL;
  }
  return total;
}

}  // namespace propter::tasks
