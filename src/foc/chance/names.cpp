#include "foc/chance/names.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/format.hpp"
#include "foc/read/lexicon.hpp"

namespace propter::foc {
namespace {

/// The values of the slots in one row of a chooser's picks.
class Pick {
 public:
  Pick(const Expansion& expansion, ChooserId chooser, Row row)
      : logic_(expansion.book.logic),
        slots_(expansion.book.choosers[chooser].outer),
        values_(expansion.relations[expansion.book.choosers[chooser].pick].tuple(row)) {
    std::ranges::copy(expansion.book.choosers[chooser].picked, std::back_inserter(slots_));
  }

  [[nodiscard]] Value of(Slot slot) const {
    return logic_.slots[slot].constant ? logic_.slots[slot].value
                                       : values_[std::ranges::find(slots_, slot) - slots_.begin()];
  }
  [[nodiscard]] std::optional<Value> of(const Expression& term) const {
    if (term.op == Op::constant) return term.value;
    for (std::size_t i = 0; term.op == Op::variable && i < slots_.size(); ++i)
      if (logic_.slots[slots_[i]].variable == term.variable) return values_[i];
    if (term.op != Op::add && term.op != Op::minus) return std::nullopt;
    Value sum = 0;
    for (const Expression& operand : term.operands) {
      const std::optional<Value> part = term.type == int_type ? of(operand) : std::nullopt;
      if (!part || __builtin_add_overflow(sum, term.op == Op::add ? *part : -*part, &sum)) return std::nullopt;
    }
    return sum;
  }
  [[nodiscard]] Value last() const { return values_.back(); }

 private:
  const Logic& logic_;
  std::vector<Slot> slots_;
  std::span<const Value> values_;
};

class TheoryNames : public ground::Names {
 public:
  TheoryNames(std::shared_ptr<const Expansion> expansion, Sources sources)
      : expansion_(std::move(expansion)), sources_(std::move(sources)) {}

  [[nodiscard]] std::string atom(ground::Label label) const override {
    return expansion_->spell(expansion_->sites[label]);
  }

  [[nodiscard]] std::string predicate(ground::Label label) const override {
    const Symbol& symbol =
        expansion_->universe.theory().symbols[expansion_->book.relations[expansion_->sites[label].relation].symbol];
    return formatted("{}/{}", symbol.name, symbol.arguments.size());
  }

  /// An outcome is named after the first atom that its branch causes.
  [[nodiscard]] std::string outcome(ground::Label choice, std::uint32_t index) const override {
    const Draw& draw = expansion_->draws[choice];
    const Pick pick(*expansion_, draw.chooser, draw.picks[index]);
    const Effect* effect = expansion_->book.choosers[draw.chooser].effect;
    effect = &effect->parts[effect->kind == EffectKind::either ? pick.last() : 0];
    while (effect->kind != EffectKind::atom) effect = effect->parts.data();
    std::string name = expansion_->universe.theory().symbols[effect->formula.symbol].name + "(";
    for (const Expression& argument : effect->formula.operands) {
      const std::optional<Value> value = pick.of(argument);
      name += name.ends_with('(') ? "" : ",";
      name += value ? expansion_->universe.spell(argument.type, *value) : std::string(sources_.text(argument.span));
    }
    return draw.remark.empty() ? name + ")" : formatted("{}) {}", name, draw.remark);
  }

  [[nodiscard]] std::string instance(ground::Label choice) const override {
    const Draw& draw = expansion_->draws[choice];
    const std::string context = spell_bindings(*expansion_, draw.chooser, draw.picks[0], false);
    const std::optional<Place> place = sources_.place(expansion_->book.choosers[draw.chooser].effect->span);
    return formatted("@{}{}", place ? place->line : 0, context.empty() ? "" : "[" + context + "]");
  }

 private:
  std::shared_ptr<const Expansion> expansion_;
  Sources sources_;
};

}  // namespace

std::shared_ptr<const ground::Names> make_names(std::shared_ptr<const Expansion> expansion, Sources sources) {
  return std::make_shared<TheoryNames>(std::move(expansion), std::move(sources));
}

std::string spell_bindings(const Expansion& expansion, ChooserId chooser, Row pick, bool with_picked) {
  const Pick values(expansion, chooser, pick);
  std::vector<Slot> slots = expansion.book.choosers[chooser].outer;
  if (with_picked) std::ranges::copy(expansion.book.choosers[chooser].picked, std::back_inserter(slots));
  std::string text;
  for (const Slot slot : slots) {
    const Variable& variable = expansion.universe.theory().variables[expansion.book.logic.slots[slot].variable];
    text += formatted("{}{}={}", text.empty() ? "" : ",", variable.name,
                      expansion.universe.spell(variable.type, values.of(slot)));
  }
  return text;
}

std::vector<ground::NeuralCall> list_neural_calls(const Expansion& expansion) {
  std::vector<ground::NeuralCall> calls;
  const Universe& universe = expansion.universe;
  for (const ground::ChoiceId id : expansion.program.choices.ids()) {
    const ground::Choice& choice = expansion.program.choices[id];
    if (choice.kind != ground::ChoiceKind::neural) continue;
    const Draw& draw = expansion.draws[choice.label];
    const Chooser& chooser = expansion.book.choosers[draw.chooser];
    const std::vector<Expression>& weights = chooser.effect->weights;
    ground::NeuralCall& call =
        calls.emplace_back(ground::NeuralCall{id, unquoted(universe.theory().symbols[chooser.network].name)});
    const Pick first(expansion, draw.chooser, draw.picks[0]);
    for (std::size_t i = 0; i < chooser.network_inputs.size(); ++i)
      call.inputs.push_back(universe.spell(weights[0].operands[i].type, first.of(chooser.network_inputs[i])));
    for (std::size_t i = 0; i < draw.picks.size() && !choice.has_rest; ++i) {
      const Expression& outcome = weights[weights.size() == 1 ? 0 : i].operands.back();
      call.outcomes.push_back(
          universe.spell(outcome.type, Pick(expansion, draw.chooser, draw.picks[i]).of(outcome).value_or(0)));
    }
  }
  return calls;
}

}  // namespace propter::foc
