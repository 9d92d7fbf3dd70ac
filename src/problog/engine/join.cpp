// `p(B), Z is A+B` with Z and A bound: the equation says which answers of p can pass, so only those are tried.
// The equation is still run on them. Anything that could raise an error or involve a float takes the plain way.
#include <algorithm>

#include "problog/engine/engine.hpp"

namespace propter::problog {
namespace {

/// slope * unknown + offset
struct Line {
  std::int64_t slope = 0, offset = 0;
};

std::optional<Line> as_line(const Store& store, const Bindings& bindings, Term term, Term& unknown, int depth) {
  term = bindings.look(term);
  if (is_small(term)) return Line{0, small_value(term)};
  if (is_variable(term) && (unknown == none<Term> || unknown == term)) {
    unknown = term;
    return Line{1, 0};
  }
  if (depth == 0 || store.arity(term) != 2) return std::nullopt;
  const auto x = as_line(store, bindings, store.argument(term, 0), unknown, depth - 1);
  const auto y = x ? as_line(store, bindings, store.argument(term, 1), unknown, depth - 1) : std::nullopt;
  if (!x || !y) return std::nullopt;
  Line line;
  if (store.name(term) == "+"_atom)
    line = {x->slope + y->slope, x->offset + y->offset};
  else if (store.name(term) == "-"_atom)
    line = {x->slope - y->slope, x->offset - y->offset};
  else if (store.name(term) == "*"_atom && (x->slope == 0 || y->slope == 0))
    line = {x->slope * y->offset + y->slope * x->offset, x->offset * y->offset};
  else
    return std::nullopt;
  return fits_small(line.slope) && fits_small(line.offset) ? std::optional(line) : std::nullopt;
}

}  // namespace

bool Engine::equation_follows() const {
  const Goal& next = goal_at(step_ + 1);
  return next.step == Goal::Step::call && (store.is(next.term, "is"_atom, 2) || store.is(next.term, "=:="_atom, 2));
}

std::optional<std::span<const std::uint32_t>> Engine::join(TableId id) {
  constexpr std::size_t worth_sorting = 8;
  constexpr int deepest = 8;
  const auto& answers = table(id).answers;
  if (answers.size() <= worth_sorting) return std::nullopt;
  const Term equation = goal_at(step_ + 1).term;
  Term unknown = none<Term>;
  const int left_depth = store.name(equation) == "is"_atom ? 0 : deepest;
  const auto left = as_line(store, bindings, store.argument(equation, 0), unknown, left_depth);
  const auto right = as_line(store, bindings, store.argument(equation, 1), unknown, deepest);
  const auto place = static_cast<std::uint32_t>(std::ranges::find(variables_, unknown) - variables_.begin());
  if (!left || !right || left->slope == right->slope || place == variables_.size()) return std::nullopt;

  const auto [entry, is_new] = columns_.try_emplace(pair_key(raw(id), place));
  Column& column = entry->second;
  const auto value_of = [&](const Answer& answer) {
    return variables_.size() == 1 ? answer.values : store.argument(answer.values, place);
  };
  if (is_new && std::ranges::all_of(answers, is_small, value_of)) {
    std::vector<std::pair<std::int32_t, std::uint32_t>> sorted;
    sorted.reserve(answers.size());
    for (std::uint32_t i = 0; i < answers.size(); ++i) sorted.emplace_back(small_value(value_of(answers[i])), i);
    std::ranges::sort(sorted);
    for (const auto& [value, number] : sorted) {
      column.values.push_back(value);
      column.order.push_back(number);
    }
  }
  if (column.values.empty()) return std::nullopt;
  // If the quotient is not whole, the equation itself turns down the answers that this finds.
  const std::int64_t wanted = (right->offset - left->offset) / (left->slope - right->slope);
  const auto [first, last] = std::equal_range(column.values.begin(), column.values.end(), wanted);
  return std::span(column.order).subspan(first - column.values.begin(), last - first);
}

}  // namespace propter::problog
