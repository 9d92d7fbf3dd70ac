// Unnest, and the nesting normal form that comes of doing it everywhere.
#include <algorithm>
#include <utility>

#include "foc/transform/entries.hpp"
#include "foc/transform/forms.hpp"

namespace propter::foc {
namespace {

bool is_atom_effect(const Effect& effect) { return effect.kind == EffectKind::atom; }

void classify_entry(const Effect& law, Classification& result) {
  if (law.kind == EffectKind::both) {
    for (const Effect& part : law.parts) classify_entry(part, result);
    return;
  }
  const Effect& effect = opens_entry(law) ? law.parts[0] : law;
  result.nesting_normal_form &= std::ranges::all_of(effect.parts, is_atom_effect);
  result.definition_form &= is_atom_effect(effect);
}

/// Leaves the new atom in the effect's place, and returns the entry in which that atom causes it.
Effect pull_out(Effect& effect, const Context& context, NewPredicates& predicates) {
  const Expression atom = predicates.atom("Nested", context);
  return CausalEntry{context, atom, std::exchange(effect, {.formula = atom, .span = effect.span})}.law();
}

}  // namespace

Classification classify(const Theory& theory) {
  Classification result;
  for (const Effect& law : theory.laws) {
    classify_entry(law, result);
    for_each_effect(law, [&](const Effect& effect) {
      result.creation_free &= effect.kind != EffectKind::create;
      result.deterministic &= effect.kind != EffectKind::select && effect.kind != EffectKind::either;
    });
  }
  result.deterministic &= result.creation_free;
  return result;
}

bool unnest(Theory& theory, const std::function<bool(Span)>& is_wanted) {
  const auto is_there = [&](const Effect& effect) { return is_wanted(effect.span); };
  const auto law = std::ranges::find_if(theory.laws, is_there);
  if (law == theory.laws.end()) return false;
  Effect* effect = &*law;
  Context context;
  while (true) {
    const auto inner = std::ranges::find_if(effect->parts, is_there);
    if (inner == effect->parts.end() || is_atom_effect(*inner)) break;
    context = extended(std::move(context), effect->variables);
    effect = &*inner;
  }
  NewPredicates predicates(theory);
  Effect entry = pull_out(*effect, context, predicates);
  theory.laws.insert(law + 1, std::move(entry));
  return true;
}

void to_nesting_normal_form(Theory& theory, Budget& budget) {
  NewPredicates predicates(theory);
  // A stack, so that an entry is followed by those that come out of it.
  std::vector<Effect> pending = std::exchange(theory.laws, {});
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    budget.poll();
    Effect law = std::move(pending.back());
    pending.pop_back();
    std::vector<Effect> offspring;
    if (law.kind == EffectKind::both) {
      offspring = std::move(law.parts);
    } else {
      CausalEntry entry = CausalEntry::of(std::move(law));
      const Context context = extended(entry.context, entry.effect.variables);
      for (Effect& part : entry.effect.parts)
        if (!is_atom_effect(part)) offspring.push_back(pull_out(part, context, predicates));
      theory.laws.push_back(std::move(entry).law());
    }
    std::move(offspring.rbegin(), offspring.rend(), std::back_inserter(pending));
  }
}

}  // namespace propter::foc
