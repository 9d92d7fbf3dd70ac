// Atoms and strings as text, and output.
#include <algorithm>
#include <cmath>

#include "base/unicode.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/engine/engine.hpp"
#include "problog/syntax/lexer.hpp"

namespace propter::problog {
namespace {

/// Where each character starts, and then the end.
std::vector<std::size_t> character_offsets(std::string_view text) {
  std::vector<std::size_t> offsets{0};
  while (offsets.back() < text.size())
    offsets.push_back(offsets.back() + first_character(text.substr(offsets.back())).bytes);
  return offsets;
}

std::string joined(const Call& c, std::span<const Term> parts, std::string_view separator = {}) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) text.append(i == 0 ? "" : separator).append(c.unquoted(parts[i]));
  return text;
}

std::vector<Term> ground_items(const Call& c, std::size_t i) {
  std::vector<Term> items = c.list(i);
  if (!std::ranges::all_of(items, is_ground)) c.wrong(i, "a list without variables");
  return items;
}

std::string from_code(const Call& c, std::size_t i, Term code) {
  std::string text = is_small(code) ? encode_character(static_cast<char32_t>(small_value(code))) : "";
  if (text.empty()) c.wrong(i, "made of character codes");
  return text;
}

enum class Unit : std::uint8_t { characters, codes };

Term exploded(Store& store, std::string_view text, Unit unit) {
  std::vector<Term> items;
  while (!text.empty()) {
    const Character first = first_character(text);
    items.push_back(unit == Unit::codes ? small(first.code) : store.atom(text.substr(0, first.bytes)));
    text.remove_prefix(first.bytes);
  }
  return store.list(items);
}

template <Kind kind, Unit unit>
bool spell(const Call& c) {
  if (!c.unbound(0)) return c.unify(1, exploded(c.store, c.text(0), unit));
  std::string text;
  for (const Term item : ground_items(c, 1)) text += unit == Unit::codes ? from_code(c, 1, item) : c.unquoted(item);
  const Term result = kind == Kind::atom     ? c.store.atom(text)
                      : kind == Kind::string ? c.store.string(text)
                                             : parse_number(c.store, text);
  if (result == none<Term>) c.wrong(1, "the spelling of a number");
  return c.unify(0, result);
}

bool character_code(const Call& c) {
  if (c.unbound(0)) return c.unify(0, c.store.atom(from_code(c, 1, c[1])));
  if (count_characters(c.text(0)) != 1) c.wrong(0, "one character");
  return c.unify(1, small(first_character(c.text(0)).code));
}

bool atom_number(const Call& c) {
  if (c.unbound(0)) {
    if (!c.store.is_number(c[1])) c.wrong(1, "a number");
    return c.unify(0, c.store.atom(c.text(1)));
  }
  Term number = parse_number(c.store, c.text(0));
  if (number == none<Term>) return false;
  if (!c.unbound(1))
    return c.store.is_number(c[1]) &&
           compare_numbers(c.store, Number::of(c.store, number), Number::of(c.store, c[1])) == 0;
  // ProbLog reads '2.0' as 2.
  if (c.store.kind(number) == Kind::real && std::trunc(c.store.real_value(number)) == c.store.real_value(number))
    number = to_integer(c.store, c.store.real_value(number)).term(c.store);
  return c.unify(1, number);
}

bool atom_concat(const Call& c) {
  if (!c.unbound(0) && !c.unbound(1)) return c.unify(2, c.store.atom(c.text(0) + c.text(1)));
  const std::string whole = c.text(2);
  const std::string_view view = whole;
  if (!c.unbound(0)) return view.starts_with(c.text(0)) && c.unify(1, c.store.atom(view.substr(c.text(0).size())));
  if (!c.unbound(1))
    return view.ends_with(c.text(1)) && c.unify(0, c.store.atom(view.substr(0, view.size() - c.text(1).size())));
  std::vector<Term> splits;
  for (const std::size_t at : character_offsets(whole)) {
    c.budget.poll();
    splits.push_back(c.store.compound("$"_atom, {c.store.atom(view.substr(0, at)), c.store.atom(view.substr(at))}));
  }
  return c.each(c.store.compound("$"_atom, {c[0], c[1]}), splits);
}

/// `sub_atom(Atom, Before, Length, After, Sub)`
bool sub_atom(const Call& c) {
  const std::string whole = c.text(0);
  const std::string wanted = c.unbound(4) ? "" : c.text(4);
  const std::vector<std::size_t> offsets = character_offsets(whole);
  const std::int64_t size = std::ssize(offsets) - 1;
  std::vector<Term> parts;
  for (std::int64_t before = 0; before <= size; ++before) {
    if (!c.unbound(1) && c.integer(1) != before) continue;
    if (!c.unbound(3) && (c.integer(3) < 0 || c.integer(3) > size - before)) continue;
    const bool free_length = c.unbound(2) && c.unbound(3) && c.unbound(4);
    const std::int64_t given = !c.unbound(2)   ? c.integer(2)
                               : !c.unbound(3) ? size - before - c.integer(3)
                                               : static_cast<std::int64_t>(count_characters(wanted));
    for (std::int64_t length = given; length >= 0 && length <= size - before && (free_length || length == given);
         ++length) {
      c.budget.poll();
      const auto part = std::string_view(whole).substr(offsets[before], offsets[before + length] - offsets[before]);
      if (c.unbound(4) || part == wanted)
        parts.push_back(c.store.compound("$"_atom, {small(before), small(length), small(size - before - length),
                                                    c.unbound(4) ? c.store.atom(part) : c[4]}));
    }
  }
  return c.each(c.store.compound("$"_atom, {c[1], c[2], c[3], c[4]}), parts);
}

