#include "foc/read/lexer.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/unicode.hpp"

namespace propter::foc {
namespace {

struct Sign {
  std::string_view spelling;
  Tok kind;
  std::string_view word = {};  ///< of a sign that stands for a name
};

// A sign comes before those that it starts with.
constexpr Sign signs[] = {
    {"->", Tok::maps_to},       {"..", Tok::dots},         {".", Tok::dot},           {"{", Tok::open_brace},
    {"}", Tok::close_brace},    {"[", Tok::open_bracket},  {"]", Tok::close_bracket}, {"::", Tok::chance},
    {":=", Tok::given},         {":>", Tok::partly_given}, {":", Tok::colon},         {"<=>", Tok::equivalent},
    {"<=", Tok::implied_by},    {"<-", Tok::caused_by},    {"<:", Tok::subtype},      {"<", Tok::less},
    {"=>", Tok::implies},       {"=<", Tok::less_equal},   {"=", Tok::equal},         {">>", Tok::partly_given},
    {">=", Tok::greater_equal}, {">", Tok::greater},       {"~=", Tok::unequal},      {"~", Tok::negation},
    {"!", Tok::forall},         {"?", Tok::exists},        {"&", Tok::conjunction},   {"|", Tok::disjunction},
    {"+", Tok::plus},           {"-", Tok::minus},         {"*", Tok::times},         {"/", Tok::slash},
    {"%", Tok::percent},        {"^", Tok::caret},         {"#", Tok::hash},          {"→", Tok::maps_to},
    {"←", Tok::caused_by},      {"∀", Tok::forall},        {"∃", Tok::exists},        {"∧", Tok::conjunction},
    {"∨", Tok::disjunction},    {"¬", Tok::negation},      {"⇒", Tok::implies},       {"⇐", Tok::implied_by},
    {"⇔", Tok::equivalent},     {"≜", Tok::given},         {"⊇", Tok::partly_given},  {"⊆", Tok::subtype},
    {"⨯", Tok::times},          {"×", Tok::times},         {"−", Tok::minus},         {"≠", Tok::unequal},
    {"≤", Tok::less_equal},     {"≥", Tok::greater_equal}, {"∈", Tok::name, "in"},    {"𝔹", Tok::name, "Bool"},
    {"ℤ", Tok::name, "Int"},    {"ℝ", Tok::name, "Real"}};

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_ascii_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_'; }

/// The closing quote or, if there is none, the end of the line. A backslash protects a quote.
const char* find_closing(const char* begin, const char* end, char quote) {
  const char* at = begin;
  while (at != end && *at != '\n' && (*at != quote || at[-1] == '\\')) ++at;
  return at;
}

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    if (is_ascii(text[length])) {
      if (!is_ascii_letter(text[length]) && (length == 0 || !is_digit(text[length]))) break;
      ++length;
      continue;
    }
    const Character next = first_character(text.substr(length));
    const bool letter = next.type == CharacterClass::upper || next.type == CharacterClass::letter;
    const bool continues = next.type == CharacterClass::digit || next.type == CharacterClass::mark;
    if (!letter && (length == 0 || !continues)) break;
    length += next.bytes;
  }
  return length;
}

}  // namespace

bool is_plain_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

void refuse(std::string_view feature, Span span, std::string help) {
  throw Diagnostic("Unsupported", formatted("{} is not supported", feature), span, std::move(help));
}

Lexer::Lexer(const Sources& sources, Span text)
    : start_(sources.text(text).data()),
      at_(start_),
      end_(start_ + (text.end - text.begin)),
      offset_(text.begin),
      taken_end_(text.begin) {
  if (sources.text(text).starts_with("#!")) at_ = std::find(at_, end_, '\n');
  scan();
}

Span Lexer::span_of(const char* begin, const char* end) const {
  return {offset_ + static_cast<std::uint32_t>(begin - start_), offset_ + static_cast<std::uint32_t>(end - start_)};
}

Token Lexer::take() {
  const Token taken = token_;
  taken_end_ = taken.span.end;
  scan();
  return taken;
}

Token Lexer::expect_name(std::string_view wanted) {
  if (!at_name()) fail(wanted);
  return take();
}

void Lexer::expect_full_stop() {
  if (accept(Tok::dot)) return;
  if (!token_.starts_line && !at(Tok::close_brace)) fail("an operator or `.`");
  throw Diagnostic("ParseError", "expected `.` here", {taken_end_, taken_end_}, "end each statement with a full stop");
}

void Lexer::fail(std::string_view wanted, std::string help) const {
  constexpr std::size_t shown = 40;
  const std::string found =
      at(Tok::end) ? "the end of the text" : formatted("`{}`", first_characters(token_.text, shown));
  if (token_.text == "‘" || token_.text == "’" || token_.text == "“" || token_.text == "\"")
    help = "put a name in straight single quotes: 'New York'";
  throw Diagnostic("ParseError", formatted("expected {}, but found {}", wanted, found), token_.span, std::move(help));
}

