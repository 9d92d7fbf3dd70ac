#include "foc/read/lexicon.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/spelling.hpp"
#include "foc/read.hpp"

namespace propter::foc {

std::string unquoted(std::string_view spelling) {
  std::string name;
  for (const char letter : spelling)
    if (letter != '\'' || name.ends_with('\\')) name += letter;
  return name;
}

std::string spelt(std::string_view name) { return is_plain_name(name) ? std::string(name) : formatted("'{}'", name); }

Lexicon::Lexicon(Theory& theory) : theory_(theory) {
  for (const TypeId id : theory.types.ids()) {
    const Type& known = theory.types[id];
    types_.emplace(unquoted(known.name), id);
    for (std::size_t i = 0; i < known.elements.size(); ++i)
      elements_.emplace(unquoted(known.elements[i]), Element{id, static_cast<Value>(i)});
  }
  for (const SymbolId id : theory.symbols.ids()) symbols_.emplace(unquoted(theory.symbols[id].name), id);
}

std::optional<TypeId> Lexicon::declared_type(std::string_view variable) const {
  if (const auto exact = find(variables_, variable)) return exact;
  return find(variables_, variable.substr(0, variable.find_last_not_of("0123456789") + 1));
}

TypeId Lexicon::type(const Token& name) const {
  if (const auto found = find_type(name.text)) return *found;
  unknown("type", name);
}

SymbolId Lexicon::symbol(const Token& name) const {
  if (const auto found = find_symbol(name.text)) return *found;
  unknown("symbol", name);
}

void Lexicon::unknown(std::string_view what, const Token& name) const {
  if (name.text == "Concept" || name.text == "Date") refuse(formatted("the type {}", name.text), name.span);
  std::vector<std::string_view> known;
  const auto search = [&](const auto& map) {
    for (const auto& [word, meaning] : map)
      if (word != name.text) known.push_back(word);
  };
  if (what == "type") search(types_);
  if (what != "type") search(symbols_);
  if (what == "name") search(elements_);
  const std::string_view nearest = nearest_name(name.text, known);
  std::string help = nearest.empty() ? "" : formatted("did you mean `{}`?", nearest);
  if (help.empty())
    help = what == "name" ? "list it as an element of a type, or bind it with a quantifier"
                          : "declare it in the vocabulary";
  throw Diagnostic("UnknownSymbol", formatted("unknown {} `{}`", what, name.text), name.span, help);
}

TypeId Lexicon::add_type(const Token& name) {
  if (const auto known = find_type(name.text)) {
    if (*known <= real_type) throw Diagnostic("TypeError", formatted("{} is a built-in type", name.text), name.span);
    return *known;
  }
  return types_[std::string(name.text)] = theory_.types.add({.name = spelt(name.text), .span = name.span});
}

SymbolId Lexicon::add_symbol(Symbol symbol) {
  if (symbol.arguments.size() > max_arity)
    throw Diagnostic("InputTooLarge", formatted("a symbol takes at most {} arguments", max_arity), symbol.span);
  const auto [entry, added] =
      symbols_.try_emplace(unquoted(symbol.name), static_cast<SymbolId>(theory_.symbols.size()));
  if (added) return theory_.symbols.add(std::move(symbol));
  const Symbol& first = theory_.symbols[entry->second];
  if (first.arguments == symbol.arguments && first.result == symbol.result && first.origin == symbol.origin)
    return entry->second;
  Diagnostic clash("TypeError", formatted("`{}` is declared twice, in different ways", symbol.name), symbol.span);
  clash.notes.emplace_back("the first declaration is here", first.span);
  throw Diagnostic(clash);
}

Value Lexicon::add_element(TypeId type, std::string spelling, Span span) {
  Type& owner = theory_.types[type];
  const auto value = static_cast<Value>(owner.elements.size());
  const auto [entry, added] = elements_.try_emplace(unquoted(spelling), Element{type, value});
  if (entry->second.type != type)
    throw Diagnostic("TypeError",
                     formatted("`{}` is already an element of {}", spelling, theory_.types[entry->second.type].name),
                     span, "types share no elements, apart from numbers: rename one of the two");
  if (!added) return entry->second.value;
  if (owner.elements.size() >= max_listed_elements)
    throw Diagnostic("InputTooLarge", formatted("{} has over {} elements", owner.name, max_listed_elements), span);
  owner.elements.push_back(std::move(spelling));
  owner.domain = Domain(0, value);
  return value;
}

}  // namespace propter::foc
