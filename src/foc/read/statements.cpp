#include "foc/read/statements.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/read/formulas.hpp"
#include "foc/read/types.hpp"

namespace propter::foc {
namespace {

class EffectParser {
 public:
  EffectParser(Lexer& lexer, Lexicon& lexicon) : lexer_(lexer), formulas_(lexer, lexicon) {}

  Effect effect() {
    const FormulaParser::Level level(formulas_);
    const Span start = lexer_.peek().span;
    Effect cause = either();
    if (!lexer_.accept(Tok::caused_by)) return cause;
    Effect result{.kind = EffectKind::conditional, .formula = formulas_.formula(), .span = lexer_.since(start)};
    result.parts.push_back(std::move(cause));
    return result;
  }

 private:
  /// `weighted` marks `p:: C` with no brackets round it, whose chance an `Or` takes over.
  struct Unit {
    Effect effect;
    bool weighted = false;
  };

  Effect either() {
    const Span start = lexer_.peek().span;
    std::vector<Unit> branches;
    do branches.push_back(both());
    while (lexer_.accept("Or"));
    if (branches.size() == 1) return std::move(branches[0].effect);
    Effect result{.kind = EffectKind::either, .span = lexer_.since(start)};
    for (auto& [branch, weighted] : branches) {
      if (weighted != branches[0].weighted)
        throw Diagnostic("ParseError", "either every branch of an Or has a probability, or none has", branch.span,
                         "`::` binds to one unit: write 0.3:: (a() And b()) for a branch with several effects");
      if (weighted) result.weights.push_back(std::move(branch.weights[0]));
      result.parts.push_back(std::move(weighted ? branch.parts[0] : branch));
    }
    return result;
  }

  Unit both() {
    const Span start = lexer_.peek().span;
    Unit first = unit();
    if (!lexer_.at("And")) return first;
    Effect result{.kind = EffectKind::both};
    result.parts.push_back(std::move(first.effect));
    while (lexer_.accept("And")) result.parts.push_back(unit().effect);
    result.span = lexer_.since(start);
    return {std::move(result)};
  }

  Unit unit() {
    lexer_.skip_annotations();
    const Span start = lexer_.peek().span;
    if (at_binder(lexer_)) return {quantified()};
    if (at_weight()) {
      const FormulaParser::Level level(formulas_);
      Effect result{.kind = EffectKind::either};
      result.weights.push_back(formulas_.term());
      lexer_.expect(Tok::chance, "`::`");
      result.parts.push_back(unit().effect);
      result.span = lexer_.since(start);
      return {std::move(result), true};
    }
    if (lexer_.accept(Tok::open_paren)) {
      Effect inner = effect();
      lexer_.expect(Tok::close_paren, "`And`, `Or`, `<-` or `)`");
      return {std::move(inner)};
    }
    if (!lexer_.at_name())
      lexer_.fail("an effect", "an effect is an atom, or starts with All, Select, New or a probability");
    Effect atom{.formula = formulas_.application(), .span = lexer_.since(start)};
    if (lexer_.at(Tok::conjunction) || lexer_.at(Tok::disjunction))
      lexer_.fail("`And`, `Or`, `<-` or `.`", "effects are joined by And and Or");
    if (lexer_.at(Tok::equal))
      lexer_.fail("`And`, `Or`, `<-` or `.`", "an effect is a predicate atom: define a function in a definition { }");
    return {std::move(atom)};
  }

  static bool at_binder(const Lexer& lexer) { return lexer.at("All") || lexer.at("Select") || lexer.at("New"); }

  /// A term may start as an atom or a bracketed effect does; only a `::` at the same depth tells it from them.
  [[nodiscard]] bool at_weight() const {
    Lexer ahead = lexer_;
    for (int depth = 0; depth >= 0; ahead.take()) {
      if (ahead.at(Tok::chance)) return depth == 0;
      if (at_binder(ahead) || ahead.at("And") || ahead.at("Or") || ahead.at(Tok::caused_by) || ahead.at(Tok::dot) ||
          ahead.at(Tok::end))
        return false;
      depth += ahead.at(Tok::open_paren) ? 1 : ahead.at(Tok::close_paren) ? -1 : 0;
    }
    return false;
  }

