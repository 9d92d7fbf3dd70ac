#include "foc/read/outline.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::foc {
namespace {

class OutlineReader {
 public:
  OutlineReader(Lexicon& lexicon, Budget& budget) : lexicon_(lexicon), budget_(budget) {}

  void read_blocks(Lexer lexer) {
    while (!lexer.at(Tok::end)) {
      budget_.poll();
      if (lexer.accept("vocabulary")) {
        note_vocabulary(lexer);
      } else if (lexer.accept("theory")) {
        for (open_block(lexer); !lexer.accept(Tok::close_brace);) note_statement(lexer);
      } else if (lexer.accept("structure")) {
        for (open_block(lexer); !lexer.accept(Tok::close_brace);) note_interpretation(lexer);
      } else if (lexer.accept("procedure") || lexer.accept("display")) {
        while (!lexer.at(Tok::open_brace) && !lexer.at(Tok::end)) lexer.take();
        lexer.skip_braces();
      } else if (lexer.at("template")) {
        refuse("a template", lexer.peek().span);
      } else {
        lexer.fail("`vocabulary`, `theory` or `structure`");
      }
    }
  }

  Outline finish() {
    for (const Token& use : vocabulary_uses_)
      if (!std::ranges::contains(vocabularies_, use.text))
        throw Diagnostic("UnknownSymbol", formatted("unknown vocabulary `{}`", use.text), use.span,
                         vocabularies_.empty() ? "give the file with the vocabulary too"
                                               : formatted("did you mean `{}`?", vocabularies_.back()));
    if (vocabularies_.empty())
      throw Diagnostic("ParseError", "the input has no vocabulary", {},
                       "start with `vocabulary V { ... }`, or give that file too");
    lexicon_.theory().vocabulary = vocabularies_.back();
    for (Signature& signature : signatures_) {
      Symbol symbol{.result = lexicon_.type(signature.result)};
      for (const Token& argument : signature.arguments) symbol.arguments.push_back(lexicon_.type(argument));
      for (const Token& name : signature.names) {
        symbol.name = spelt(name.text);
        symbol.span = name.span;
        if (signature.of_variable) lexicon_.add_variable(name, symbol.result);
        if (!signature.of_variable) lexicon_.add_symbol(symbol);
      }
    }
    return std::move(outline_);
  }

 private:
  /// Resolved once all types are declared.
  struct Signature {
    std::vector<Token> names;
    std::vector<Token> arguments;
    Token result;
    bool of_variable = false;
  };

  void open_block(Lexer& lexer) {
    lexer.accept(Tok::name);
    if (lexer.accept(Tok::colon)) vocabulary_uses_.push_back(lexer.expect(Tok::name, "the name of a vocabulary"));
    lexer.expect(Tok::open_brace, "`{`");
  }

  void note_vocabulary(Lexer& lexer) {
    vocabularies_.push_back(lexer.at(Tok::name) ? lexer.take().text : "V");
    lexer.expect(Tok::open_brace, "`{`");
    while (lexer.skip_annotations(), !lexer.accept(Tok::close_brace)) {
      budget_.poll();
      const Token first = lexer.expect_name("a declaration or `}`");
      const bool keyword = first.kind == Tok::name && lexer.at_name();
      if (keyword && first.text == "type") {
        note_type(lexer);
      } else if (keyword && first.text == "import") {
        vocabulary_uses_.push_back(lexer.take());
      } else if (keyword && first.text == "var") {
        const Token name = lexer.take();
        lexer.expect("in", "`in`");
        signatures_.push_back({{name}, {}, type_name(lexer), true});
      } else {
        note_signature(lexer, first);
      }
      lexer.accept(Tok::dot);
    }
  }

  static Token type_name(Lexer& lexer) {
    if (lexer.at("Concept")) refuse("the type Concept", lexer.peek().span);
    return lexer.expect_name("a type");
  }

