#include "foc/instantiate/grounder.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::foc {
namespace {

void keep_forcible_rows(Grounder& grounder) {
  Expansion& expansion = grounder.expansion;
  for (const Fact& fact : grounder.reading.forcible) {
    const RelationId id = grounder.book.of_symbol[fact.symbol];
    expansion.relations[id].insert(fact.row, never);
    grounder.kept_rows[id] = expansion.relations[id].size();
  }
  for (const RelationId id : grounder.book.relations.ids()) {
    const Schema& schema = grounder.book.relations[id];
    if (!grounder.reading.keep_all || schema.symbol == none<SymbolId> || schema.role == Role::enumerated) continue;
    const bool settled = grounder.book.settled[schema.symbol];
    if (!settled || (schema.role == Role::derived && !grounder.book.rigid[schema.symbol]))
      grounder.kept_rows[id] = no_row;
  }
}

void ground_objective(Grounder& grounder, const Objective& objective) {
  auto& result = grounder.expansion.objective;
  grounder.evaluator.for_each_solution(objective.constants, [&](std::span<const Literal>) {
    const auto sum = grounder.evaluator.sum(objective.sum);
    if (!sum) return grounder.gates.require({}, {});
    result.scale = sum->scale;
    for (const ground::Addend& addend : sum->addends) {
      if (addend.literal == always) result.offset += addend.weight;
      if (addend.literal != always) result.addends.push_back(addend);
    }
    return false;
  });
}

void finish(Grounder& grounder) {
  Expansion& expansion = grounder.expansion;
  constrain(grounder);
  for (const Condition formula : expansion.book.formulas)
    expansion.formulas.push_back(grounder.evaluator.literal(formula));
  if (expansion.book.objective) ground_objective(grounder, *expansion.book.objective);
  const Universe& universe = expansion.universe;
  for (const TypeId type : universe.theory().types.ids()) {
    std::vector<Literal>& created = expansion.created.emplace_back();
    if (!universe.has_room(type)) continue;
    for (Value fresh = universe.theory().types[type].domain.high() + 1; fresh <= universe.domain(type).high(); ++fresh)
      created.push_back(grounder.all_exist({&type, 1}, {&fresh, 1}));
  }
  for (Relation& relation : expansion.relations) relation.drop_secondary_indexes();
}

}  // namespace

Grounder::Grounder(Expansion& target, const IdVector<TypeId, bool>& unpinned, Budget& limits)
    : expansion(target),
      book(target.book),
      theory(target.universe.theory()),
      reading(target.reading),
      budget(limits),
      gates(target.program),
      knowledge(book),
      creation(target, unpinned),
      evaluator(target, gates, knowledge, creation, limits),
      kept_rows(book.relations.size(), 0),
      is_created(theory.types.size()) {}

ground::AtomId Grounder::own_atom(RelationId relation, Row row) {
  const bool named = (reading.probabilistic || reading.keep_all) && book.relations[relation].symbol != none<SymbolId>;
  const ground::AtomId atom =
      expansion.program.add_atom(named ? expansion.sites.add({relation, row}) : none<ground::Label>);
  expansion.relations[relation].literals[row] = atom;
  return atom;
}

void Grounder::blame(const Error& error, const std::string& what, Span span) {
  if (error.failure != Failure::limit) throw;
  Diagnostic located(error.kind, formatted("{}; {}", error.what(), what), span,
                     "use smaller types, or fewer variables at once");
  located.failure = Failure::limit;
  throw std::move(located);
}

Literal Grounder::all_exist(std::span<const TypeId> types, std::span<const Value> tuple) {
  std::vector<Literal> parts;
  for (std::size_t i = 0; i < types.size(); ++i)
    if (expansion.universe.has_room(types[i]) && expansion.universe.is_fresh(types[i], tuple[i]))
      parts.push_back(expansion.relations[book.existence[types[i]]].literal_of(tuple.subspan(i, 1)));
  return gates.all_of(parts);
}

std::string Grounder::describe(std::span<const Slot> slots) const {
  std::string text;
  for (const Slot slot : slots) {
    if (book.logic.slots[slot].variable == none<VariableId>) continue;
    const Variable& variable = theory.variables[book.logic.slots[slot].variable];
    if (!variable.name.starts_with('_'))
      text += formatted("{} {} = {}", text.empty() ? " for" : ",", variable.name,
                        expansion.universe.spell(variable.type, evaluator.values[slot]));
  }
  return text;
}

Expansion::Expansion(std::shared_ptr<const Theory> theory, const IdVector<TypeId, std::size_t>& room, Reading how,
                     Budget& budget)
    : universe(std::move(theory), room), reading(std::move(how)), book(lower(universe, reading, budget)) {
  relations.reserve(book.relations.size());
  for (const Schema& schema : book.relations) relations.emplace_back(schema.columns);
}

std::string Expansion::spell(Site site) const {
  const Schema& schema = book.relations[site.relation];
  const std::span<const Value> row = relations[site.relation].tuple(site.row);
  if (schema.symbol != none<SymbolId>) return universe.spell(schema.symbol, row);
  return schema.existing == none<TypeId> ? "a choice" : "the existence of " + universe.spell(schema.existing, row[0]);
}

std::unique_ptr<Expansion> expand(const std::shared_ptr<const Theory>& theory, const Reading& reading, Budget& budget) {
  budget.enter("grounding");
  constexpr std::size_t first_room = 4;
  const IdVector<TypeId, bool> created = created_types(*theory);
  IdVector<TypeId, std::size_t> room(theory->types.size(), 0);
  IdVector<TypeId, bool> unpinned(theory->types.size(), false);
  for (const TypeId type : theory->types.ids()) room[type] = reading.open_domain && created[type] ? first_room : 0;
  // The room at least doubles, so all the attempts together cost about twice the last.
  while (true) {
    auto expansion = std::make_unique<Expansion>(theory, room, reading, budget);
    Grounder grounder(*expansion, unpinned, budget);
    keep_forcible_rows(grounder);
    load_inputs(grounder);
    derive(grounder);
    bool enough = true;
    for (const TypeId type : theory->types.ids()) {
      const std::size_t shortage = grounder.creation.shortage(type);
      if (shortage == 0) continue;
      enough = false;
      unpinned[type] = true;
      if (reading.open_domain) room[type] += std::max(room[type], shortage);
    }
    if (!enough) continue;
    finish(grounder);
    return expansion;
  }
}

}  // namespace propter::foc
