#include "foc/universe.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/format.hpp"

namespace propter::foc {

Universe::Universe(std::shared_ptr<const Theory> theory, const IdVector<TypeId, std::size_t>& room)
    : reals(theory->reals), theory_(std::move(theory)), numbers_taken_(theory_->types.size(), 0) {
  for (const TypeId id : theory_->types.ids()) {
    const Type& type = theory_->types[id];
    domains_.add(room[id] == 0 ? type.domain : Domain(0, type.domain.high() + static_cast<Value>(room[id])));
    if (room[id] == 0) continue;
    const std::string prefix = type.name + "_";
    for (const Type& other : theory_->types)
      for (const std::string_view name : other.elements) {
        std::int32_t number = 0;
        if (name.starts_with(prefix)) std::from_chars(name.begin() + prefix.size(), name.end(), number);
        numbers_taken_[id] = std::max<Value>(numbers_taken_[id], number);
      }
  }
}

std::vector<const Domain*> Universe::domains(std::span<const TypeId> signature) const {
  std::vector<const Domain*> result;
  result.reserve(signature.size() + 1);
  for (const TypeId type : signature) result.push_back(&domains_[type]);
  return result;
}

std::string Universe::spell(TypeId type, Value value) const {
  if (theory_->sort(type) == Sort::real) return reals.spell(value);
  if (!is_fresh(type, value) || theory_->sort(type) != Sort::element) return theory_->spell(type, value);
  std::string name = theory_->types[type].name;
  const Value number = numbers_taken_[type] + value - theory_->types[type].domain.high();
  return name.insert(name.size() - (name.ends_with('\'') ? 1 : 0), formatted("_{}", number));
}

std::string Universe::spell(SymbolId symbol, std::span<const Value> row) const {
  const Symbol& declared = theory_->symbols[symbol];
  std::string text = declared.name + "(";
  for (std::size_t i = 0; i < declared.arguments.size(); ++i)
    text += (i == 0 ? "" : ",") + spell(declared.arguments[i], row[i]);
  return row.size() == declared.arguments.size() ? text + ")" : text + ")=" + spell(declared.result, row.back());
}

IdVector<TypeId, bool> created_types(const Theory& theory) {
  IdVector<TypeId, bool> created(theory.types.size(), false);
  for (const Effect& law : theory.laws)
    for_each_effect(law, [&](const Effect& effect) {
      if (effect.kind != EffectKind::create) return;
      for (const VariableId variable : effect.variables) created[theory.variables[variable].type] = true;
    });
  return created;
}

}  // namespace propter::foc