  void note_type(Lexer& lexer) {
    const Token name = lexer.take();
    const TypeId type = lexicon_.add_type(name);
    if (lexer.accept(Tok::given)) {
      outline_.interpretations.push_back({name, true, true, lexer});
      if (lexer.accept("constructed")) lexer.expect("from", "`from`");
      lexer.skip_braces();
    }
    if (!lexer.accept(Tok::subtype)) return;
    const Token parent = type_name(lexer);
    if (parent.text != "Int" && parent.text != "Real")
      refuse(formatted("a subtype of {}", parent.text), parent.span, "use a predicate on the larger type");
    lexicon_.theory().types[type].sort = parent.text == "Int" ? Sort::integer : Sort::real;
  }

  void note_signature(Lexer& lexer, const Token& first) {
    Signature signature{{first}};
    while (lexer.accept(Tok::comma)) signature.names.push_back(lexer.expect_name("the name of a symbol"));
    if (!lexer.accept(Tok::colon)) lexer.fail("`:`", "declare a symbol as in `edge: Node * Node -> Bool`");
    if (lexer.at("partial"))
      refuse("a partial function", lexer.peek().span, "use a predicate, or add a value for `none`");
    lexer.accept("total");
    const bool bracketed = lexer.accept(Tok::open_paren);
    if (lexer.at_name()) {
      do signature.arguments.push_back(type_name(lexer));
      while (lexer.accept(Tok::times));
    }
    if (bracketed) lexer.expect(Tok::close_paren, "`*` or `)`");
    if (!lexer.accept(Tok::maps_to)) lexer.fail("`->`", "a symbol without arguments is declared as in `p: () -> Bool`");
    signature.result = type_name(lexer);
    if (lexer.at(Tok::open_paren))
      refuse("a restricted domain or codomain", lexer.peek().span, "state it in a sentence");
    signatures_.push_back(std::move(signature));
  }

  void note_interpretation(Lexer& lexer) {
    budget_.poll();
    const Token name = lexer.expect_name("the name of a type or a symbol, or `}`");
    if (!lexer.at(Tok::given) && !lexer.at(Tok::partly_given)) lexer.fail("`:=` or `:>`");
    const bool full = lexer.take().kind == Tok::given;
    outline_.interpretations.push_back({name, full, false, lexer});
    while (!lexer.at(Tok::dot) && !lexer.at(Tok::close_brace) && !lexer.at(Tok::end)) {
      if (lexer.at(Tok::open_brace)) {
        lexer.skip_braces();
        if (!lexer.at("else")) break;
      }
      lexer.take();
    }
    lexer.expect_full_stop();
  }

  void note_statement(Lexer& lexer) {
    lexer.skip_annotations();
    Lexer ahead = lexer;
    ahead.take();
    if (lexer.at_name() && (ahead.at(Tok::given) || ahead.at(Tok::partly_given))) return note_interpretation(lexer);
    outline_.statements.push_back(lexer);
    const bool causal = lexer.at("causal") && ahead.at(Tok::open_brace);
    const bool block = causal || lexer.at(Tok::open_brace);
    if (causal) lexer.take();
    // Sentences have only `{ }` and annotations to look out for. The statement's own reader finds any other fault.
    for (std::size_t depth = 0;;) {
      budget_.poll();
      if (!causal) lexer.skip_annotations();
      if (lexer.at(Tok::end)) lexer.fail("`}`");
      if (lexer.at(Tok::close_brace) && depth == 0) return;
      const Tok kind = lexer.take().kind;
      depth += kind == Tok::open_brace ? 1 : 0;
      depth -= kind == Tok::close_brace ? 1 : 0;
      if (depth == 0 && (block || kind == Tok::dot)) break;
    }
    if (block) lexer.accept(Tok::dot);
  }

  Lexicon& lexicon_;
  Budget& budget_;
  Outline outline_;
  std::vector<Signature> signatures_;
  std::vector<std::string_view> vocabularies_;
  std::vector<Token> vocabulary_uses_;
};

}  // namespace

Outline read_outline(const Sources& sources, std::span<const Span> texts, Lexicon& lexicon, Budget& budget) {
  OutlineReader reader(lexicon, budget);
  for (const Span text : texts) reader.read_blocks(Lexer(sources, text));
  return reader.finish();
}

}  // namespace propter::foc
