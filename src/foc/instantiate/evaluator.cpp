#include "foc/instantiate/evaluator.hpp"

#include <algorithm>
#include <limits>

#include "base/diagnostic.hpp"

namespace propter::foc {

Evaluator::Evaluator(Expansion& expansion, Gates& gates, const Knowledge& knowledge, Creation& creation, Budget& budget)
    : expansion_(expansion),
      logic_(expansion.book.logic),
      gates_(gates),
      knowledge_(knowledge),
      creation_(creation),
      budget_(budget),
      arithmetic_(values, expansion.universe.reals),
      prepared_(logic_.nodes.size()) {
  for (const SlotInfo& slot : logic_.slots) values.add(slot.value);
}

bool Evaluator::run(const Plan& plan, Visitor visit, std::pair<Row, Row> delta) {
  return join(plan.data(), {plan.data() + plan.size(), visit, body_.size(), delta});
}

bool Evaluator::join(const Step* step, const Run& run) {
  const std::size_t mark = body_.size();
  const bool go_on = join_from(step, run);
  body_.resize(mark);
  return go_on;
}

inline Literal Evaluator::lookup(Relation& relation, std::span<const Slot> key, bool positive, bool recursive) {
  const Row row = relation.find_by([&](std::size_t i) { return values[key[i]]; });
  const Literal found = row == no_row ? never : relation.literals[row];
  if (positive) return found;
  // A row that is missing while the recursion is still growing may yet come.
  return recursive && gates_.dry() && found != always ? maybe : gates_.negate(found);
}

inline bool Evaluator::join_from(const Step* step, const Run& run) {
  for (; step != run.end; ++step) {
    Literal result = always;
    switch (step->kind) {
      case StepKind::lookup:
        result = lookup(*step->relation, step->key, step->part.positive, step->recursive);
        break;
      case StepKind::test:
        result = literal(step->part, step->cached);
        break;
      case StepKind::assign: {
        const std::optional<Value> value = arithmetic_.value(step->term);
        if (!value || (step->domain != nullptr && !step->domain->contains(*value))) return true;
        values[step->slot] = *value;
        break;
      }
      case StepKind::scan:
        return scan(*step, run);
      case StepKind::range:
        return range(*step, run);
      case StepKind::generate:
        return generate(*step, run);
    }
    if (result == never) return true;
    if (result != always) body_.push_back(result);
  }
  return run.visit(std::span(body_).subspan(run.base));
}

inline bool Evaluator::descend(const Step& step, Literal literal, const Run& run) {
  budget_.poll();
  if (literal == never) return true;
  if (literal != always) body_.push_back(literal);
  const bool go_on = &step + 1 == run.end ? run.visit(std::span(body_).subspan(run.base)) : join(&step + 1, run);
  if (literal != always) body_.pop_back();
  return go_on;
}

bool Evaluator::scan(const Step& step, const Run& run) {
  Relation& relation = *step.relation;
  const auto visit = [&](Row row) {
    const Value* cells = relation.cells(row);
    for (const Step::Column& column : step.columns) {
      const Value value = cells[column.index];
      if (column.repeats ? values[column.slot] != value : column.within != nullptr && !column.within->contains(value))
        return true;
      values[column.slot] = value;
    }
    return descend(step, relation.literals[row], run);
  };
  if (step.index != nullptr) {
    for (Row row = step.index->first(relation, [&](std::size_t i) { return values[step.key[i]]; }); row != no_row;
         row = step.index->next(row))
      if (!visit(row)) return false;
    return true;
  }
  for (auto [row, end] = step.delta ? run.delta : std::pair<Row, Row>(0, relation.size()); row != end; ++row)
    if (!visit(row)) return false;
  return true;
}

bool Evaluator::range(const Step& step, const Run& run) {
  constexpr Value largest = std::numeric_limits<Value>::max();
  Value low = step.domain->low();
  Value high = step.domain->high();
  for (const Step::Bound& bound : step.bounds) {
    const std::optional<Value> limit = arithmetic_.value(bound.term);
    if (!limit) continue;
    if (bound.op == Op::less || bound.op == Op::less_equal)
      high = std::min(high, *limit - (bound.op == Op::less ? 1 : 0));
    if (bound.op == Op::greater || bound.op == Op::greater_equal)
      low = std::max(low, *limit + (bound.op == Op::greater && *limit < largest ? 1 : 0));
  }
  if (high < low) return true;
  const Domain interval(low, high);
  if (!interval.finite() || high == largest)
    throw Diagnostic("Unsupported", "a variable ranges over an unbounded Int, which is not supported",
                     expansion_.universe.theory().variables[logic_.slots[step.slot].variable].span);
  const Domain& domain = step.domain->finite() ? *step.domain : interval;
  for (std::size_t position = domain.rank(low), end = domain.rank(high + 1); position != end; ++position) {
    values[step.slot] = domain[position];
    if (!descend(step, always, run)) return false;
  }
  return true;
}

bool Evaluator::generate(const Step& step, const Run& run) {
  const Node& node = logic_.nodes[step.part.node];
  std::vector<ground::Addend> offers;
  if (node.kind == NodeKind::value) {
    offers = possible_values(step.part.node);
  } else {
    std::vector<Value> elements;
    key_.clear();
    for (const Slot slot : std::span(node.slots).first(node.slots.size() - 1)) key_.push_back(values[slot]);
    creation_.candidates(node.chooser, key_, elements);
    for (const Value element : elements) offers.push_back({always, element});
  }
  return std::ranges::all_of(offers, [&](const ground::Addend& offer) {
    values[step.slot] = offer.weight;
    return descend(step, offer.literal, run);
  });
}

const std::vector<Plan>& Evaluator::plans(NodeId query, Purpose purpose) {
  std::optional<std::vector<Plan>>& known = purpose == Purpose::each ? prepared_[query].each : prepared_[query].any;
  if (known) return *known;
  known.emplace();
  for (const Clause& clause : clauses_of(query, purpose, {}, logic_, knowledge_))
    known->push_back(plan_join(clause, std::nullopt, expansion_, knowledge_));
  return *known;
}

void Evaluator::for_each_solution(NodeId query, Visitor visit) {
  for (const Plan& plan : plans(query, Purpose::each)) run(plan, visit);
}

std::pair<Row, bool> Evaluator::recall(NodeId node, Slot ignored) {
  static const Domain anything = Domain::unbounded();
  const std::vector<Slot>& free = logic_.nodes[node].free;
  std::unique_ptr<Memo>& memo = prepared_[node].memo;
  if (!memo) {
    std::vector<const Domain*> columns;
    for (const Slot slot : free)
      if (slot != ignored)
        columns.push_back(logic_.slots[slot].domain != nullptr ? logic_.slots[slot].domain : &anything);
    memo = std::make_unique<Memo>(Memo{Relation(std::move(columns))});
    memoised_.push_back(node);
  }
  key_.clear();
  for (const Slot slot : free)
    if (slot != ignored) key_.push_back(values[slot]);
  return memo->keys.insert(key_, never);
}

void Evaluator::forget() {
  for (const NodeId node : memoised_) prepared_[node].memo.reset();
  memoised_.clear();
}

Literal Evaluator::literal(Condition condition, bool cached) {
  const Node& node = logic_.nodes[condition.node];
  if (node.kind == NodeKind::compare) {
    const std::optional<Value> left = arithmetic_.value(node.terms[0]);
    const std::optional<Value> right = arithmetic_.value(node.terms[1]);
    return (left && right && arithmetic_.compare(node.op, node.terms[0].real, *left, *right)) == condition.positive
               ? always
               : never;
  }
  const bool recursive = knowledge_.is_recursive(condition.node);
  if (node.kind == NodeKind::atom) {
    const Literal found = lookup(expansion_.relations[node.relation], node.slots, condition.positive, recursive);
    return found == never && recursive && gates_.dry() ? maybe : found;
  }
  if (node.kind == NodeKind::exists && node.slots.empty()) return junction(node, condition.positive);
  if (recursive && gates_.dry()) return maybe;
  Literal result;
  if (cached && node.kind != NodeKind::value) {
    const auto [row, added] = recall(condition.node);
    result = added ? compute(condition.node) : prepared_[condition.node].memo->keys.literals[row];
    prepared_[condition.node].memo->keys.literals[row] = result;
  } else {
    result = compute(condition.node);
  }
  return condition.positive ? result : gates_.negate(result);
}

Literal Evaluator::junction(const Node& node, bool positive) {
  const std::size_t base = terms_.size();
  for (const Condition part : node.parts) {
    const Literal next = literal(positive ? part : ~part, logic_.nodes[part.node].free.size() < node.free.size());
    terms_.push_back(next);
    if (next == (positive ? never : always)) break;
  }
  const auto parts = std::span(terms_).subspan(base);
  const Literal result = positive ? gates_.all_of(parts) : gates_.any_of(parts);
  terms_.resize(base);
  return result;
}

Literal Evaluator::exists(NodeId id) {
  const std::size_t base = terms_.size();
  const auto collect = [&](std::span<const Literal> body) {
    terms_.append_range(body);
    terms_.push_back(never);
    return !body.empty();
  };
  const bool uncertain =
      std::ranges::all_of(plans(id, Purpose::any), [&](const Plan& plan) { return run(plan, collect); });
  const Literal result = uncertain ? gates_.any_conjunction(std::span(terms_).subspan(base)) : always;
  terms_.resize(base);
  return result;
}

Literal Evaluator::compute(NodeId id) {
  const Node& node = logic_.nodes[id];
  if (node.kind == NodeKind::exists) return exists(id);
  if (node.kind == NodeKind::linear) {
    const std::optional<Sum> total = sum(id);
    return total ? compare(*total, node.op, 0) : never;
  }
  if (node.kind == NodeKind::value) {
    for (const auto [holds, value] : possible_values(id))
      if (value == values[node.slots[0]]) return holds;
    return never;
  }
  const Literal a = literal(node.parts[0]);
  const Literal b = literal(node.parts[1]);
  return gates_.any_of({gates_.all_of({a, b}), gates_.all_of({gates_.negate(a), gates_.negate(b)})});
}

}  // namespace propter::foc
