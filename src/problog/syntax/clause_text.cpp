#include "problog/syntax/clause_text.hpp"

#include "problog/program/clause_builder.hpp"

namespace propter::problog {

std::string body_text(const Store& store, const Operators& operators, Term body, Style style) {
  std::vector<Term> goals;
  flatten(store, body, ","_atom, goals);
  style.priority = goals.size() == 1 ? 1100 : 999;
  std::string text;
  for (const Term goal : goals) text += (text.empty() ? "" : ", ") + to_text(store, operators, goal, style);
  return text;
}

std::string clause_text(const Store& store, const Operators& operators, Term clause, const Style& style) {
  std::string text;
  if (is_directive(store, clause))
    text = ":- " + body_text(store, operators, store.argument(clause, 0), style);
  else if (is_rule(store, clause))
    text = to_text(store, operators, store.argument(clause, 0), style) + " :- " +
           body_text(store, operators, store.argument(clause, 1), style);
  else
    text = to_text(store, operators, clause, style);
  return text + (is_symbol(text.back()) ? " ." : ".");
}

}  // namespace propter::problog
