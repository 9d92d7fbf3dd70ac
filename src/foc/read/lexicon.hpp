// What the names of a theory stand for.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "foc/read/lexer.hpp"
#include "foc/theory.hpp"

namespace propter::foc {

struct Element {
  TypeId type;
  Value value;
};

/// `New York` for `'New York'`. A quote inside a name stays, with its backslash.
[[nodiscard]] std::string unquoted(std::string_view spelling);
/// With quotes if the name needs them.
[[nodiscard]] std::string spelt(std::string_view name);

/// Types, symbols and elements each have their own names: one word may be all three.
class Lexicon {
 public:
  /// Knows what the theory has so far. Additions go through the lexicon.
  explicit Lexicon(Theory& theory);

  [[nodiscard]] Theory& theory() const { return theory_; }
  [[nodiscard]] std::optional<TypeId> find_type(std::string_view name) const { return find(types_, name); }
  [[nodiscard]] std::optional<SymbolId> find_symbol(std::string_view name) const { return find(symbols_, name); }
  [[nodiscard]] std::optional<Element> find_element(std::string_view name) const { return find(elements_, name); }
  /// From `var x in T`, which also covers x1, x2 and so on.
  [[nodiscard]] std::optional<TypeId> declared_type(std::string_view variable) const;

  /// These throw for an unknown name, with the nearest known one as help.
  [[nodiscard]] TypeId type(const Token& name) const;
  [[nodiscard]] SymbolId symbol(const Token& name) const;
  [[noreturn]] void unknown(std::string_view what, const Token& name) const;

  /// A repeated declaration returns the first if the two agree.
  TypeId add_type(const Token& name);
  SymbolId add_symbol(Symbol symbol);
  Value add_element(TypeId type, std::string spelling, Span span);
  void add_variable(const Token& name, TypeId type) { variables_.insert_or_assign(std::string(name.text), type); }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  template <class T>
  using Map = boost::unordered_flat_map<std::string, T, Hash, std::equal_to<>>;

  template <class T>
  static std::optional<T> find(const Map<T>& map, std::string_view name) {
    const auto entry = map.find(name);
    return entry == map.end() ? std::nullopt : std::optional(entry->second);
  }

  Theory& theory_;
  Map<TypeId> types_;
  Map<SymbolId> symbols_;
  Map<Element> elements_;
  Map<TypeId> variables_;
};

}  // namespace propter::foc
