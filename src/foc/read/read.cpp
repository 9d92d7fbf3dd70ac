#include "foc/read.hpp"

#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/read/data_files.hpp"
#include "foc/read/formulas.hpp"
#include "foc/read/listings.hpp"
#include "foc/read/outline.hpp"
#include "foc/read/statements.hpp"
#include "foc/read/tables.hpp"
#include "foc/read/types.hpp"
#include "foc/universe.hpp"

namespace propter::foc {
namespace {

Expression read_whole_expression(Theory& theory, const Sources& sources, Span text) {
  Lexicon lexicon(theory);
  Lexer lexer(sources, text);
  Expression expression = FormulaParser(lexer, lexicon).formula();
  lexer.accept(Tok::dot);
  lexer.expect(Tok::end, "an operator");
  return expression;
}

/// Only a type that New fills may go unlisted: for any other, that is more likely a missing file than an empty type.
void check_listed(const Theory& theory) {
  const IdVector<TypeId, bool> created = created_types(theory);
  for (const TypeId id : theory.types.ids())
    if (const Type& type = theory.types[id]; id > real_type && !type.listing.known() && !created[id])
      throw Diagnostic("TypeError", formatted("the elements of {} are not listed", type.name), type.span,
                       formatted("list them here or in a structure: {} := {{a, b}}", type.name));
}

}  // namespace

Theory read_theory(const Sources& sources, std::span<const Span> texts, Budget& budget,
                   std::span<const DataFile> data) {
  budget.enter("parsing");
  Theory theory;
  Lexicon lexicon(theory);
  const Outline outline = read_outline(sources, texts, lexicon, budget);
  DataFiles files(data, lexicon, budget);

  IdVector<TypeId, std::vector<const Interpretation*>> listings(theory.types.size());
  std::vector<const Interpretation*> tables;
  for (const Interpretation& entry : outline.interpretations) {
    const auto type = lexicon.find_type(entry.name.text);
    // A word that names both a type and a symbol means the type only while that is unlisted.
    const bool lists =
        type && (entry.in_vocabulary || listings[*type].empty() || !lexicon.find_symbol(entry.name.text));
    (lists ? listings[*type] : tables).push_back(&entry);
  }
  for (const TypeId type : theory.types.ids()) {
    for (const Interpretation* listing : listings[type]) read_listing(type, *listing, lexicon, budget);
    if (type > real_type && listings[type].empty()) files.list(type);
  }
  for (const Interpretation* entry : tables) {
    const SymbolId symbol = lexicon.symbol(entry->name);
    give(theory, symbol, read_table(symbol, *entry, lexicon, budget));
  }
  files.give_tables();
  for (const Lexer& statement : outline.statements) {
    budget.poll();
    read_statement(statement, lexicon, budget);
  }
  check_listed(theory);
  return theory;
}

Expression read_formula(Theory& theory, const Sources& sources, Span text) {
  Expression formula = read_whole_expression(theory, sources, text);
  check_formula(theory, formula);
  return formula;
}

Expression read_number_term(Theory& theory, const Sources& sources, Span text) {
  Expression term = read_whole_expression(theory, sources, text);
  check_number_term(theory, term);
  return term;
}

}  // namespace propter::foc
