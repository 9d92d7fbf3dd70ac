// Colour refinement gives a fingerprint. Equal fingerprints are settled exactly, by a search for the renaming.
#include "foc/models/shapes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace propter::foc {
namespace {

using Shape = Shapes::Shape;
using Colours = std::vector<std::uint64_t>;

std::uint64_t mixed(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t product = (a * 0x9E3779B97F4A7C15 + b + 1) * 0xBF58476D1CE4E5B9;
  return product ^ (product >> 31U);
}

std::uint64_t colour_of(const std::vector<Value>& row, const Colours& colours) {
  std::uint64_t colour = 0;
  for (const Value value : row) colour = mixed(colour, value < 0 ? colours[-1 - value] : value);
  return colour;
}

Colours sorted(Colours colours) {
  std::ranges::sort(colours);
  return colours;
}

std::size_t count_classes(const Colours& colours) {
  Colours distinct = sorted(colours);
  return std::unique(distinct.begin(), distinct.end()) - distinct.begin();
}

Colours refined(const Shape& shape, Colours colours, Budget& budget) {
  for (std::size_t classes = 0; classes < count_classes(colours);) {
    budget.poll();
    classes = count_classes(colours);
    Colours next = colours;
    for (const std::vector<Value>& row : shape.rows) {
      const std::uint64_t colour = colour_of(row, colours);
      for (std::size_t i = 0; i < row.size(); ++i)
        if (row[i] < 0) next[-1 - row[i]] += mixed(colour, i);
    }
    colours = std::move(next);
  }
  return colours;
}

/// The rows, with the created elements numbered in the order of their colours.
std::vector<std::vector<Value>> ordered_rows(const Shape& shape, const Colours& colours) {
  std::vector<std::size_t> order(shape.created);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t element) { return colours[element]; });
  std::vector<Value> names(shape.created);
  for (std::size_t rank = 0; rank < order.size(); ++rank) names[order[rank]] = -1 - static_cast<Value>(rank);
  std::vector<std::vector<Value>> rows = shape.rows;
  for (std::vector<Value>& row : rows)
    for (Value& value : row) value = value < 0 ? names[-1 - value] : value;
  std::ranges::sort(rows);
  return rows;
}

bool are_isomorphic(const Shape& a, const Colours& start_a, const Shape& b, const Colours& start_b, Budget& budget) {
  std::vector<std::pair<Colours, Colours>> trials{{start_a, start_b}};
  while (!trials.empty()) {
    Colours of_a = refined(a, std::move(trials.back().first), budget);
    const Colours of_b = refined(b, std::move(trials.back().second), budget);
    trials.pop_back();
    const Colours order = sorted(of_a);
    if (order != sorted(of_b)) continue;
    if (ordered_rows(a, of_a) == ordered_rows(b, of_b)) return true;
    const auto tie = std::ranges::adjacent_find(order);
    if (tie == order.end()) continue;
    // One element of a class is set apart in a, and in turn each one that it could be in b.
    *std::ranges::find(of_a, *tie) = mixed(*tie, 0);
    for (std::size_t element = 0; element < of_b.size(); ++element)
      if (of_b[element] == *tie) trials.emplace_back(of_a, of_b).second[element] = mixed(*tie, 0);
  }
  return false;
}

}  // namespace

Shape Shapes::shape_of(const Assignment& assignment) const {
  const Expansion& expansion = *view_.expansion;
  const Theory& theory = expansion.universe.theory();
  Shape shape;
  std::map<std::pair<TypeId, Value>, Value> numbers;
  const auto number = [&](TypeId type, Value element) {
    return numbers.try_emplace({type, element}, -1 - static_cast<Value>(numbers.size())).first->second;
  };
  for (const TypeId type : view_.types)
    for (std::size_t i = 0; i < expansion.created[type].size(); ++i)
      if (holds(assignment, expansion.created[type][i]))
        shape.rows.push_back({static_cast<Value>(theory.symbols.size() + raw(type)),
                              number(type, static_cast<Value>(theory.types[type].domain.size() + i))});
  for (const View::Shown& shown : view_.symbols) {
    const Relation& relation = expansion.relation_of(shown.symbol);
    const std::vector<TypeId> types = row_types(theory.symbols[shown.symbol]);
    const auto is_fresh = [&](Row row, std::size_t i) {
      return expansion.universe.has_room(types[i]) && expansion.universe.is_fresh(types[i], relation.cells(row)[i]);
    };
    for (const Row row : shown.rows) {
      if (!holds(assignment, relation.literals[row])) continue;
      std::vector<Value> cells{raw(shown.symbol)};
      bool names_fresh = false;
      for (std::size_t i = 0; i < types.size(); ++i) {
        // Two halves keep every other value clear of the negative numbers.
        const auto bits = static_cast<std::uint64_t>(relation.cells(row)[i]);
        names_fresh |= is_fresh(row, i);
        if (is_fresh(row, i)) cells.insert(cells.end(), {number(types[i], relation.cells(row)[i]), 0});
        if (!is_fresh(row, i))
          cells.insert(cells.end(), {static_cast<Value>(bits >> 1U), static_cast<Value>(bits & 1U)});
      }
      if (names_fresh || relation.literals[row] != ground::always) shape.rows.push_back(std::move(cells));
    }
  }
  shape.created = numbers.size();
  return shape;
}

bool Shapes::is_new(const Assignment& assignment) {
  Shape shape = shape_of(assignment);
  const Colours plain(shape.created, 0);
  const Colours colours = refined(shape, plain, budget_);
  std::uint64_t fingerprint = 0;
  for (const std::vector<Value>& row : shape.rows) fingerprint += colour_of(row, colours);
  for (auto [earlier, end] = seen_.equal_range(fingerprint); earlier != end; ++earlier)
    if (earlier->second.created == shape.created && are_isomorphic(shape, plain, earlier->second, plain, budget_))
      return false;
  seen_.emplace(fingerprint, std::move(shape));
  return true;
}

}  // namespace propter::foc