  Effect quantified() {
    const Token word = lexer_.take();
    Effect result{.kind = word.text == "All"      ? EffectKind::all
                          : word.text == "Select" ? EffectKind::select
                                                  : EffectKind::create};
    const Binder binder = formulas_.bind();
    result.variables = binder.variables;
    if (result.kind == EffectKind::create && (!binder.guards.empty() || lexer_.at(Tok::open_bracket)))
      throw Diagnostic("ParseError", "New takes a type, and no qualification", lexer_.since(word.span));
    if (lexer_.accept(Tok::open_bracket)) {
      result.formula = formulas_.formula();
      lexer_.expect(Tok::close_bracket, "an operator or `]`");
    }
    result.formula = binder.guarding(std::move(result.formula));
    if (result.kind == EffectKind::select && lexer_.accept("by")) result.weights.push_back(formulas_.term());
    lexer_.expect(Tok::colon, "`:`");
    result.parts.push_back(effect());
    formulas_.unbind(binder);
    result.span = lexer_.since(word.span);
    return result;
  }

  Lexer& lexer_;
  FormulaParser formulas_;
};

DefiningRule read_rule(Lexer& lexer, Lexicon& lexicon) {
  FormulaParser formulas(lexer, lexicon);
  const Span start = lexer.peek().span;
  Binder all;
  while (lexer.accept(Tok::forall)) {
    const Binder binder = formulas.bind();
    lexer.expect(Tok::colon, "`in`, `,` or `:`");
    all.variables.append_range(binder.variables);
    all.guards.append_range(binder.guards);
  }
  lexer.skip_annotations();
  DefiningRule rule{.variables = all.variables, .head = formulas.application()};
  if (lexer.accept(Tok::equal) || lexer.accept(Tok::given)) rule.value = formulas.term();
  if (lexer.accept(Tok::caused_by) || lexer.accept("if")) rule.body = formulas.formula();
  rule.body = all.guarding(std::move(rule.body));
  rule.span = lexer.since(start);
  lexer.expect_full_stop();
  check_types(lexicon.theory(), rule);
  return rule;
}

Definition read_definition(Lexer& lexer, Lexicon& lexicon, Budget& budget) {
  Definition definition{.span = lexer.take().span};
  if (lexer.at(Tok::open_paren)) {
    const Span start = lexer.take().span;
    std::string mode;
    while (lexer.at(Tok::name) || lexer.at(Tok::minus)) mode += lexer.take().text;
    lexer.expect(Tok::close_paren, "`)`");
    if (mode != "well-founded" && mode != "recursive")
      refuse(formatted("a ({}) definition", mode), lexer.since(start),
             "definitions are read under the well-founded semantics");
  }
  while (lexer.skip_annotations(), !lexer.accept(Tok::close_brace)) {
    budget.poll();
    definition.rules.push_back(read_rule(lexer, lexicon));
  }
  return definition;
}

}  // namespace

void read_statement(Lexer lexer, Lexicon& lexicon, Budget& budget) {
  Theory& theory = lexicon.theory();
  Lexer block = lexer;
  if (block.accept("causal") && block.accept(Tok::open_brace)) {
    while (!block.accept(Tok::close_brace)) {
      budget.poll();
      theory.laws.push_back(EffectParser(block, lexicon).effect());
      block.expect_full_stop();
      check_types(theory, theory.laws.back());
    }
  } else if (lexer.at(Tok::open_brace)) {
    theory.definitions.push_back(read_definition(lexer, lexicon, budget));
  } else {
    const Span start = lexer.peek().span;
    theory.sentences.push_back(FormulaParser(lexer, lexicon).formula());
    theory.sentences.back().span = lexer.since(start);
    if (lexer.at(Tok::caused_by)) lexer.fail("`.`", "a rule belongs in a definition { } or a causal { } block");
    lexer.expect_full_stop();
    check_formula(theory, theory.sentences.back());
  }
}

}  // namespace propter::foc