bool atomic_list_concat(const Call& c) {
  const std::string separator = c.arity() == 3 ? c.text(1) : "";
  if (is_ground(c.resolved(0)) || separator.empty())
    return c.unify(c.arity() - 1, c.store.atom(joined(c, ground_items(c, 0), separator)));
  const std::string whole = c.text(2);
  std::vector<Term> parts;
  for (std::size_t start = 0; start <= whole.size();) {
    const std::size_t end = std::min(whole.find(separator, start), whole.size());
    parts.push_back(c.store.atom(std::string_view(whole).substr(start, end - start)));
    start = end + separator.size();
  }
  return c.unify(0, c.store.list(parts));
}

template <bool upper>
bool change_case(const Call& c) {
  return c.unify(1, c.store.atom(with_case(c.text(0), upper)));
}

bool string_to_integer(const Call& c) {
  const Term number = parse_number(c.store, c.text(0));
  if (!c.store.is_integer(number)) c.wrong(0, "the spelling of an integer");
  return c.unify(1, number);
}

bool send(const std::function<void(std::string_view)>& sink, const Call& c, std::string_view end) {
  if (sink) sink(joined(c, c.store.arguments(c.goal), " ").append(end));
  return true;
}
bool write_line(const Call& c) { return send(c.engine.environment.write, c, "\n"); }

bool command_arguments(const Call& c) {
  std::vector<Term> arguments;
  for (const std::string& argument : c.engine.environment.arguments) {
    if (find_invalid_utf8(argument) != std::string_view::npos)
      throw Diagnostic("EncodingError", "an argument is not UTF-8 text");
    arguments.push_back(c.store.atom(argument));
  }
  return c.unify(0, c.store.list(arguments));
}

}  // namespace

std::span<const Builtin> text_builtins() {
  constexpr unsigned single = Builtin::single;
  constexpr unsigned added = single | Builtin::replaceable;
  constexpr auto join_items = [](const Call& c) { return c.unify(1, c.store.atom(joined(c, ground_items(c, 0)))); };
  static constexpr Builtin table[] = {
      {"atom_number", 2, 2, single, atom_number},
      {"atom_length", 2, 2, added,
       [](const Call& c) { return c.unify(1, small(static_cast<std::int64_t>(count_characters(c.text(0))))); }},
      {"atom_chars", 2, 2, added, spell<Kind::atom, Unit::characters>},
      {"atom_codes", 2, 2, added, spell<Kind::atom, Unit::codes>},
      {"number_chars", 2, 2, added, spell<Kind::real, Unit::characters>},
      {"number_codes", 2, 2, added, spell<Kind::real, Unit::codes>},
      {"string_chars", 2, 2, added, spell<Kind::string, Unit::characters>},
      {"string_codes", 2, 2, added, spell<Kind::string, Unit::codes>},
      {"char_code", 2, 2, added, character_code},
      {"atom_string", 2, 2, added,
       [](const Call& c) {
         return c.unbound(0) ? c.unify(0, c.store.atom(c.text(1))) : c.unify(1, c.store.string(c.text(0)));
       }},
      {"atom_concat", 3, 3, Builtin::replaceable, atom_concat},
      {"sub_atom", 5, 5, Builtin::replaceable, sub_atom},
      {"atomic_list_concat", 2, 3, added, atomic_list_concat},
      {"upcase_atom", 2, 2, added, change_case<true>},
      {"downcase_atom", 2, 2, added, change_case<false>},

      {"concat", 2, 2, single, join_items, "string"},
      {"lst2str", 2, 2, single, join_items, "string"},
      {"join", 3, 3, single,
       [](const Call& c) { return c.unify(2, c.store.atom(joined(c, ground_items(c, 1), c.text(0)))); }, "string"},
      {"str2lst", 2, 2, single,
       [](const Call& c) { return c.unify(1, exploded(c.store, c.text(0), Unit::characters)); }, "string"},
      {"str2int", 2, 2, single, string_to_integer, "string"},

      {"write", 1, 9, single, [](const Call& c) { return send(c.engine.environment.write, c, ""); }},
      {"writenl", 1, 9, single, write_line},
      {"writeln", 1, 9, single, write_line},
      {"nl", 0, 0, single, write_line},
      {"debugprint", 1, 9, single, [](const Call& c) { return send(c.engine.environment.debug, c, "\n"); }},
      {"error", 1, 9, single,
       [](const Call& c) -> bool { throw Diagnostic("UserError", joined(c, c.store.arguments(c.goal))); }},
      {"cmd_args", 1, 1, single, command_arguments},
  };
  return table;
}

}  // namespace propter::problog
