#include "problog/syntax/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/unicode.hpp"
#include "term/number.hpp"

namespace propter::problog {
namespace {

bool is_layout(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

bool is_digit_of(char c, unsigned base) {
  return is_digit(c) ? static_cast<unsigned>(c - '0') < base : base == 16 && (c | ' ') >= 'a' && (c | ' ') <= 'f';
}

}  // namespace

Token Lexer::take(Token::Type type, std::size_t length, Term term) {
  at_ += length;
  return {type, term, span(at_ - length, at_)};
}

void Lexer::skip_layout() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (is_layout(c)) {
      ++at_;
    } else if (c == '%') {
      while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
    } else if (c == '/' && peek(1) == '*') {
      const std::size_t end = text_.find("*/", at_ + 2);
      if (end == std::string_view::npos)
        throw Diagnostic("ParseError", "this comment never ends", span(at_, at_ + 2), "close it with */");
      at_ = end + 2;
    } else if (!is_ascii(c) && first_character(text_.substr(at_)).type == CharacterClass::space) {
      at_ += first_character(text_.substr(at_)).bytes;
    } else {
      return;
    }
  }
}

Token Lexer::next() {
  skip_layout();
  if (at_ == text_.size()) return take(Token::Type::end_of_text, 0);
  const char c = text_[at_];
  if (is_lower(c)) return word(Token::Type::name);
  switch (c) {
    case '(':
      return take(Token::Type::open, 1);
    case ')':
      return take(Token::Type::close, 1);
    case '[':
      return take(Token::Type::open_list, 1);
    case ']':
      return take(Token::Type::close_list, 1);
    case ',':
      return take(Token::Type::comma, 1, ","_atom);
    case '|':
      return take(Token::Type::bar, 1, "|"_atom);
    case ';':
      return take(Token::Type::name, 1, ";"_atom);
    case '!':
      return take(Token::Type::name, 1, "!"_atom);
    case '\'':
    case '"':
      return quoted(c);
    case '.':
      if (is_digit(peek(1))) return number();
      if (peek(1) == '(') return take(Token::Type::name, 1, "."_atom);
      if (is_lower(peek(1)) || is_upper(peek(1)))
        throw Diagnostic("ParseError", "a period ends a clause, so a space must follow it", span(at_, at_ + 1),
                         "put a name that holds a period in single quotes");
      return take(Token::Type::period, 1);
    default:
      break;
  }
  if (is_digit(c)) return number();
  if (is_upper(c) || c == '_') return word(Token::Type::variable);
  return is_symbol(c) ? symbols() : unusual();
}

Token Lexer::word(Token::Type type) {
  const std::size_t length = word_length(text_.substr(at_));
  return take(type, length, store_.atom(text_.substr(at_, length)));
}

Token Lexer::unusual() {
  const Character character = first_character(text_.substr(at_));
  if (character.type == CharacterClass::upper) return word(Token::Type::variable);
  if (character.type == CharacterClass::letter) return word(Token::Type::name);
  const bool curly_quote = character.code >= U'‘' && character.code <= U'‟';
  const std::string_view shown = character.code < U' ' ? "" : text_.substr(at_, character.bytes);
  throw Diagnostic("ParseError",
                   formatted("unexpected character {} (U+{:04X})", shown, static_cast<unsigned>(character.code)),
                   span(at_, at_ + character.bytes),
                   curly_quote ? "use straight quotes: ' or \"" : "put a name that holds it in single quotes");
}

Token Lexer::integer(std::size_t prefix, unsigned base) {
  std::size_t length = prefix;
  while (is_digit_of(peek(length), base)) ++length;
  const std::string_view digits = text_.substr(at_ + prefix, length - prefix);
  std::int64_t value = 0;
  const bool fits = std::from_chars(digits.begin(), digits.end(), value, static_cast<int>(base)).ec == std::errc{};
  return take(Token::Type::constant, length, fits ? store_.integer(value) : parse_integer(store_, digits, base));
}

