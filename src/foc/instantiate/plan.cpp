#include "foc/instantiate/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::foc {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

int occurrences(const Term& term, Slot slot) {
  int count = term.slot == slot ? 1 : 0;
  for (const Term& operand : term.operands) count += occurrences(operand, slot);
  return count;
}

Op mirrored(Op op) {
  return op == Op::less            ? Op::greater
         : op == Op::greater       ? Op::less
         : op == Op::less_equal    ? Op::greater_equal
         : op == Op::greater_equal ? Op::less_equal
                                   : op;
}

/// Rewrites a comparison as `slot op term`, if the slot stands in it once, under nothing but sums and signs.
std::optional<Step::Bound> isolate(const Node& comparison, Slot slot) {
  const int on_left = occurrences(comparison.terms[0], slot);
  if (on_left + occurrences(comparison.terms[1], slot) != 1) return std::nullopt;
  Step::Bound bound{on_left == 1 ? comparison.op : mirrored(comparison.op), comparison.terms[on_left]};
  for (const Term* side = &comparison.terms[1 - on_left]; !side->is_leaf();) {
    if (side->op != Op::minus && side->op != Op::add) return std::nullopt;
    bound.term = operation(side->op, std::move(bound.term), side->span);
    if (side->op == Op::minus) bound.op = mirrored(bound.op);
    const Term* inner = nullptr;
    for (const Term& operand : side->operands) {
      if (occurrences(operand, slot) == 0) bound.term.operands.push_back(operation(Op::minus, operand));
      if (occurrences(operand, slot) == 1) inner = &operand;
    }
    side = inner;
  }
  return bound;
}

/// A plan in the making, with estimates of its work and of the solutions so far.
class Planner {
 public:
  /// A part to draw values from or, if there is none, a slot to enumerate.
  struct Generator {
    std::optional<std::size_t> part;
    Slot slot = none<Slot>;
    double fan_out = endless;
  };

  Planner(const Clause& clause, Expansion& expansion, const Knowledge& knowledge)
      : clause_(clause),
        expansion_(expansion),
        logic_(expansion.book.logic),
        knowledge_(knowledge),
        unbound_(clause.locals),
        placed_(clause.parts.size(), false) {
    std::ranges::sort(unbound_);
  }

  [[nodiscard]] bool done() const { return unbound_.empty(); }
  [[nodiscard]] double cost() const { return cost_; }

  /// Adds all steps that cannot multiply the solutions.
  void propagate() {
    for (bool bound_more = true; std::exchange(bound_more, false);)
      for (const NodeKind kind : {NodeKind::compare, NodeKind::atom})
        for (std::size_t i = 0; i < placed_.size(); ++i) {
          if (placed_[i] || node(i).kind != kind) continue;
          if (count_unbound(i) == 0) place_test(i);
          if (kind == NodeKind::compare && count_unbound(i) == 1 && place_assignment(i)) bound_more = true;
        }
    // A part that makes gates waits until the end, when no later step can make them useless.
    for (std::size_t i = 0; i < placed_.size(); ++i)
      if (!placed_[i] && count_unbound(i) == 0 && knowledge_.is_certain(clause_.parts[i].node)) place_test(i);
  }

