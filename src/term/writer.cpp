#include "term/writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/unicode.hpp"
#include "term/number.hpp"

namespace propter::term {
namespace {

constexpr std::size_t brief_characters = 160;
constexpr std::size_t max_text_bytes = std::size_t{1} << 26U;

/// As Python shows a float, after rounding to 15 significant digits.
std::string real_text(double value, bool exact) {
  if (!exact && std::isfinite(value)) {
    const std::string digits = formatted("{:.14e}", value);
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
  }
  std::string text = formatted("{}", value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

class TermWriter {
 public:
  TermWriter(const Store& store, const Operators& operators, const Style& style)
      : store_(store), operators_(operators), style_(style) {
    list_items(store, style.names, names_);
  }

  std::string write(Term root) {
    for (expand({root, style_.priority}); !pending_.empty();) {
      if (style_.brief && text_.size() > 4 * brief_characters) break;
      if (text_.size() > max_text_bytes) throw Diagnostic("InputTooLarge", "a term's text is longer than 64 MiB");
      const Piece piece = pending_.back();
      pending_.pop_back();
      expand(piece);
    }
    if (!style_.brief || count_characters(text_) <= brief_characters) return std::move(text_);
    return std::string(first_characters(text_, brief_characters)) + "...";
  }

 private:
  enum class Role : std::uint8_t { term, operand, text, infix, list_tail, conjunct };
  struct Piece {
    Term term;
    unsigned priority = 0;
    Role role = Role::term;
    const char* text = nullptr;
  };
  // ProbLog writes `f(a; b)`, and reads it back.
  static constexpr unsigned in_argument = 1100;

  [[nodiscard]] Term look(Term term) const {
    while (is_variable(term) && payload(term) < style_.values.size() && style_.values[payload(term)] != none<Term>)
      term = style_.values[payload(term)];
    return term;
  }
  void later(Term term, unsigned priority, Role role = Role::term) { pending_.push_back({term, priority, role}); }
  void later(const char* text) { pending_.push_back({nil, 0, Role::text, text}); }

  /// Keeps `a< -1` from reading as `a <- 1`, and `/` before `*` from opening a comment.
  void put(std::string_view token) {
    if (!open_symbols_.empty() && is_symbol(token.front()) &&
        (token.front() == '*' ||
         operators_.longest_prefix(store_, std::string(open_symbols_).append(token)) != open_symbols_.size()))
      text_ += ' ';
    if (std::exchange(after_prefix_, false) && token == "(") text_ += ' ';  // or it would open arguments
    open_symbols_ = {};
    text_ += token;
  }
  void put_operator(std::string_view name) {
    put(name);
    if (is_symbol(name.back())) open_symbols_ = name;
  }

  [[nodiscard]] bool needs_quotes(Term atom) const {
    const std::string_view name = store_.text(atom);
    if (atom == nil || atom == "!"_atom || atom == "?"_atom) return false;
    const bool bare = store_.was_spelt(atom, Spelling::bare);
    if (name.empty() || (store_.was_spelt(atom, Spelling::quoted) && !bare)) return true;
    if (atom == "<"_atom || atom == "="_atom || atom == ">"_atom) return !bare;
    if (is_symbol(name.front())) return !operators_.find(atom).any();
    const bool starts_word = is_lower(name.front()) || first_character(name).type == CharacterClass::letter;
    return !starts_word || word_length(name) != name.size();
  }

  // Escapes are kept as they were written, so only a bare quote or a last backslash needs one.
  void put_quoted(std::string_view content, char quote) {
    put({&quote, 1});
    for (std::size_t i = 0; i < content.size(); ++i) {
      if (content[i] == '\\' && i + 1 < content.size())
        text_ += content[i++];
      else if (content[i] == quote || content[i] == '\\')
        text_ += '\\';
      text_ += content[i];
    }
    text_ += quote;
  }

  void put_atomic(Term term) {
    switch (store_.kind(term)) {
      case Kind::variable:
        if (payload(term) < names_.size()) return put(store_.text(names_[payload(term)]));
        return put(formatted("X{}", payload(term) + 2));
      case Kind::integer:
        return put(std::to_string(store_.integer_value(term)));
      case Kind::big_integer:
        return put(big_integer_text(store_, term));
      case Kind::real:
        return put(real_text(store_.real_value(term), style_.exact));
      case Kind::string:
        return put_quoted(store_.text(term), '"');
      default:
        return needs_quotes(term) ? put_quoted(store_.text(term), '\'') : put(store_.text(term));
    }
  }

  void put_infix(Term name) {
    const std::string_view text = store_.text(name);
    if (name == ";"_atom) return put("; ");
    if (is_symbol(text.front()) && name != ":-"_atom) return put_operator(text);
    put(" ");
    name == "|"_atom ? put(text) : put_atomic(name);
    put(" ");
  }

  void bracket_if(bool needed) {
    if (!needed) return;
    put("(");
    later(")");
  }

  void expand(Piece piece) {
    const Term term = look(piece.term);
    switch (piece.role) {
      case Role::text:
        return put(piece.text);
      case Role::infix:
        return put_infix(term);
      case Role::list_tail:
        if (term == nil) return;
        put(store_.is_pair(term) ? ", " : " | ");
        return store_.is_pair(term) ? expand_items(term) : later(term, 999);
      case Role::conjunct:
        put(", ");
        return store_.is(term, ","_atom, 2) ? expand_conjuncts(term) : later(term, 999);
      case Role::operand:
      case Role::term:
        break;
    }
    if (store_.is_compound(term)) return expand_compound(term, piece.priority);
    const bool negative = store_.is_number(term) && to_double(store_, Number::of(store_, term)) < 0;
    const bool is_operator = store_.is_atom(term) && operators_.find(term).any() && !needs_quotes(term);
    bracket_if((negative && piece.priority < 200) || (is_operator && piece.role == Role::operand));
    put_atomic(term);
  }

  /// `-1` is a number, and in `- mod` the sign would be an operand.
  [[nodiscard]] bool may_follow_prefix(Term operand) const {
    return !store_.is_number(operand) && !(store_.is_atom(operand) && operators_.find(operand).any());
  }

  void expand_items(Term pair) {
    later(store_.argument(pair, 1), 0, Role::list_tail);
    later(store_.argument(pair, 0), in_argument);
  }
  void expand_conjuncts(Term pair) {
    later(store_.argument(pair, 1), 0, Role::conjunct);
    later(store_.argument(pair, 0), 999);
  }

  void expand_compound(Term term, unsigned priority) {
    const Term name = store_.name(term);
    const auto arguments = store_.arguments(term);
    const OperatorUses& uses = operators_.find(name);
    if (store_.is_pair(term)) {
      put("[");
      later("]");
      expand_items(term);
    } else if (store_.is(term, ","_atom, 2)) {
      bracket_if(true);
      expand_conjuncts(term);
    } else if (store_.is(term, "$aggregate"_atom, 2)) {
      later(">");
      later(arguments[1], 0);
      later("<");
      later(arguments[0], 0);
    } else if (const Operator infix = uses.infix; infix && arguments.size() == 2) {
      bracket_if(infix.priority > priority || (name == "|"_atom && priority <= in_argument));
      later(arguments[1], infix.priority - (infix.fixity == Fixity::xfy ? 0 : 1), Role::operand);
      later(name, 0, Role::infix);
      later(arguments[0], infix.priority - (infix.fixity == Fixity::yfx ? 0 : 1), Role::operand);
    } else if (const Operator prefix = uses.prefix;
               prefix && arguments.size() == 1 && may_follow_prefix(look(arguments[0]))) {
      bracket_if(prefix.priority > priority);
      put_operator(store_.text(name));
      if (open_symbols_.empty()) put(" ");
      after_prefix_ = !open_symbols_.empty();
      later(arguments[0], prefix.priority - (prefix.fixity == Fixity::fy ? 0 : 1));
    } else {
      // `\+(a,b)` would read as the negation of a conjunction, and `[](a)` not at all.
      name == "\\+"_atom || name == "not"_atom || name == nil ? put_quoted(store_.text(name), '\'') : put_atomic(name);
      put("(");
      later(")");
      for (std::size_t i = arguments.size(); i-- > 0;) {
        later(arguments[i], in_argument);
        if (i > 0) later(",");
      }
    }
  }

  const Store& store_;
  const Operators& operators_;
  const Style& style_;
  std::vector<Term> names_;
  std::vector<Piece> pending_;
  std::string text_;
  bool after_prefix_ = false;
  std::string_view open_symbols_;  // the operator that the text ends with
};

}  // namespace

std::string to_text(const Store& store, const Operators& operators, Term term, const Style& style) {
  return TermWriter(store, operators, style).write(term);
}

std::vector<std::string> item_texts(const Store& store, const Operators& operators, Term list, const Style& style) {
  std::vector<std::string> texts;
  for (; store.is_pair(list); list = store.argument(list, 1))
    texts.push_back(to_text(store, operators, store.argument(list, 0), style));
  return texts;
}

}  // namespace propter::term
