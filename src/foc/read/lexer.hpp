// Cuts FO(C) text into tokens, on demand. Unicode spellings become the same tokens as their ASCII ones.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace propter::foc {

enum class Tok : std::uint8_t {
  end,
  name,
  quoted,  ///< its text is what stands between the quotes
  integer,
  decimal,
  open_paren,
  close_paren,
  open_brace,
  close_brace,
  open_bracket,
  close_bracket,
  comma,
  dot,
  dots,
  colon,
  chance,        ///< ::
  given,         ///< :=
  partly_given,  ///< :>
  subtype,       ///< <:
  maps_to,       ///< ->
  caused_by,     ///< <-
  forall,
  exists,
  negation,
  conjunction,
  disjunction,
  implies,
  implied_by,
  equivalent,
  equal,
  unequal,
  less,
  less_equal,
  greater,
  greater_equal,
  plus,
  minus,
  times,
  slash,
  percent,
  caret,
  hash,
  other,
};

struct Token {
  Tok kind = Tok::end;
  bool starts_line = false;
  std::string_view text;
  Span span;
};

/// Whether the text can be written without quotes.
[[nodiscard]] bool is_plain_name(std::string_view text);

/// Cheap to copy, which is how a parser looks ahead.
class Lexer {
 public:
  Lexer(const Sources& sources, Span text);

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] bool at(Tok kind) const { return token_.kind == kind; }
  [[nodiscard]] bool at(std::string_view word) const { return token_.kind == Tok::name && token_.text == word; }
  [[nodiscard]] bool at_name() const { return at(Tok::name) || at(Tok::quoted); }
  /// From `start` to the end of the last token taken.
  [[nodiscard]] Span since(Span start) const { return {start.begin, taken_end_}; }

  Token take();
  template <class What>
  bool accept(What what) {
    if (!at(what)) return false;
    take();
    return true;
  }
  /// `wanted` completes "expected ...".
  template <class What>
  Token expect(What what, std::string_view wanted) {
    if (!at(what)) fail(wanted);
    return take();
  }
  Token expect_name(std::string_view wanted);
  void expect_full_stop();
  [[noreturn]] void fail(std::string_view wanted, std::string help = {}) const;

  /// Passes `[any text]`, as often as it comes.
  void skip_annotations();
  /// At a `{`, passes all up to the matching `}` without making tokens of it.
  void skip_braces();

 private:
  void scan();
  void skip_blanks();
  bool skip_comment();
  void scan_number();
  void scan_quoted();
  void scan_sign();
  [[nodiscard]] Span span_of(const char* begin, const char* end) const;

  const char* start_;
  const char* at_;
  const char* end_;
  std::uint32_t offset_;
  std::uint32_t taken_end_;
  Token token_;
};

/// Throws the diagnostic for a feature of FO(·) that Propter does not have.
[[noreturn]] void refuse(std::string_view feature, Span span, std::string help = {});

}  // namespace propter::foc
