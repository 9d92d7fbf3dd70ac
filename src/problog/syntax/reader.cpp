#include "problog/syntax/reader.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/unicode.hpp"
#include "term/number.hpp"

namespace propter::problog {
namespace {

constexpr std::size_t max_clause_variables = 100'000;

bool is_declaration(Term name) {
  return name == "dynamic"_atom || name == "discontiguous"_atom || name == "multifile"_atom || name == "table"_atom;
}

std::string excerpt_of(std::string_view text) {
  const std::string_view shown = first_characters(text.substr(0, text.find_first_of("\r\n")), 60);
  return std::string(shown) + (shown.size() < text.size() ? "..." : "");
}

}  // namespace

std::optional<Statement> Reader::next() {
  advance();
  if (token_.type == Token::Type::end_of_text) return std::nullopt;
  return read(false);
}

Statement Reader::only() {
  advance();
  const Statement statement = read(true);
  advance();
  if (token_.type != Token::Type::end_of_text) unexpected(false);
  return statement;
}

Span Reader::locate(Term part) {
  wanted_ = part;
  next();
  return found_;
}

void Reader::advance() {
  previous_ = token_.span;
  token_ = lexer_.next();
}

Statement Reader::read(bool period_optional) {
  start_ = token_.span.begin;
  names_.clear();
  operands_.clear();
  brackets_.assign(1, {Bracket::Type::statement, nil, {}, 0, 0});
  try {
    for (bool wants_operand = true;; wants_operand = wants_operand ? read_operand() : read_operator()) {
      budget_.poll();
      const bool at_end =
          token_.type == Token::Type::period || (period_optional && token_.type == Token::Type::end_of_text);
      if (at_end && !wants_operand && brackets_.size() == 1) break;
    }
    reduce_all();
  } catch (Diagnostic& error) {
    if (!error.span.known()) error.span = token_.span;
    throw;
  }
  return {
      operands_.back().term, store_.list(names_), static_cast<std::uint32_t>(names_.size()), {start_, token_.span.end}};
}

Term Reader::variable_named(Term name) {
  if (store_.text(name) != "_")
    if (const auto known = std::ranges::find(names_, name); known != names_.end())
      return variable(static_cast<std::uint32_t>(known - names_.begin()));
  if (names_.size() == max_clause_variables)
    throw Diagnostic("InputTooLarge", formatted("a clause has more than {} variables", max_clause_variables));
  names_.push_back(name);
  return variable(static_cast<std::uint32_t>(names_.size() - 1));
}

void Reader::push(Term term, std::uint32_t begin) {
  operands_.push_back({term, begin});
  if (term == wanted_ && !found_.known()) found_ = {begin, previous_.end};
}

bool Reader::open(Bracket::Type type, Term name, Span opening) {
  brackets_.push_back({type, name, opening, operands_.size(), waiting_.size()});
  return true;
}

bool Reader::read_operand() {
  const Token token = token_;
  switch (token.type) {
    case Token::Type::name:
    case Token::Type::quoted_name:
      return read_name(token);
    case Token::Type::constant:
    case Token::Type::variable:
      advance();
      push(token.type == Token::Type::variable ? variable_named(token.term) : token.term, token.span.begin);
      return false;
    case Token::Type::open:
      advance();
      return open(Bracket::Type::group, nil, token.span);
    case Token::Type::open_list:
      advance();
      if (token_.type != Token::Type::close_list) return open(Bracket::Type::list, nil, token.span);
      advance();
      push(nil, token.span.begin);
      return false;
    default:
      unexpected(true);
  }
}

bool Reader::at_operand() const {
  if (token_.type != Token::Type::name)
    return token_.type <= Token::Type::open || token_.type == Token::Type::open_list;
  const OperatorUses& uses = operators_.find(token_.term);
  return !uses.infix || uses.prefix || lexer_.following() == '(';
}

bool Reader::read_name(Token name) {
  const bool quoted = name.type == Token::Type::quoted_name;
  const bool bracket_touches = lexer_.following() == '(';
  if (lexer_.following() == '<' && lexer_.at_aggregate()) {
    advance();
    advance();
    const Term aggregated = variable_named(token_.term);
    advance();
    advance();
    push(store_.compound("$aggregate"_atom, {name.term, aggregated}), name.span.begin);
    return false;
  }
  advance();
  Operator prefix = quoted ? Operator{} : operators_.find(name.term).prefix;
  if (is_declaration(name.term) && operands_.empty() && waiting_.size() == 1 && waiting_.back().name == ":-"_atom)
    prefix = {1150, Fixity::fx};
  // ProbLog reads `\+(a, b)` as the negation of a conjunction.
  const bool is_negation = name.term == "\\+"_atom || name.term == "not"_atom;
  if (prefix && (!bracket_touches || is_negation) && at_operand()) {
    waiting_.push_back({name.term, prefix, name.span.begin});
    return true;
  }
  if (note_spelling_) store_.note_spelling(name.term, quoted ? Spelling::quoted : Spelling::bare);
  if (!bracket_touches) {
    push(name.term, name.span.begin);
    return false;
  }
  advance();
  return open(Bracket::Type::arguments, name.term, {name.span.begin, previous_.end});
}

bool Reader::read_operator() {
  Bracket& bracket = brackets_.back();
  const bool in_list = bracket.type == Bracket::Type::list;
  if (token_.type == Token::Type::close || token_.type == Token::Type::close_list) {
    close();
    return false;
  }
  if ((token_.type == Token::Type::comma && bracket.type >= Bracket::Type::arguments) ||
      (token_.type == Token::Type::bar && bracket.type >= Bracket::Type::list)) {
    if (bracket.type == Bracket::Type::list_tail) unexpected(false);
    reduce_all();
    if (in_list && token_.type == Token::Type::bar) bracket.type = Bracket::Type::list_tail;
    advance();
    return true;
  }
  if (token_.type != Token::Type::name && token_.type != Token::Type::comma && token_.type != Token::Type::bar)
    unexpected(false);
  const Term name = token_.term;
  const OperatorUses& uses = operators_.find(name);
  if (!uses.infix && !uses.postfix) unexpected(false);
  reduce_before(uses.infix ? uses.infix : uses.postfix);
  if (name == ":-"_atom) found_ = {};
  advance();
  waiting_.push_back({name, uses.infix ? uses.infix : uses.postfix, operands_.back().begin});
  if (!uses.infix) reduce();
  return static_cast<bool>(uses.infix);
}

void Reader::reduce() {
  const Waiting top = waiting_.back();
  waiting_.pop_back();
  const Term last = operands_.back().term;
  operands_.pop_back();
  if (top.definition.fixity <= Fixity::yfx) {
    const Term first = operands_.back().term;
    operands_.pop_back();
    push(store_.compound(top.name, {first, last}), top.begin);
  } else {
    const bool is_sign = top.name == "-"_atom && store_.is_number(last);
    push(is_sign ? negate(store_, last) : store_.compound(top.name, {last}), top.begin);
  }
}

void Reader::reduce_before(Operator next) {
  while (waiting_.size() > brackets_.back().waiting) {
    const Operator top = waiting_.back().definition;
    const bool leans_right = top.fixity == Fixity::xfy || top.fixity == Fixity::fy;
    if (top.priority > next.priority || (top.priority == next.priority && leans_right)) return;
    if (top.priority == next.priority && next.fixity != Fixity::yfx && next.fixity != Fixity::yf)
      throw Diagnostic("ParseError",
                       formatted("{} cannot follow {} without brackets", store_.text(token_.term),
                                 store_.text(waiting_.back().name)),
                       token_.span, top.priority == 1200 ? "is the period of the clause before missing?" : "");
    reduce();
  }
}

void Reader::reduce_all() {
  while (waiting_.size() > brackets_.back().waiting) reduce();
}

void Reader::close() {
  const Bracket bracket = brackets_.back();
  const bool is_list = bracket.type >= Bracket::Type::list;
  if (bracket.type == Bracket::Type::statement || is_list != (token_.type == Token::Type::close_list))
    unexpected(false);
  reduce_all();
  brackets_.pop_back();
  items_.clear();
  for (std::size_t i = bracket.operands; i < operands_.size(); ++i) items_.push_back(operands_[i].term);
  operands_.resize(bracket.operands);
  Term term = items_.back();
  if (bracket.type == Bracket::Type::arguments) term = store_.compound(bracket.name, items_);
  if (bracket.type == Bracket::Type::list) term = store_.list(items_);
  if (bracket.type == Bracket::Type::list_tail) term = store_.list(std::span(items_).first(items_.size() - 1), term);
  advance();
  push(term, bracket.opening.begin);
}

void Reader::unexpected(bool wanted_operand) const {
  const Bracket& bracket = brackets_.back();
  const bool at_end = token_.type == Token::Type::end_of_text;
  const std::string found = at_end ? "the end of the text" : excerpt_of(lexer_.text(token_.span));
  const Span after_previous{previous_.end, previous_.end};
  if (wanted_operand)
    throw Diagnostic("ParseError", formatted("expected a term, but found {}", found),
                     at_end && previous_.known() ? after_previous : token_.span);
  if (bracket.type != Bracket::Type::statement) {
    const char closing = bracket.type >= Bracket::Type::list ? ']' : ')';
    Diagnostic error("ParseError", formatted("expected an operator, a comma or {}, but found {}", closing, found),
                     at_end ? after_previous : token_.span);
    error.notes.emplace_back("the bracket opens here", bracket.opening);
    throw error;
  }
  if (token_.type == Token::Type::close || token_.type == Token::Type::close_list)
    throw Diagnostic("ParseError", formatted("this {} closes no bracket", found), token_.span);
  const std::string clause = excerpt_of(lexer_.text({start_, previous_.end}));
  const bool line_ends = at_end || lexer_.text({previous_.end, token_.span.begin}).contains('\n');
  if (line_ends)
    throw Diagnostic("ParseError", formatted("the clause {} has no period at its end", clause), after_previous,
                     "end it with a period, or with a comma if it goes on");
  throw Diagnostic("ParseError", formatted("expected an operator or a period after {}, but found {}", clause, found),
                   token_.span, token_.type == Token::Type::open ? "no space may stand between a name and its (" : "");
}

}  // namespace propter::problog
