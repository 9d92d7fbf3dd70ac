#include "term/operators.hpp"

#include <algorithm>
#include <array>

#include "base/unicode.hpp"

namespace propter::term {
namespace {

constexpr Operator& use_for(OperatorUses& uses, Fixity fixity) {
  return fixity <= Fixity::yfx ? uses.infix : fixity <= Fixity::fy ? uses.prefix : uses.postfix;
}

constexpr auto standard_operators = [] {
  std::array<OperatorUses, std::size(vocabulary)> table{};
  const auto add = [&](std::uint16_t priority, Fixity fixity, std::initializer_list<Term> names) {
    for (const Term name : names) use_for(table[payload(name) / cells_per_atom], fixity) = {priority, fixity};
  };
  add(1200, Fixity::xfx, {":-"_atom, "<-"_atom, "-->"_atom});
  add(1200, Fixity::fx, {":-"_atom, "?-"_atom});
  add(1100, Fixity::xfy, {";"_atom, "|"_atom});
  add(1050, Fixity::xfy, {"->"_atom, "*->"_atom});
  add(1000, Fixity::xfy, {","_atom, "&"_atom, "::"_atom, "~"_atom});
  add(900, Fixity::fy, {"\\+"_atom, "not"_atom, "~"_atom});
  add(700, Fixity::xfx,
      {"="_atom,   "\\="_atom, "=="_atom, "\\=="_atom, "=@="_atom,  "\\=@="_atom, "=.."_atom,  "is"_atom,  "as"_atom,
       "<"_atom,   ">"_atom,   "=<"_atom, ">="_atom,   "=:="_atom,  "@<"_atom,    "=\\="_atom, "@>"_atom,  "@=<"_atom,
       "@>="_atom, "=>"_atom,  "~="_atom, "~<"_atom,   "~=/="_atom, "~>"_atom,    "~=<"_atom,  "~>="_atom, "~=="_atom});
  add(600, Fixity::xfy, {":"_atom});
  add(500, Fixity::yfx, {"+"_atom, "-"_atom, "/\\"_atom, "\\/"_atom, "xor"_atom, "#"_atom, "><"_atom});
  add(400, Fixity::yfx,
      {"*"_atom, "/"_atom, "//"_atom, "mod"_atom, "rem"_atom, "div"_atom, "rdiv"_atom, "<<"_atom, ">>"_atom});
  add(200, Fixity::xfy, {"^"_atom, "**"_atom});
  add(200, Fixity::fy, {"-"_atom, "+"_atom, "\\"_atom, "\\\\"_atom});
  return table;
}();

}  // namespace

const OperatorUses& Operators::find(Term name) const {
  static constexpr OperatorUses no_uses;
  for (const auto& [known, uses] : defined_)
    if (known == name) return uses;
  const std::size_t index = payload(name) / cells_per_atom;
  return index < standard_operators.size() ? standard_operators[index] : no_uses;
}

void Operators::define(Term name, Operator definition) {
  OperatorUses uses = find(name);
  use_for(uses, definition.fixity) = definition;
  std::erase_if(defined_, [&](const auto& entry) { return entry.first == name; });
  defined_.emplace_back(name, uses);
}

std::size_t Operators::longest_prefix(const Store& store, std::string_view symbols) const {
  constexpr std::size_t longest_operator = 16;
  std::size_t length = std::min(symbols.size(), longest_operator);
  for (; length > 0; --length)
    if (const Term name = store.find_atom(symbols.substr(0, length)); name != none<Term> && find(name).any()) break;
  return length;
}

std::size_t word_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const char c = text[length];
    if (is_lower(c) || is_digit(c) || is_upper(c) || c == '_') {
      ++length;
      continue;
    }
    if (static_cast<unsigned char>(c) < 0x80) break;
    const Character next = first_character(text.substr(length));
    if (next.type == CharacterClass::space || next.type == CharacterClass::other) break;
    length += next.bytes;
  }
  return length;
}

}  // namespace propter::term