bool Lexer::skip_comment() {
  const std::string_view rest(at_, end_);
  if (rest.starts_with("//")) {
    at_ += std::min(rest.find_first_of("\r\n"), rest.size());
    return true;
  }
  if (!rest.starts_with("/*")) return false;
  const std::size_t close = rest.find("*/", 2);
  if (close == std::string_view::npos)
    throw Diagnostic("ParseError", "this comment is never closed", span_of(at_, at_ + 2), "end it with */");
  at_ += close + 2;
  return true;
}

void Lexer::skip_blanks() {
  token_.starts_line = false;
  while (at_ != end_) {
    if (*at_ == ' ' || (*at_ >= '\t' && *at_ <= '\r')) {
      token_.starts_line |= *at_ == '\n' || *at_ == '\r';
      ++at_;
    } else if (is_ascii(*at_)) {
      if (*at_ != '/' || !skip_comment()) return;
    } else {
      const Character next = first_character({at_, end_});
      if (next.type != CharacterClass::space) return;
      at_ += next.bytes;
    }
  }
}

void Lexer::scan() {
  skip_blanks();
  const char* const begin = at_;
  token_.text = {};
  if (at_ == end_) {
    token_.kind = Tok::end;
  } else if (is_digit(*at_)) {
    scan_number();
  } else if (*at_ == ',' || *at_ == '(' || *at_ == ')') {
    token_.kind = *at_ == ',' ? Tok::comma : *at_ == '(' ? Tok::open_paren : Tok::close_paren;
    ++at_;
  } else if (*at_ == '\'') {
    scan_quoted();
  } else if (is_ascii_letter(*at_)) {
    token_.kind = Tok::name;
    at_ += name_length({at_, end_});
  } else {
    scan_sign();
  }
  if (token_.text.empty()) token_.text = {begin, at_};
  token_.span = span_of(begin, at_);
}

void Lexer::scan_number() {
  const auto digit_at = [&](std::ptrdiff_t ahead) { return end_ - at_ > ahead && is_digit(at_[ahead]); };
  const auto digits = [&] {
    while (digit_at(0)) ++at_;
  };
  token_.kind = Tok::integer;
  digits();
  if (digit_at(1) && *at_ == '.') {
    token_.kind = Tok::decimal;
    ++at_;
    digits();
  }
  if (at_ != end_ && (*at_ == 'e' || *at_ == 'E') &&
      (digit_at(1) || (digit_at(2) && (at_[1] == '-' || at_[1] == '+')))) {
    token_.kind = Tok::decimal;
    at_ += 2;
    digits();
  }
}

void Lexer::scan_quoted() {
  const char* const close = find_closing(at_ + 1, end_, '\'');
  if (close == end_ || *close != '\'')
    throw Diagnostic("ParseError", "this quote is not closed on its line", span_of(at_, at_ + 1));
  if (close == at_ + 1) throw Diagnostic("ParseError", "a name cannot be empty", span_of(at_, close + 1));
  token_.kind = Tok::quoted;
  token_.text = {at_ + 1, close};
  at_ = close + 1;
}

void Lexer::scan_sign() {
  const std::string_view rest(at_, end_);
  for (const Sign& sign : signs) {
    if (!rest.starts_with(sign.spelling)) continue;
    token_.kind = sign.kind;
    token_.text = sign.word;
    at_ += sign.spelling.size();
    return;
  }
  const std::size_t length = name_length(rest);
  token_.kind = length > 0 ? Tok::name : Tok::other;
  at_ += length > 0 ? length : first_character(rest).bytes;
}

void Lexer::skip_annotations() {
  while (at(Tok::open_bracket)) {
    at_ = std::find(at_, end_, ']');
    if (at_ == end_) throw Diagnostic("ParseError", "this annotation is never closed", token_.span, "end it with ]");
    ++at_;
    scan();
  }
}

void Lexer::skip_braces() {
  if (!at(Tok::open_brace)) fail("`{`");
  for (std::size_t depth = 1; depth > 0;) {
    if (at_ == end_) throw Diagnostic("ParseError", "this `{` is never closed", token_.span, "add the missing }");
    if (*at_ == '/' && skip_comment()) continue;
    const char byte = *at_++;
    if (byte == '{') ++depth;
    if (byte == '}') --depth;
    if (byte == '\'' || byte == '"') {
      const char* const close = find_closing(at_, end_, byte);
      if (close != end_ && *close == byte) at_ = close + 1;
    }
  }
  taken_end_ = span_of(at_, at_).end;
  scan();
}

}  // namespace propter::foc
