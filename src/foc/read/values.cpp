#include "foc/read/values.hpp"

#include <charconv>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/read.hpp"

namespace propter::foc {
namespace {

bool at_number(const Lexer& lexer) { return lexer.at(Tok::integer) || lexer.at(Tok::decimal) || lexer.at(Tok::minus); }

[[noreturn]] void outside_type(const std::string& value, const Type& type, Span span) {
  Diagnostic error("TypeError", formatted("`{}` is not in the type {}", value, type.name), span);
  if (type.listing.known()) error.notes.emplace_back(formatted("{} is listed here", type.name), type.listing);
  if (!type.listing.known() && type.span.known()) error.help = formatted("list the type: {} := {{...}}.", type.name);
  throw Diagnostic(error);
}

/// Also `1/3`, as a model spells a real with no finite decimals.
Value read_real(Lexer& lexer, Reals& reals) {
  const auto read_part = [&] {
    const Element number = read_number(lexer, reals);
    return number.type == int_type ? reals.from_integer(number.value) : number.value;
  };
  const Span start = lexer.peek().span;
  const Value numerator = read_part();
  if (!lexer.accept(Tok::slash)) return numerator;
  if (const auto quotient = reals.divide(numerator, read_part())) return *quotient;
  throw Diagnostic("TypeError", "division by zero", lexer.since(start));
}

}  // namespace

void check_nesting(std::size_t depth, Span span) {
  if (depth > max_nesting)
    throw Diagnostic("InputTooLarge", formatted("this is nested more than {} deep", max_nesting), span,
                     "name a part of it with a symbol of its own");
}

Element read_number(Lexer& lexer, Reals& reals) {
  const bool negative = lexer.accept(Tok::minus);
  if (lexer.at(Tok::hash)) refuse("a Date", lexer.peek().span);
  if (!lexer.at(Tok::integer) && !lexer.at(Tok::decimal)) lexer.fail("a number");
  const Token digits = lexer.take();
  if (digits.kind == Tok::decimal) {
    if (const auto real = reals.from_decimal(digits.text)) return {real_type, negative ? reals.negate(*real) : *real};
    throw Diagnostic("InputTooLarge", "a real has at most 400 digits, and an exponent within ±400", digits.span);
  }
  Value integer = 0;
  if (std::from_chars(digits.text.begin(), digits.text.end(), integer).ec != std::errc())
    throw Diagnostic("InputTooLarge", "this integer does not fit in 64 bits", digits.span);
  return {int_type, negative ? -integer : integer};
}

std::string read_element_spelling(Lexer& lexer, std::size_t depth) {
  check_nesting(depth, lexer.peek().span);
  if (lexer.at(Tok::hash)) refuse("a Date", lexer.peek().span);
  if (at_number(lexer)) {
    const std::string sign = lexer.accept(Tok::minus) ? "-" : "";
    return sign + std::string(lexer.take().text);
  }
  std::string spelling = spelt(lexer.expect_name("an element").text);
  if (lexer.peek().starts_line || !lexer.accept(Tok::open_paren)) return spelling;
  spelling += '(';
  do spelling += read_element_spelling(lexer, depth + 1) + ",";
  while (lexer.accept(Tok::comma));
  lexer.expect(Tok::close_paren, "`,` or `)`");
  spelling.back() = ')';
  return spelling;
}

Value read_value(Lexer& lexer, const Lexicon& lexicon, TypeId type) {
  Theory& theory = lexicon.theory();
  const Type& wanted = theory.types[type];
  const Span start = lexer.peek().span;
  if (wanted.numeric() && at_number(lexer)) {
    const Element number = wanted.sort == Sort::real ? Element{real_type, read_real(lexer, theory.reals)}
                                                     : read_number(lexer, theory.reals);
    if (theory.sort(number.type) == wanted.sort && wanted.domain.contains(number.value)) return number.value;
    outside_type(theory.spell(number.type, number.value), wanted, lexer.since(start));
  }
  const std::string spelling = read_element_spelling(lexer);
  const auto element = lexicon.find_element(unquoted(spelling));
  if (!element || element->type != type) outside_type(spelling, wanted, lexer.since(start));
  return element->value;
}

}  // namespace propter::foc
