// ProbLog text as tokens.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/source.hpp"
#include "problog/terms.hpp"
#include "term/operators.hpp"

namespace propter::problog {

struct Token {
  enum class Type : std::uint8_t {
    name,
    quoted_name,
    variable,  ///< `term` is its name
    constant,
    open,
    close,
    open_list,
    close_list,
    comma,
    bar,
    period,
    end_of_text,
  };
  Type type = Type::end_of_text;
  Term term = nil;
  Span span;
};

class Lexer {
 public:
  /// `text` is what stands at `begin` in the sources.
  Lexer(Store& store, const Operators& operators, std::string_view text, std::uint32_t begin)
      : store_(store), operators_(operators), text_(text), begin_(begin) {}

  Token next();
  /// The character right after the last token.
  [[nodiscard]] char following() const { return peek(0); }
  /// Whether the text goes on like `<X>)`, the rest of an aggregate in a head.
  [[nodiscard]] bool at_aggregate() const;
  [[nodiscard]] std::string_view text(Span span) const {
    return text_.substr(span.begin - begin_, span.end - span.begin);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  [[nodiscard]] Span span(std::size_t from, std::size_t to) const {
    return {begin_ + static_cast<std::uint32_t>(from), begin_ + static_cast<std::uint32_t>(to)};
  }
  Token take(Token::Type type, std::size_t length, Term term = nil);
  void skip_layout();
  Token word(Token::Type type);
  Token number();
  Token integer(std::size_t prefix, unsigned base);
  Token quoted(char quote);
  Token symbols();
  Token unusual();

  Store& store_;
  const Operators& operators_;
  std::string_view text_;
  std::uint32_t begin_;
  std::size_t at_ = 0;
};

/// The number that all of `text` spells, with an optional sign, or `none<Term>`.
[[nodiscard]] Term parse_number(Store& store, std::string_view text);

}  // namespace propter::problog
