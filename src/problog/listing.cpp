#include "problog/listing.hpp"

#include <map>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "problog/program/clause_builder.hpp"
#include "problog/program/program.hpp"
#include "problog/syntax/clause_text.hpp"
#include "term/bindings.hpp"

namespace propter::problog {
namespace {

template <class Visit>
void for_each_statement(const Program& program, Store& store, const Sources& sources, Budget& budget, Visit visit) {
  for (const Term clause : program.network_clauses) visit(Statement{clause});
  for (const Span text : program.texts) {
    Reader reader(store, program.database->operators, sources, text, budget);
    while (const auto statement = reader.next()) visit(*statement);
  }
}

Term head_of(const Store& store, Term clause) { return is_rule(store, clause) ? store.argument(clause, 0) : clause; }

/// The `nn(...)` of a head, or `none<Term>`.
Term network_annotation(const Store& store, Term head) {
  if (!is_annotated(store, head)) return none<Term>;
  const Term annotation = store.argument(head, 0);
  return store.is_compound(annotation) && store.name(annotation) == "nn"_atom ? annotation : none<Term>;
}

/// Fills the outputs of networks into neural clauses.
class Materializer {
 public:
  Materializer(Store& store, const Operators& operators, std::span<const NetworkOutput> outputs, Budget& budget)
      : store_(store), operators_(operators), bindings_(store, budget) {
    for (const NetworkOutput& output : outputs) {
      std::vector<Term> inputs;
      for (const std::string& input : output.inputs) {
        Sources text;
        const Span span = text.add("input", input);
        inputs.push_back(with_places(text, [&] { return Reader(store, operators, text, span, budget).only().term; }));
      }
      outputs_[output.network].emplace_back(store.list(inputs), &output.probabilities);
    }
  }

  std::string text_of(const Statement& statement) {
    const Term head = head_of(store_, statement.term);
    const Term annotation = network_annotation(store_, head);
    if (annotation == none<Term>) return line(statement, head);
    const auto parts = store_.arguments(annotation);
    const Term atom = store_.argument(head, 1);
    const Bindings::Mark outside = bindings_.mark();
    bindings_.open_frame(statement.variables);
    const Bindings::Mark unbound = bindings_.mark();
    std::string text;
    if (parts.size() == 3) {
      bindings_.bind(parts[2], store_.compound("tensor"_atom, {store_.compound("nn"_atom, parts.first(2))}));
      text = line(statement, atom);
    } else {
      for (const auto& [inputs, probabilities] : outputs_[std::string(store_.text(parts[0]))]) {
        if (is_ground(inputs) && bindings_.unify(parts[1], inputs))
          text += line(statement, disjunction(parts, atom, *probabilities, statement.span));
        bindings_.undo(unbound);
      }
    }
    bindings_.undo(outside);
    return text;
  }

 private:
  Term disjunction(std::span<const Term> parts, Term atom, std::span<const double> probabilities, Span span) {
    std::vector<Term> outcomes;
    parts.size() == 4 ? void(list_items(store_, parts[3], outcomes)) : outcomes.push_back(nil);
    if (outcomes.size() != probabilities.size())
      throw Diagnostic("InvalidValue",
                       formatted("{} has {} outputs, but this clause needs {}", store_.text(parts[0]),
                                 probabilities.size(), outcomes.size()),
                       span);
    Term result = none<Term>;
    for (std::size_t i = outcomes.size(); i-- > 0;) {
      const Bindings::Mark before = bindings_.mark();
      if (parts.size() == 4) bindings_.bind(parts[2], outcomes[i]);
      const Term head = store_.compound("::"_atom, {store_.real(probabilities[i]), bindings_.resolve(atom)});
      bindings_.undo(before);
      result = result == none<Term> ? head : store_.compound(";"_atom, {head, result});
    }
    return result;
  }

  std::string line(const Statement& statement, Term head) {
    const Term clause =
        is_rule(store_, statement.term) ? store_.compound(":-"_atom, {head, store_.argument(statement.term, 1)}) : head;
    return clause_text(store_, operators_, clause,
                       {.values = bindings_.frame(), .names = statement.names, .exact = true}) +
           "\n";
  }

  Store& store_;
  const Operators& operators_;
  Bindings bindings_;
  std::map<std::string, std::vector<std::pair<Term, const std::vector<double>*>>> outputs_;
};

}  // namespace

std::vector<ListedClause> list_clauses(const Program& program, const Sources& sources, Budget& budget) {
  Store store(program.store);
  std::vector<ListedClause> clauses;
  for_each_statement(program, store, sources, budget, [&](const Statement& statement) {
    std::vector<Term> heads;
    flatten(store, head_of(store, statement.term), ";"_atom, heads);
    const bool learnt = std::ranges::any_of(
        heads, [&](Term head) { return is_annotated(store, head) && store.name(store.argument(head, 0)) == "t"_atom; });
    clauses.push_back(
        {statement.span,
         clause_text(store, program.database->operators, statement.term, {.names = statement.names, .exact = true}),
         learnt});
  });
  return clauses;
}

std::vector<NetworkUse> list_networks(const Program& program) {
  const Store& store = *program.store;
  std::vector<NetworkUse> uses;
  for (const ClauseId id : program.database->neural_clauses) {
    const Clause& clause = program.database->clauses[id];
    const auto parts = store.arguments(network_annotation(store, clause.head));
    std::vector<Term> inputs;
    list_items(store, parts[1], inputs);
    uses.push_back({static_cast<NetworkUse::Kind>(parts.size() - 2), std::string(store.text(parts[0])), inputs.size(),
                    item_texts(store, program.database->operators, parts.size() == 4 ? parts[3] : nil), clause.span});
  }
  return uses;
}

std::string materialize(const Program& program, const Sources& sources, std::span<const NetworkOutput> outputs,
                        Budget& budget) {
  Store store(program.store);
  Materializer materializer(store, program.database->operators, outputs, budget);
  std::string text;
  for_each_statement(program, store, sources, budget,
                     [&](const Statement& statement) { text += materializer.text_of(statement); });
  return text;
}

}  // namespace propter::problog
