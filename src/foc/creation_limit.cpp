#include "foc/creation_limit.hpp"

#include <algorithm>

#include "foc/instantiate/gates.hpp"
#include "ground/dependencies.hpp"

namespace propter::foc {
namespace {

bool has_cycle_through_negation(const ground::Program& program) {
  const Components<ground::AtomId> cycles = find_components(ground::dependencies(program));
  const auto closes_one = [&](ground::AtomId head, Literal part) {
    return !part.positive() && cycles.of[head] == cycles.of[part.atom()];
  };
  for (const ground::RuleId rule : program.rules.ids())
    for (const Literal part : program.bodies[rule])
      if (closes_one(program.rules[rule].head, part)) return true;
  for (const ground::ThresholdId threshold : program.thresholds.ids())
    for (const ground::Addend& addend : program.addends[threshold])
      if (closes_one(program.thresholds[threshold].atom, addend.literal)) return true;
  return false;
}

std::vector<Literal> fresh_literals(const Expansion& expansion) {
  std::vector<Literal> all;
  for (const std::vector<Literal>& of_type : expansion.created) all.append_range(of_type);
  std::erase(all, never);
  return all;
}

}  // namespace

std::optional<ground::Program> cut_off_search(const std::shared_ptr<const Theory>& theory, Reading reading,
                                              Budget& budget) {
  reading = {.open_domain = true,
             .creation_depth = reading.creation_depth,
             .max_descendants = reading.max_descendants,
             .unconstrained = true,
             .forcible = reading.forcible};
  const std::unique_ptr<Expansion> expansion = expand(theory, reading, budget);
  ground::Program& program = expansion->program;
  if (has_cycle_through_negation(program)) return std::nullopt;
  for (const Fact& fact : reading.forcible) {
    // Forcing is modelled by one free atom that causes the fact and one that its other causes need.
    const ground::AtomId atom = expansion->relation_of(fact.symbol).literal_of(fact.row).atom();
    const ground::AtomId unforced = program.add_atom();
    for (ground::Rule& rule : program.rules)
      if (rule.head == atom) rule.head = unforced;
    program.add_rule(atom, {program.add_atom(none<ground::Label>, ground::AtomKind::open), unforced});
    program.add_rule(atom, {program.add_atom(none<ground::Label>, ground::AtomKind::open)});
  }
  program.constraints = {};
  program.constraint_spans.clear();
  Gates(program).require(expansion->cut_off, {});
  return std::move(program);
}

std::size_t count_fresh(const Expansion& expansion) { return fresh_literals(expansion).size(); }

void bound_creation(const Expansion& expansion, std::size_t most, ground::Program& program) {
  const std::vector<Literal> fresh = fresh_literals(expansion);
  Gates gates(program);
  gates.require({gates.at_most(fresh, static_cast<std::int64_t>(std::min(most, fresh.size())))}, {});
}

/// Both limits grow in proportion, so that no round is vastly larger than the one before.
void deepen(Reading& reading, const Expansion& last, std::size_t most) {
  constexpr std::size_t least_descendants = 16;
  reading.creation_depth = std::min(std::max<std::size_t>(2 * reading.creation_depth, 1), most);
  reading.max_descendants = 3 * count_fresh(last) + least_descendants;
  if (reading.creation_depth == most) reading.max_descendants = ~std::size_t{0};
}

bool is_past_default_limits(const Expansion& last) {
  constexpr std::size_t deepest = 1024;
  constexpr std::size_t most_parts = 500'000;
  std::size_t parts = last.program.bodies.items().size() + last.program.constraints.items().size() +
                      last.program.addends.items().size();
  for (const Relation& relation : last.relations) parts += relation.size();
  constexpr std::size_t shallowest = 4;
  return last.reading.creation_depth >= deepest || count_fresh(last) >= max_fresh_elements ||
         (last.reading.creation_depth >= shallowest && parts > most_parts);
}

}  // namespace propter::foc
