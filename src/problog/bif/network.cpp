#include "problog/bif/network.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/unicode.hpp"
#include "problog/bif/bif_reader.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/program/clause_builder.hpp"
#include "problog/syntax/lexer.hpp"

namespace propter::problog {
namespace {

/// In small letters, so that they need no quotes, unless that would make two of them equal.
std::vector<Term> name_atoms(Store& store, std::span<const std::string_view> names) {
  std::vector<Term> atoms;
  atoms.reserve(names.size());
  for (const std::string_view name : names) atoms.push_back(store.atom(with_case(name, false)));
  if (boost::unordered_flat_set<Term>(atoms.begin(), atoms.end()).size() < atoms.size())
    for (std::size_t i = 0; i < names.size(); ++i) atoms[i] = store.atom(names[i]);
  return atoms;
}

NetworkVariable declare_variable(Store& store, const BifVariable& variable, Term name) {
  const Builtin* builtin = find_builtin({}, store.text(name), 1);
  const bool reserved = (builtin != nullptr && !builtin->has(Builtin::replaceable)) || name == "not"_atom ||
                        name == "query"_atom || name == "evidence"_atom || name == "evidence_after"_atom ||
                        name == "intervene"_atom || name == "decision"_atom;
  NetworkVariable result{std::string(variable.name),
                         reserved ? store.atom(std::string(store.text(name)) + "_") : name,
                         {variable.values.begin(), variable.values.end()},
                         name_atoms(store, variable.values)};
  for (Term& value : result.values)
    if (const Term number = parse_number(store, store.text(value));
        is_small(number) && std::to_string(small_value(number)) == store.text(value))
      value = number;
  return result;
}

Term chain_of(Store& store, Term functor, std::span<const Term> parts) {
  Term chain = parts.back();
  for (std::size_t i = parts.size() - 1; i-- > 0;) chain = store.compound(functor, {parts[i], chain});
  return chain;
}

}  // namespace

bool is_network_file(std::string_view name) { return name.ends_with(".bif") || name.ends_with(".BIF"); }

void read_network(Program& program, const Sources& sources, Span text, Budget& budget) {
  Store& store = *program.store;
  const std::vector<BifVariable> variables = read_bif(sources, text, budget);
  std::vector<std::string_view> names;
  names.reserve(variables.size());
  for (const BifVariable& each : variables) names.push_back(each.name);
  std::vector<std::vector<Term>> atoms;
  for (std::size_t i = 0; const Term name : name_atoms(store, names)) {
    const NetworkVariable& declared =
        program.network_variables.emplace_back(declare_variable(store, variables[i++], name));
    atoms.emplace_back();
    for (const Term value : declared.values) atoms.back().push_back(store.compound(declared.predicate, {value}));
  }

  ClauseBuilder builder(store, *program.database, budget);
  std::vector<Term> parts;
  for (std::size_t child = 0; child < variables.size(); ++child)
    for (std::size_t number = 0; const BifRow& row : variables[child].rows) {
      budget.poll();
      parts.clear();
      for (std::size_t i = 0; i < row.probabilities.size(); ++i)
        parts.push_back(store.compound("::"_atom, {store.real(row.probabilities[i]), atoms[child][i]}));
      Term clause = chain_of(store, ";"_atom, parts);
      const std::vector<std::size_t>& parents = variables[child].parents;
      parts.resize(parents.size());
      for (std::size_t i = parents.size(), rest = number++; i-- > 0; rest /= atoms[parents[i]].size())
        parts[i] = atoms[parents[i]][rest % atoms[parents[i]].size()];
      if (!parts.empty()) clause = store.compound(":-"_atom, {clause, chain_of(store, ","_atom, parts)});
      builder.add({.term = clause, .span = row.span}, ModuleId::user);
      program.network_clauses.push_back(clause);
    }
}

}  // namespace propter::problog
