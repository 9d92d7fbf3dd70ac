#include "ground/program.hpp"

#include "base/format.hpp"

namespace propter::ground {

ChoiceId Program::add_choice(Choice choice, std::span<const double> outcome_weights) {
  choice.first_outcome = static_cast<AtomId>(atoms.size());
  const ChoiceId id = choices.add(choice);
  weights.add(outcome_weights);
  atoms.insert(atoms.end(), outcome_weights.size(), {AtomKind::outcome, none<Label>, raw(id)});
  return id;
}

AtomId Program::add_threshold(std::span<const Addend> terms, std::int64_t at_least, Span span) {
  const AtomId atom = atoms.add({AtomKind::threshold, none<Label>, raw(addends.add(terms))});
  thresholds.add({atom, at_least, span});
  return atom;
}

std::string Program::name(AtomId atom) const {
  const Label label = atoms[atom].label;
  return names && label != none<Label> ? names->atom(label) : formatted("aux_{}", raw(atom));
}

}  // namespace propter::ground
