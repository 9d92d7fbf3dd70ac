// Tokens as terms, by operator precedence. Its stacks are on the heap, so nesting has no limit of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "problog/syntax/lexer.hpp"

namespace propter::problog {

/// What stands between two periods.
struct Statement {
  Term term = nil;
  Term names = nil;  ///< a list with the name of each variable, by its number
  std::uint32_t variables = 0;
  Span span;
};

class Reader {
 public:
  Reader(Store& store, const Operators& operators, const Sources& sources, Span text, Budget& budget)
      : store_(store),
        operators_(operators),
        lexer_(store, operators, sources.text(text), text.begin),
        budget_(budget) {}

  /// Nothing at the end of the text.
  std::optional<Statement> next();
  /// The whole text as one term, with or without a period.
  Statement only();
  /// Where the next statement's body has `part`, or nowhere. Terms do not carry places, so errors read again.
  Span locate(Term part);
  /// A library's spelling of an atom is not the user's.
  void ignore_spelling() { note_spelling_ = false; }

 private:
  struct Operand {
    Term term;
    std::uint32_t begin;
  };
  struct Waiting {
    Term name;
    Operator definition;
    std::uint32_t begin;
  };
  struct Bracket {
    enum class Type : std::uint8_t { statement, group, arguments, list, list_tail };
    Type type;
    Term name;
    Span opening;
    std::size_t operands, waiting;  // the heights of the stacks outside it
  };

  Statement read(bool period_optional);
  void advance();
  /// Each returns whether an operand comes next.
  bool read_operand();
  bool read_name(Token name);
  bool read_operator();
  bool open(Bracket::Type type, Term name, Span opening);
  void close();
  void push(Term term, std::uint32_t begin);
  void reduce();
  void reduce_before(Operator next);
  void reduce_all();
  Term variable_named(Term name);
  [[nodiscard]] bool at_operand() const;
  [[noreturn]] void unexpected(bool wanted_operand) const;

  Store& store_;
  const Operators& operators_;
  Lexer lexer_;
  Budget& budget_;
  Token token_;
  Span previous_;
  std::uint32_t start_ = 0;
  std::vector<Operand> operands_;
  std::vector<Waiting> waiting_;
  std::vector<Bracket> brackets_;
  std::vector<Term> names_, items_;
  bool note_spelling_ = true;
  Term wanted_ = none<Term>;
  Span found_;
};

}  // namespace propter::problog
