#include "problog/program/clause_builder.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/program/body.hpp"
#include "problog/program/distributions.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

constexpr Term no_weight = none<Term>;

[[noreturn]] void malformed(std::string message, std::string help = {}) {
  throw Diagnostic("GroundingError", std::move(message), {}, std::move(help));
}

}  // namespace

void ClauseBuilder::add(const Statement& statement, ModuleId module) {
  try {
    build(statement, module);
  } catch (Diagnostic& error) {
    if (!error.span.known()) error.span = statement.span;
    throw;
  }
}

std::string ClauseBuilder::shown(Term term, const Clause& clause) const {
  return to_text(store_, database_.operators, term, {.names = clause.names, .brief = true});
}

void ClauseBuilder::build(const Statement& statement, ModuleId module) {
  Clause clause{.span = statement.span,
                .head = statement.term,
                .names = statement.names,
                .variables = statement.variables,
                .module = module};
  if (is_rule(store_, statement.term)) {
    clause.head = store_.argument(statement.term, 0);
    clause.body = store_.argument(statement.term, 1);
  }
  read_heads(clause);
  if (store_.is(heads_.front().atom, "forall"_atom, 2)) return;  // older ProbLog programs bring their own
  const bool neural = clause.annotation == Annotation::neural;
  if (neural) expand_network(clause);
  if (clause.variables != 0) expand_aggregate(clause);
  compile(clause);
  if (clause.annotation != Annotation::plain) {
    clause.first_head = static_cast<std::uint32_t>(database_.heads.size());
    clause.head_count = static_cast<std::uint32_t>(heads_.size());
    database_.heads.append_range(heads_);
    find_choice_variables(store_, clause, heads_);
  }
  const ClauseId id = database_.clauses.add(clause);
  if (neural) database_.neural_clauses.push_back(id);
  for (std::uint32_t i = 0; i < heads_.size(); ++i)
    database_.add_entry(store_, predicate_for(heads_[i], clause), {heads_[i].atom, id, i});
}

Annotation ClauseBuilder::annotation_of(Term weight) const {
  if (weight == no_weight) return Annotation::plain;
  if (weight == "?"_atom) return Annotation::decision;
  if (!store_.is_compound(weight)) return Annotation::weighted;
  if (store_.name(weight) == "nn"_atom) return Annotation::neural;
  return store_.name(weight) == "t"_atom ? Annotation::learnt : Annotation::weighted;
}

void ClauseBuilder::read_heads(Clause& clause) {
  parts_.clear();
  heads_.clear();
  flatten(store_, clause.head, ";"_atom, parts_);
  for (const Term part : parts_) {
    Head head{part, no_weight};
    if (is_annotated(store_, part)) head = {store_.argument(part, 1), store_.argument(part, 0)};
    if (is_negation(store_, head.atom)) head = {store_.argument(head.atom, 0), head.weight, true};
    if (!store_.is_callable(head.atom) || is_control(store_, head.atom) || is_annotated(store_, head.atom) ||
        is_rule(store_, head.atom))
      malformed(
          formatted("{} cannot be the head of a clause", shown(head.atom, clause)),
          store_.is(head.atom, ","_atom, 2) ? "end each fact with a period, and write a fraction with a point" : "");
    const Annotation annotation = annotation_of(head.weight);
    if (parts_.size() > 1 && annotation == Annotation::plain)
      malformed(formatted("{} has no probability, which every head of a disjunction needs", shown(part, clause)));
    const bool mixes = annotation != clause.annotation && std::max(annotation, clause.annotation) > Annotation::learnt;
    if (!heads_.empty() && (mixes || annotation == Annotation::neural))
      malformed("a network or a decision cannot share a disjunction with another kind of head");
    if (annotation == Annotation::weighted && is_distribution(store_, head.weight)) database_.needs_sampler = true;
    clause.annotation = std::max(clause.annotation, annotation);
    heads_.push_back(head);
  }
}

void ClauseBuilder::expand_network(Clause& clause) {
  const Head declared = heads_.front();
  const auto parts = store_.arguments(declared.weight);
  parts_.clear();
  if (parts.size() < 2 || parts.size() > 4 || !store_.is_atom(parts[0]) || list_items(store_, parts[1], parts_) != nil)
    malformed(formatted("{} is not a neural annotation", shown(declared.weight, clause)),
              "write nn(net, [Input], Output, [outcome, ...])");
  const Term call = store_.compound("nn"_atom, parts.first(2));
  if (parts.size() == 2) return;
  const Term output = parts[2];
  const auto holds_output = [&](Term term) {
    bool found = false;
    for_each_variable(store_, term, [&](Term each) { found = found || each == output; });
    return found;
  };
  if (!holds_output(declared.atom) || holds_output(call) || holds_output(clause.body))
    malformed(formatted("the output {} of a network must be a variable of the head alone", shown(output, clause)));
  const auto with_output = [&](Term value) {
    return store_.rewrite(declared.atom, std::identity{}, [&](Term each) { return each == output ? value : each; });
  };
  if (parts.size() == 3) {
    heads_.front().atom = with_output(store_.compound("tensor"_atom, {call}));
    clause.annotation = Annotation::plain;
    return;
  }
  parts_.clear();
  if (!is_ground(parts[3]) || list_items(store_, parts[3], parts_) != nil || parts_.empty())
    malformed(formatted("the outcomes of a network must be a list of values, not {}", shown(parts[3], clause)));
  heads_.clear();
  for (const Term outcome : parts_) heads_.push_back({with_output(outcome), call, declared.negated});
}