Token Lexer::number() {
  if (peek(0) == '0') {
    const unsigned base = peek(1) == 'x' ? 16 : peek(1) == 'o' ? 8 : peek(1) == 'b' ? 2 : 0;
    if (is_digit_of(peek(2), base)) return integer(2, base);
    if (peek(1) == '\'' && peek(2) != '\0') {
      const Character character = first_character(text_.substr(at_ + 2));
      return take(Token::Type::constant, 2 + character.bytes, small(character.code));
    }
  }
  std::size_t length = 0;
  const auto skip_digits = [&](std::size_t from) {
    for (length = from; is_digit(peek(length));) ++length;
  };
  skip_digits(0);
  const std::size_t whole = length;
  if (peek(length) == '.' && is_digit(peek(length + 1))) skip_digits(length + 1);
  if (peek(length) == 'e' || peek(length) == 'E') {
    const std::size_t first = length + (peek(length + 1) == '-' || peek(length + 1) == '+' ? 2 : 1);
    if (is_digit(peek(first))) skip_digits(first);
  }
  if (length == whole) return integer(0, 10);
  double value = 0;
  if (std::from_chars(text_.data() + at_, text_.data() + at_ + length, value).ec != std::errc{})
    throw Diagnostic("ParseError", "this number is outside the range of a float", span(at_, at_ + length));
  return take(Token::Type::constant, length, store_.real(value));
}

// As in ProbLog, an escape other than that of the quote stays as it is written.
Token Lexer::quoted(char quote) {
  std::string content;
  std::size_t length = 1;
  for (; peek(length) != quote || peek(length + 1) == quote; ++length) {
    if (at_ + length >= text_.size())
      throw Diagnostic("ParseError", "this quotation never ends", span(at_, at_ + 1),
                       formatted("close it with {}", quote));
    if (peek(length) == '\\' && peek(length + 1) != quote)
      content += text_[at_ + length++];
    else if (peek(length) == '\\' || peek(length) == quote)
      ++length;
    content += peek(length);
  }
  return quote == '"' ? take(Token::Type::constant, length + 1, store_.string(content))
                      : take(Token::Type::quoted_name, length + 1, store_.atom(content));
}

Token Lexer::symbols() {
  if (peek(0) == ':' && peek(1) == ':' && !is_symbol(peek(2))) return take(Token::Type::name, 2, "::"_atom);
  constexpr std::size_t longest_run = 32;
  std::size_t run = 1;
  while (run < longest_run && is_symbol(peek(run))) ++run;
  // A run that is a whole argument is one name, as in `op(700, xfx, ===>)`.
  const std::size_t previous = at_ == 0 ? std::string_view::npos : text_.find_last_not_of(' ', at_ - 1);
  const bool alone = previous != std::string_view::npos && std::string_view("(,[").contains(text_[previous]) &&
                     std::string_view("),]").contains(peek(run));
  std::size_t length = alone ? run : operators_.longest_prefix(store_, text_.substr(at_, run));
  if (length == 0 && peek(0) == '?') length = 1;
  if (length == 0)
    throw Diagnostic("ParseError", formatted("{} is not an operator", text_.substr(at_, run)), span(at_, at_ + run));
  return take(Token::Type::name, length, store_.atom(text_.substr(at_, length)));
}

bool Lexer::at_aggregate() const {
  if (peek(0) != '<' || !(is_upper(peek(1)) || peek(1) == '_')) return false;
  std::size_t ahead = 1 + word_length(text_.substr(at_ + 1));
  if (peek(ahead++) != '>') return false;
  while (is_layout(peek(ahead))) ++ahead;
  return peek(ahead) == ')' || peek(ahead) == ',';
}

Term parse_number(Store& store, std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || !is_digit(text[text.size() > 1 && text.front() == '.' ? 1 : 0])) return none<Term>;
  const Operators operators;
  Token token;
  try {
    token = Lexer(store, operators, text, 0).next();
  } catch (const Diagnostic&) {
    return none<Term>;
  }
  if (token.span.end != text.size()) return none<Term>;
  return negative ? negate(store, token.term) : token.term;
}

}  // namespace propter::problog
