// The part of `Evaluator` that grounds aggregates and linear comparisons, as thresholds.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/diagnostic.hpp"
#include "foc/instantiate/evaluator.hpp"

namespace propter::foc {

using ground::Addend;

std::vector<Addend> Evaluator::items(const Collection& collection) {
  // While a recursion grows, what it has derived so far says nothing certain about an aggregate.
  const bool growing = gates_.dry() && knowledge_.is_recursive(collection.query);
  std::vector<Addend> found;
  for_each_solution(collection.query, [&](std::span<const Literal> body) {
    if (const auto weight = arithmetic_.value(collection.weight))
      found.push_back({growing ? maybe : body.size() == 1 ? body[0] : gates_.all_of(body), *weight});
    return true;
  });
  return found;
}

/// A maximum is its least possible value, plus the step up to each greater value if some item reaches that.
std::vector<Addend> Evaluator::ladder(std::vector<Addend> items, const Collection& collection) {
  const bool real = collection.weight.real;
  const Op better = collection.op == Op::maximum ? Op::greater : Op::less;
  std::ranges::sort(
      items, [&](const Addend& a, const Addend& b) { return arithmetic_.compare(better, real, a.weight, b.weight); });
  std::vector<Addend> steps;
  std::vector<Literal> reaching;
  for (std::size_t i = 0; i < items.size(); ++i) {
    reaching.push_back(items[i].literal);
    if (i + 1 < items.size() && items[i + 1].weight == items[i].weight) continue;
    const Literal reached = i + 1 == items.size() ? always : gates_.rung(reaching);
    if (reached == always) {
      steps.push_back({always, items[i].weight});
      break;
    }
    gates_.negate(reached);  // rung by rung, so that no later negation recurses down the whole ladder
    const Value next = real ? expansion_.universe.reals.negate(items[i + 1].weight) : -items[i + 1].weight;
    steps.push_back(
        {reached, arithmetic_.apply(Op::add, real, items[i].weight, next, collection.weight.span).value_or(0)});
    reaching = {reached};
  }
  std::ranges::reverse(steps);
  return steps;
}

/// Addends whose sum is the collection's value. The certain ones are merged.
std::vector<Addend> Evaluator::contributions(const Collection& collection) {
  std::vector<Addend> found = items(collection);
  if (collection.op != Op::sum) return ladder(std::move(found), collection);
  Value constant = 0;
  std::erase_if(found, [&](const Addend& item) {
    if (item.literal == always)
      constant =
          arithmetic_.apply(Op::add, collection.weight.real, constant, item.weight, collection.weight.span).value_or(0);
    return item.literal == always;
  });
  found.push_back({always, constant});
  return found;
}

Evaluator::Sum Evaluator::whole(std::vector<Addend> addends, bool real, Span span) {
  Sum result{std::move(addends)};
  if (real) {
    std::vector<Value> weights(result.addends.size());
    std::ranges::transform(result.addends, weights.begin(), &Addend::weight);
    const auto scale = expansion_.universe.reals.scale_to_integers(weights);
    if (!scale) overflow(span);
    result.scale = *scale;
    for (std::size_t i = 0; i < weights.size(); ++i) result.addends[i].weight = weights[i];
  }
  double magnitude = 0;
  for (const Addend& addend : result.addends) magnitude += std::abs(static_cast<double>(addend.weight));
  if (magnitude > 0x1p60) overflow(span);
  return result;
}

std::optional<Evaluator::Sum> Evaluator::sum(NodeId linear) {
  const Node& node = logic_.nodes[linear];
  const bool real = node.terms[0].real;
  const std::optional<Value> constant = arithmetic_.value(node.terms[0]);
  if (!constant) return std::nullopt;
  std::vector<Addend> addends{{always, *constant}};
  std::vector<Addend> unbounded;
  for (const Collection& collection : node.collections) {
    const std::optional<Value> factor = arithmetic_.value(collection.factor);
    if (!factor) return std::nullopt;
    if (collection.op != Op::sum && *factor != 0 && knowledge_.is_recursive(collection.query)) {
      std::vector<Literal> members;
      for (const Addend& item : items(collection)) members.push_back(item.literal);
      const bool rises = arithmetic_.compare(Op::greater, real, *factor, 0) == (collection.op == Op::minimum);
      unbounded.push_back({gates_.negate(gates_.any_of(members)), rises ? 1 : -1});
    }
    const auto add = [&](const std::vector<Addend>& parts) {
      for (const auto [holds, weight] : parts)
        addends.push_back({holds, *factor == 1
                                      ? weight
                                      : arithmetic_.apply(Op::multiply, real, weight, *factor, node.span).value_or(0)});
    };
    if (logic_.nodes[collection.query].free.size() == node.free.size()) {
      add(contributions(collection));
      continue;
    }
    const auto [row, added] = recall(collection.query);
    std::vector<std::vector<Addend>>& known = prepared_[collection.query].memo->lists;
    if (added) known.push_back(contributions(collection));
    add(known[row]);
  }
  Sum result = whole(std::move(addends), real, node.span);
  result.is_ladder = node.collections.size() == 1 && node.collections[0].op != Op::sum;
  result.unbounded = std::move(unbounded);
  return result;
}

/// Whether `sign` times the sum reaches the bound.
Literal Evaluator::at_least(const Sum& sum, Value bound, Value sign) {
  Literal result = reaches(sum, bound, sign);
  for (const auto [is_empty, direction] : sum.unbounded)
    if (direction == sign) result = gates_.any_of({result, is_empty});
  return result;
}

Literal Evaluator::reaches(const Sum& sum, Value bound, Value sign) {
  if (!sum.is_ladder) {
    if (sign == 1) return gates_.at_least(sum.addends, bound);
    std::vector<Addend> negated = sum.addends;
    for (Addend& addend : negated) addend.weight = -addend.weight;
    return gates_.at_least(negated, bound);
  }
  Value total = 0;
  for (const auto [holds, weight] : sum.addends) total += holds == always ? sign * weight : 0;
  const bool from_the_start = total >= bound;
  for (const auto [holds, weight] : sum.addends) {
    total += holds == always ? 0 : sign * weight;
    if ((total >= bound) != from_the_start) return from_the_start ? gates_.negate(holds) : holds;
  }
  return from_the_start ? always : never;
}

Literal Evaluator::compare(const Sum& sum, Op op, Value bound) {
  switch (op) {
    case Op::greater_equal:
      return at_least(sum, bound);
    case Op::greater:
      return at_least(sum, bound + 1);
    case Op::less_equal:
      return at_least(sum, -bound, -1);
    case Op::less:
      return at_least(sum, 1 - bound, -1);
    case Op::equal:
      return gates_.all_of({compare(sum, Op::greater_equal, bound), compare(sum, Op::less_equal, bound)});
    default:
      return gates_.any_of({compare(sum, Op::greater, bound), compare(sum, Op::less, bound)});
  }
}

/// Inside a recursion a sum is read by its bounds, so every whole number between them is possible.
std::vector<Value> Evaluator::possible_totals(const Sum& sum, bool recursive, Span span) {
  constexpr std::size_t most_totals = 1'000'000;
  std::vector<Value> totals{0};
  Value low = 0;
  Value high = 0;
  for (const auto [holds, weight] : sum.addends) {
    low += holds == always || weight < 0 ? weight : 0;
    high += holds == always || weight > 0 ? weight : 0;
  }
  const bool counts = std::ranges::all_of(
      sum.addends, [](const Addend& addend) { return addend.literal == always || std::abs(addend.weight) <= 1; });
  if ((recursive || counts) && static_cast<std::size_t>(high - low) < most_totals) {
    totals.clear();
    for (Value total = low; total <= high; ++total) totals.push_back(total);
    return totals;
  }
  for (const auto [holds, weight] : sum.addends) {
    budget_.poll();
    std::vector<Value> shifted = totals;
    for (Value& total : shifted) total += weight;
    std::vector<Value> merged;
    if (holds != always) std::ranges::set_union(totals, shifted, std::back_inserter(merged));
    totals = std::move(holds == always ? shifted : merged);
    if (totals.size() > most_totals)
      throw Diagnostic("InputTooLarge", "this sum can take over a million values", span,
                       "compare it directly, in place of using it inside another term");
  }
  return totals;
}

/// Each value of a `value` node, with the literal that says when it has it.
std::vector<Addend> Evaluator::possible_values(NodeId id) {
  const Node& node = logic_.nodes[id];
  const bool recursive = knowledge_.is_recursive(id);
  const bool stable = !recursive || !gates_.dry();
  const auto [row, added] = stable ? recall(id, node.slots[0]) : std::pair(no_row, true);
  if (!added) return prepared_[id].memo->lists[row];

  std::vector<Addend> offers;
  const Collection& first = node.collections[0];
  const bool real = first.weight.real;
  if (first.op == Op::sum) {
    const Sum sum = whole(contributions(first), real, node.span);
    Reals& reals = expansion_.universe.reals;
    for (const Value total : possible_totals(sum, recursive, node.span)) {
      budget_.poll();
      offers.push_back(
          {compare(sum, Op::equal, total),
           real ? reals.divide(reals.from_integer(total), reals.from_integer(sum.scale)).value_or(0) : total});
    }
  } else {
    std::vector<Addend> found;
    for (const Collection& collection : node.collections)
      std::ranges::copy(items(collection), std::back_inserter(found));
    const Op better = first.op == Op::maximum ? Op::greater : Op::less;
    std::ranges::sort(
        found, [&](const Addend& a, const Addend& b) { return arithmetic_.compare(better, real, a.weight, b.weight); });
    Literal beaten = never;
    std::vector<Literal> ways;
    for (std::size_t i = 0; i < found.size() && beaten != always; ++i) {
      ways.push_back(found[i].literal);
      if (i + 1 < found.size() && found[i + 1].weight == found[i].weight) continue;
      const Literal present = gates_.any_of(std::exchange(ways, {}));
      offers.push_back({gates_.all_of({present, gates_.negate(beaten)}), found[i].weight});
      if (first.op != Op::conditional) beaten = gates_.any_of({beaten, present});
    }
  }
  if (!stable)
    for (Addend& offer : offers) offer.literal = maybe;
  if (stable) prepared_[id].memo->lists.push_back(offers);
  return offers;
}

}  // namespace propter::foc