// `total(D, sum<S>) :- Body` is `total(D, R) :- aggregate(sum, S, [D], Body, ([D], R))`.
void ClauseBuilder::expand_aggregate(Clause& clause) {
  Term& atom = heads_.front().atom;
  const bool scoped = store_.is(atom, ":"_atom, 2);
  const Term inner = scoped ? store_.argument(atom, 1) : atom;
  const auto is_aggregate = [&](Term term) { return store_.is(term, "$aggregate"_atom, 2); };
  const auto count = std::ranges::count_if(store_.arguments(inner), is_aggregate);
  if (count == 0) return;
  if (count > 1 || heads_.size() > 1) malformed("a clause may have one aggregate, and then only one head");
  parts_.assign(store_.arguments(inner).begin(), store_.arguments(inner).end());
  const auto place = std::ranges::find_if(parts_, is_aggregate);
  const Term result = variable(clause.variables++);
  const Term aggregate = std::exchange(*place, result);
  const Term head = store_.compound(store_.name(inner), parts_);
  atom = scoped ? store_.compound(":"_atom, {store_.argument(atom, 0), head}) : head;
  parts_.erase(place);
  const Term group = store_.list(parts_);
  clause.body = store_.compound("aggregate"_atom, {store_.argument(aggregate, 0), store_.argument(aggregate, 1), group,
                                                   clause.body, store_.compound(","_atom, {group, result})});
}

void ClauseBuilder::compile(Clause& clause) {
  if (clause.body == "true"_atom) return;
  clause.code = static_cast<std::uint32_t>(database_.code.size());
  compile_body(
      store_, clause.body, database_.code,
      [&](Term goal) { return database_.mention(store_, clause.module, store_.name(goal), store_.arity(goal)); },
      budget_);
}

PredicateId ClauseBuilder::predicate_for(const Head& head, const Clause& clause) {
  const Term name = store_.name(head.atom);
  const bool asks =
      name == "query"_atom || name == "evidence"_atom || name == "evidence_after"_atom || name == "intervene"_atom;
  const PredicateId id =
      database_.mention(store_, asks ? ModuleId::user : clause.module, name, store_.arity(head.atom));
  const Builtin* builtin = database_.predicates[database_.resolve(id)].builtin;
  if (builtin != nullptr && builtin->library.empty() && !builtin->has(Builtin::replaceable))
    throw Diagnostic("AccessError",
                     formatted("{}/{} is built in and cannot be redefined", store_.text(name), store_.arity(head.atom)),
                     {}, "give the predicate another name");
  if (head.negated && database_.predicates[id].causes == none<PredicateId>) allow_inhibitors(id, clause);
  const Predicate& predicate = database_.predicates[id];
  if (predicate.causes == none<PredicateId>) return id;
  return head.negated ? predicate.inhibitors : predicate.causes;
}

void ClauseBuilder::allow_inhibitors(PredicateId id, const Clause& first) {
  const Term name = database_.predicates[id].name;
  const std::uint32_t arity = database_.predicates[id].arity;
  const PredicateId causes = database_.predicates.add({name, arity, first.module, true});
  const PredicateId inhibitors = database_.predicates.add({name, arity, first.module, true});
  Predicate& predicate = database_.predicates[id];
  for (const Entry& entry : std::exchange(predicate.entries, {})) database_.add_entry(store_, causes, entry);
  predicate.first_unerased = 0;
  predicate.ground_counts.clear();
  predicate.indexes.clear();
  predicate.causes = causes;
  predicate.inhibitors = inhibitors;

  std::vector<Term> arguments(arity);
  for (std::uint32_t i = 0; i < arity; ++i) arguments[i] = variable(i);
  const Term head = store_.compound(name, arguments);
  const Clause joining{.span = first.span,
                       .head = head,
                       .variables = arity,
                       .code = static_cast<std::uint32_t>(database_.code.size()),
                       .module = first.module};
  database_.code.insert(database_.code.end(),
                        {{Goal::Step::call, raw(causes), head}, {Goal::Step::negate, raw(inhibitors), head}, {}});
  database_.add_entry(store_, id, {head, database_.clauses.add(joining)});
}

}  // namespace propter::problog
