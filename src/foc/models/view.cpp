#include "foc/models/view.hpp"

#include <algorithm>
#include <utility>

#include "foc/read/lexicon.hpp"

namespace propter::foc {

std::vector<TypeId> row_types(const Symbol& symbol) {
  std::vector<TypeId> types = symbol.arguments;
  if (!symbol.is_predicate()) types.push_back(symbol.result);
  return types;
}

void check_shown_names(const Theory& theory, std::span<const std::string> names) {
  for (const std::string& name : names) {
    const auto is_named = [&](const auto& declared) { return unquoted(declared.name) == unquoted(name); };
    if (std::ranges::any_of(theory.types, is_named) || std::ranges::any_of(theory.symbols, is_named)) continue;
    Theory copy = theory;
    Lexicon(copy).unknown("symbol", {.text = name});
  }
}

View::View(std::shared_ptr<const Expansion> source, std::span<const std::string> names)
    : expansion(std::move(source)), everything(names.empty()) {
  const Theory& theory = expansion->universe.theory();
  const auto is_shown = [&](const std::string& name) {
    return everything ||
           std::ranges::any_of(names, [&](const std::string& shown) { return unquoted(shown) == unquoted(name); });
  };
  for (const TypeId type : theory.types.ids())
    if (type > real_type && is_shown(theory.types[type].name)) types.push_back(type);
  for (const SymbolId id : theory.symbols.ids()) {
    const bool is_network = expansion->book.relations[expansion->book.of_symbol[id]].role == Role::unused;
    if (theory.symbols[id].origin == Origin::declared && !is_network && is_shown(theory.symbols[id].name))
      symbols.push_back({id, expansion->relation_of(id).sorted_rows()});
  }
}

std::vector<ground::AtomId> View::atoms() const {
  std::vector<ground::AtomId> found;
  std::vector<bool> seen(expansion->program.atoms.size(), false);
  seen[0] = true;
  const auto add = [&](std::span<const ground::Literal> literals) {
    for (const ground::Literal literal : literals) {
      if (!seen[raw(literal.atom())]) found.push_back(literal.atom());
      seen[raw(literal.atom())] = true;
    }
  };
  for (const TypeId type : types) add(expansion->created[type]);
  for (const Shown& shown : symbols) add(expansion->relation_of(shown.symbol).literals);
  return found;
}

Renaming::Renaming(const Expansion& expansion, const Assignment& assignment)
    : expansion_(expansion), of_type_(expansion.created.size()) {
  for (const TypeId type : of_type_.ids()) {
    if (expansion.created[type].empty()) continue;
    Fresh& fresh = of_type_[type];
    fresh.first = expansion.universe.theory().types[type].domain.high() + 1;
    for (const ground::Literal exists : expansion.created[type]) {
      fresh.renamed.push_back(fresh.first + fresh.count);
      fresh.count += holds(assignment, exists) ? 1 : 0;
    }
  }
}

std::string Renaming::spell(Site site) const {
  const SymbolId symbol = expansion_.book.relations[site.relation].symbol;
  const std::span<const Value> tuple = expansion_.relations[site.relation].tuple(site.row);
  const std::vector<TypeId> types = row_types(expansion_.universe.theory().symbols[symbol]);
  std::vector<Value> row(tuple.size());
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = (*this)(types[i], tuple[i]);
  return expansion_.universe.spell(symbol, row);
}

}  // namespace propter::foc
