#include "problog/question/option_text.hpp"

#include <set>

#include "base/format.hpp"
#include "data/cell.hpp"
#include "problog/bif/network_option.hpp"
#include "problog/syntax/reader.hpp"
#include "term/writer.hpp"

namespace propter::problog {

OptionText read_option(Engine& engine, const Program& program, Span text) {
  Store& store = engine.store;
  if (const auto option = read_network_option(store, program, engine.sources.text(text), text)) return *option;
  const Statement statement = Reader(store, engine.database().operators, engine.sources, text, engine.budget).only();
  const Term term = statement.term;
  if (!store.is(term, "="_atom, 2) && !store.is(term, ","_atom, 2)) return {term};
  Term value = store.argument(term, 1);
  if (is_variable(value)) {  // `True` reads as a variable
    std::vector<Term> names;
    list_items(store, statement.names, names);
    if (const Term truth = truth_value(store, names[payload(value)]); truth != none<Term>) value = truth;
  }
  if (store.name(term) == ","_atom && truth_value(store, value) == none<Term>) return {term};
  return {store.argument(term, 0), value};
}

Term read_query_option(Engine& engine, const Program& program, Span text) {
  Store& store = engine.store;
  const auto [subject, value] = read_option(engine, program, text);
  if (value == none<Term> || value == "*"_atom) return subject;
  if (count_blanks(store, subject) == 1 && is_ground(value)) return fill_blank(store, subject, value);
  return require_truth(engine, subject, value, text) == "true"_atom ? subject : store.compound("\\+"_atom, {subject});
}

std::size_t count_blanks(const Store& store, Term pattern) {
  std::set<Term> blanks;
  for_each_variable(store, pattern, [&](Term each) { blanks.insert(each); });
  return blanks.size();
}

Term fill_blank(Store& store, Term pattern, Term value) {
  return store.rewrite(pattern, std::identity{}, [&](Term) { return value; });
}

Term truth_value(const Store& store, Term value) {
  if (value == "true"_atom || value == small(1)) return "true"_atom;
  if (value == "false"_atom || value == small(0)) return "false"_atom;
  const std::string word = store.is_atom(value) ? data::folded(store.text(value)) : "";
  return word == "true" ? "true"_atom : word == "false" ? "false"_atom : none<Term>;
}

Term require_truth(const Engine& engine, Term atom, Term value, Span span) {
  const Term truth = truth_value(engine.store, value);
  if (truth != none<Term>) return truth;
  const auto shown = [&](Term term) {
    return to_text(engine.store, engine.database().operators, term, {.brief = true});
  };
  throw Diagnostic(
      "InvalidValue",
      formatted("{} can be true or false, but not {}", shown(atom), is_variable(value) ? "a variable" : shown(value)),
      span, "to give a many-valued variable a value, leave a blank for it, as in colour(ball,_)=red");
}

}  // namespace propter::problog
