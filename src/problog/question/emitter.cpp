#include "problog/question/emitter.hpp"

#include <algorithm>

#include "problog/question/choices.hpp"
#include "problog/question/learnt.hpp"
#include "problog/question/names.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

ground::ChoiceKind choice_kind(Annotation annotation) {
  switch (annotation) {
    case Annotation::learnt:
      return ground::ChoiceKind::learnt;
    case Annotation::decision:
      return ground::ChoiceKind::decision;
    case Annotation::neural:
      return ground::ChoiceKind::neural;
    default:
      return ground::ChoiceKind::weighted;
  }
}

}  // namespace

Literal Emitter::literal(Literal of_engine) {
  const Literal resolved = engine_.derivations.resolve(of_engine);
  const NodeId node = resolved.atom();
  if (node == never.atom()) return resolved;
  if (raw(node) >= atoms_.size()) atoms_.resize(engine_.derivations.nodes.size(), none<ground::AtomId>);
  if (atoms_[node] == none<ground::AtomId>) atoms_[node] = atom_for(node);
  return {atoms_[node], resolved.positive()};
}

ground::AtomId Emitter::any_of(std::span<const Literal> literals) {
  const ground::AtomId atom = result_.program.add_atom();
  for (const Literal each : literals) result_.program.add_rule(atom, {each});
  return atom;
}

ground::AtomId Emitter::atom_for(NodeId id) {
  const Node& node = engine_.derivations.nodes[id];
  if (node.type == Node::Type::outcome) {
    emit_choice(ChoiceId{node.owner});
    return atoms_[id];
  }
  auto label = node.type == Node::Type::forcible ? ground::Label{raw(node.term)} : none<ground::Label>;
  if (node.type == Node::Type::answer && !engine_.clauses_have_changed()) {
    const Table& table = engine_.table(TableId{node.owner});
    if (table.predicate != none<PredicateId> && !table.mode_dependent && table.scope == nil) {
      const Term atom = instance(engine_.store, table, node.term);
      const auto next = static_cast<ground::AtomId>(result_.program.atoms.size());
      if (const auto [entry, is_new] = shared_.try_emplace(pair_key(raw(table.predicate), raw(atom)), next); !is_new)
        return entry->second;
      if (engine_.database().is_visible(table.predicate)) label = ground::Label{raw(atom)};
    }
  }
  pending_.push_back(id);
  return result_.program.add_atom(label);
}

void Emitter::emit_choice(ChoiceId id) {
  const ChoiceInstance choice = engine_.derivations.choices[id];
  const std::vector<double> weights = choice_weights(engine_, choice, options_);
  const Clause picking{.head_count = static_cast<std::uint32_t>(weights.size() - 1)};
  const Clause& clause = choice.clause == none<ClauseId> ? picking : engine_.database().clauses[choice.clause];
  const ChoiceId emitted = result_.program.add_choice({.kind = choice_kind(clause.annotation),
                                                       .has_rest = weights.size() > clause.head_count,
                                                       .varies = clause.annotation > Annotation::weighted,
                                                       .label = static_cast<ground::Label>(choices_.size()),
                                                       .span = clause.span},
                                                      weights);
  choices_.push_back(choice);
  for (std::uint32_t i = 0; i < clause.head_count; ++i)
    atoms_[NodeId{raw(choice.first_outcome) + i}] = result_.program.outcome(emitted, i);
  if (clause.annotation == Annotation::neural) note_network(clause, choice.key, emitted);
}

void Emitter::note_network(const Clause& clause, Term key, ChoiceId choice) {
  const Store& store = engine_.store;
  const auto parts = store.arguments(store.argument(clause.head, 0));
  const std::vector<Term> values = instance_values(store, clause, key);
  const Operators& operators = engine_.database().operators;
  result_.neural_calls.push_back({choice, std::string(store.text(parts[0])),
                                  item_texts(store, operators, parts[1], {.values = values}),
                                  item_texts(store, operators, parts.size() == 4 ? parts[3] : nil)});
}

void Emitter::emit_rules(NodeId node) {
  const Derivations& derivations = engine_.derivations;
  bodies_.clear();
  literals_.clear();
  for (RuleId rule = derivations.nodes[node].last_rule; rule != none<RuleId>; rule = derivations.rules[rule].previous)
    if (std::ranges::none_of(derivations.bodies[rule],
                             [&](Literal each) { return derivations.resolve(each) == never; }))
      bodies_.push_back({raw(rule), 0, derivations.rules[rule].clause});
  std::ranges::reverse(bodies_);
  for (Body& body : bodies_) {
    const RuleId rule{std::exchange(body.first, static_cast<std::uint32_t>(literals_.size()))};
    for (const Literal each : derivations.bodies[rule])
      if (const Literal emitted = literal(each); emitted != always) literals_.push_back(emitted);
    body.size = static_cast<std::uint32_t>(literals_.size()) - body.first;
  }
  const auto literals_of = [&](const Body& body) {
    return std::span<const Literal>(literals_).subspan(body.first, body.size);
  };
  // Instances that differ only in what is certain give equal rules. Rules that end in ever newer atoms are distinct.
  const auto may_repeat = [&](const Body& one, const Body& next) {
    return one.size == 0 || next.size == 0 || literals_of(one).back() >= literals_of(next).back();
  };
  if (std::ranges::adjacent_find(bodies_, may_repeat) != bodies_.end()) {
    std::ranges::sort(bodies_, [&](const Body& one, const Body& other) {
      const auto x = literals_of(one);
      const auto y = literals_of(other);
      const auto order = std::lexicographical_compare_three_way(x.begin(), x.end(), y.begin(), y.end());
      return order != 0 ? order < 0 : one.first < other.first;
    });
    const auto same = [&](const Body& one, const Body& other) {
      return std::ranges::equal(literals_of(one), literals_of(other));
    };
    bodies_.erase(std::unique(bodies_.begin(), bodies_.end(), same), bodies_.end());
    std::ranges::sort(bodies_, {}, &Body::first);
  }
  for (const Body& body : bodies_)
    result_.program.add_rule(atoms_[node], literals_of(body),
                             body.clause == none<ClauseId> ? Span{} : engine_.database().clauses[body.clause].span);
}

void Emitter::finish() {
  for (std::size_t next = 0; next < pending_.size(); ++next) {
    engine_.budget.poll();
    emit_rules(pending_[next]);
  }
  if (options_.learning) result_.learnt = learnt_clauses(engine_, choices_, options_);
  result_.program.names = std::make_shared<TermNames>(engine_.shared_store, engine_.shared_database(), engine_.sources,
                                                      std::move(choices_));
}

}  // namespace propter::problog