  [[nodiscard]] std::vector<Generator> generators() const {
    std::vector<Generator> found;
    std::vector<Slot> created;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      if (placed_[i] || !clause_.parts[i].positive || count_unbound(i) == 0) continue;
      const Node& part = node(i);
      if (part.kind == NodeKind::atom) found.push_back({i, none<Slot>, expected_rows(i)});
      if (part.kind != NodeKind::value && part.kind != NodeKind::candidate) continue;
      created.push_back(part.slots.back());
      if (count_unbound(i) == 1 && is_unbound(created.back()))
        found.push_back({i, created.back(), knowledge_.is_certain(clause_.parts[i].node) ? 1.0 : 4.0});
    }
    for (const Slot slot : unbound_)
      if (const double values = expected_values(slot); values < endless && std::ranges::count(created, slot) == 0)
        found.push_back({std::nullopt, slot, values});
    return found;
  }

  void place(const Generator& generator, bool delta = false) {
    size_ *= generator.fan_out;
    cost_ += size_;
    if (generator.part && generator.slot == none<Slot>) return place_scan(*generator.part, delta);
    Step step = generator.part ? step_for(*generator.part, StepKind::generate) : Step{StepKind::range};
    step.slot = generator.slot;
    step.domain = logic_.slots[step.slot].domain;
    if (!generator.part) step.bounds = bounds(step.slot);
    bind(step.slot);
    steps_.push_back(std::move(step));
  }

  void finish_greedily() {
    for (propagate(); !done(); propagate()) {
      const std::vector<Generator> choices = generators();
      if (choices.empty()) refuse_infinite();
      place(std::ranges::min(choices, {}, &Generator::fan_out));
    }
  }

  Plan take() {
    for (std::size_t i = 0; i < placed_.size(); ++i)
      if (!placed_[i]) place_test(i);
    for (Step& step : steps_) {
      if (step.kind != StepKind::scan || step.delta || step.key.empty()) continue;
      const std::vector<Slot>& arguments = logic_.nodes[step.part.node].slots;
      std::vector<std::uint32_t> columns;
      for (std::uint32_t i = 0; i < arguments.size(); ++i)
        if (std::ranges::count(step.columns, i, &Step::Column::index) == 0) columns.push_back(i);
      step.index = &step.relation->index(columns);
    }
    return std::move(steps_);
  }

 private:
  [[nodiscard]] const Node& node(std::size_t part) const { return logic_.nodes[clause_.parts[part].node]; }
  [[nodiscard]] bool is_unbound(Slot slot) const { return std::ranges::binary_search(unbound_, slot); }
  [[nodiscard]] std::ptrdiff_t count_unbound(std::size_t part) const {
    return std::ranges::count_if(node(part).free, [&](Slot slot) { return is_unbound(slot); });
  }
  void bind(Slot slot) { std::erase(unbound_, slot); }

  /// How many rows fit the bound arguments, if they are spread evenly. A recursion's are guessed.
  [[nodiscard]] double expected_rows(std::size_t part) const {
    const Relation& relation = expansion_.relations[node(part).relation];
    const auto width = [&](std::size_t i) {
      const Domain& column = *relation.columns()[i];
      return std::max(1.0, static_cast<double>(column.finite() ? column.size() : relation.size()));
    };
    double rows = relation.size();
    double volume = 1;
    for (std::size_t i = 0; i < relation.arity(); ++i) volume *= width(i);
    if (knowledge_.is_recursive(clause_.parts[part].node)) rows = std::max(rows, std::pow(volume, 0.75));
    const SymbolId symbol = expansion_.book.relations[node(part).relation].symbol;
    for (std::size_t i = 0; i < relation.arity(); ++i) {
      const bool is_value =
          symbol != none<SymbolId> && i == expansion_.universe.theory().symbols[symbol].arguments.size();
      // The values of a function may well be few, however large their type.
      if (!is_unbound(node(part).slots[i]))
        rows /= is_value ? std::min(width(i), std::max(1.0, std::sqrt(rows))) : width(i);
    }
    return rows;
  }

  [[nodiscard]] std::vector<Step::Bound> bounds(Slot slot) const {
    std::vector<Step::Bound> found;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      const Node& part = node(i);
      if (placed_[i] || part.kind != NodeKind::compare || part.terms[0].real || part.op == Op::equal ||
          part.op == Op::unequal || count_unbound(i) != 1)
        continue;
      auto bound = isolate(part, slot);
      if (!bound) continue;
      // ~(x < t) also holds where t has no value, in which case the bound is passed over.
      if (!clause_.parts[i].positive)
        bound->op = bound->op == Op::less         ? Op::greater_equal
                    : bound->op == Op::less_equal ? Op::greater
                    : bound->op == Op::greater    ? Op::less_equal
                                                  : Op::less;
      found.push_back(std::move(*bound));
    }
    return found;
  }

  [[nodiscard]] double expected_values(Slot slot) const {
    const Domain* domain = logic_.slots[slot].domain;
    if (domain == nullptr) return endless;
    bool below = false;
    bool above = false;
    for (const Step::Bound& bound : bounds(slot))
      (bound.op == Op::less || bound.op == Op::less_equal ? above : below) = true;
    constexpr double guess_for_an_interval = 100;
    if (!domain->finite()) return below && above ? guess_for_an_interval : endless;
    const auto size = static_cast<double>(domain->size());
    return below && above ? std::sqrt(size) : below || above ? size / 2 : size;
  }

  Step step_for(std::size_t part, StepKind kind) {
    placed_[part] = true;
    Step step{kind, clause_.parts[part], knowledge_.is_recursive(clause_.parts[part].node)};
    if (node(part).kind == NodeKind::atom) step.relation = &expansion_.relations[node(part).relation];
    step.cached = std::ranges::any_of(clause_.locals, [&](Slot slot) {
      return !is_unbound(slot) && logic_.slots[slot].domain != nullptr &&
             !std::ranges::binary_search(node(part).free, slot);
    });
    return step;
  }

  void place_test(std::size_t part) {
    const bool atom = node(part).kind == NodeKind::atom;
    cost_ += size_;
    if (atom && clause_.parts[part].positive) size_ *= std::min(expected_rows(part), 1.0);
    steps_.push_back(step_for(part, atom ? StepKind::lookup : StepKind::test));
    if (atom) steps_.back().key = node(part).slots;
  }

  bool place_assignment(std::size_t part) {
    const Node& comparison = node(part);
    const auto is_plain = [](const Term& term) { return term.is_leaf(); };
    const bool equates = clause_.parts[part].positive
                             ? comparison.op == Op::equal
                             : comparison.op == Op::unequal && std::ranges::all_of(comparison.terms, is_plain);
    if (!equates) return false;
    const Slot slot = *std::ranges::find_if(comparison.free, [&](Slot free) { return is_unbound(free); });
    auto solved = isolate(comparison, slot);
    if (!solved) return false;
    placed_[part] = true;
    steps_.push_back(
        {.kind = StepKind::assign, .slot = slot, .domain = logic_.slots[slot].domain, .term = std::move(solved->term)});
    bind(slot);
    return true;
  }

  void place_scan(std::size_t part, bool delta) {
    Step step = step_for(part, StepKind::scan);
    step.delta = delta;
    const std::vector<Slot>& arguments = node(part).slots;
    for (std::uint32_t i = 0; i < arguments.size(); ++i) {
      const Slot slot = arguments[i];
      const Domain* wanted = logic_.slots[slot].domain;
      const Domain* held = step.relation->columns()[i];
      if (is_unbound(slot)) {
        step.columns.push_back(
            {i, slot, false, wanted == nullptr || wanted == held || wanted->includes(*held) ? nullptr : wanted});
        bind(slot);
      } else if (delta || std::ranges::count(step.columns, slot, &Step::Column::slot) > 0) {
        step.columns.push_back({i, slot, true});
      } else {
        step.key.push_back(slot);
      }
    }
    // Rows mostly lie in the order of their first column. An index on others jumps about in memory.
    constexpr double cost_of_a_jump = 3;
    if (!step.key.empty() && step.columns[0].index == 0) cost_ += cost_of_a_jump * size_;
    steps_.push_back(std::move(step));
  }

  [[noreturn]] void refuse_infinite() const {
    const Theory& theory = expansion_.universe.theory();
    for (const Slot slot : unbound_) {
      if (logic_.slots[slot].variable == none<VariableId>) continue;
      const Variable& variable = theory.variables[logic_.slots[slot].variable];
      throw Diagnostic("Unsupported",
                       formatted("`{}` ranges over an unbounded {}, which is not supported", variable.name,
                                 theory.types[variable.type].name),
                       variable.span, "give it a finite type, as in `type Age := {0..120}`");
    }
    throw Diagnostic("Unsupported", "a value of an unbounded Int or Real is sought, which is not supported");
  }

  const Clause& clause_;
  Expansion& expansion_;
  const Logic& logic_;
  const Knowledge& knowledge_;
  std::vector<Slot> unbound_;
  std::vector<bool> placed_;
  Plan steps_;
  double size_ = 1;
  double cost_ = 0;
};

}  // namespace

/// Each step of a small join is chosen by the cost of the greedy plan that follows from it.
Plan plan_join(const Clause& clause, std::optional<std::size_t> delta, Expansion& expansion,
               const Knowledge& knowledge) {
  constexpr std::size_t most_for_lookahead = 16;
  Planner planner(clause, expansion, knowledge);
  if (delta) planner.place({delta, none<Slot>, 1}, true);
  for (planner.propagate(); !planner.done() && clause.parts.size() + clause.locals.size() <= most_for_lookahead;
       planner.propagate()) {
    const std::vector<Planner::Generator> choices = planner.generators();
    if (choices.empty()) break;
    planner.place(std::ranges::min(choices, {}, [&](const Planner::Generator& choice) {
      Planner trial = planner;
      trial.place(choice);
      trial.finish_greedily();
      return trial.cost();
    }));
  }
  planner.finish_greedily();
  return planner.take();
}

}  // namespace propter::foc
