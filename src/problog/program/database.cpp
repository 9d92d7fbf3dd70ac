#include "problog/program/database.hpp"

#include <algorithm>

#include "problog/builtins/builtin.hpp"

namespace propter::problog {
namespace {

std::uint64_t predicate_key(ModuleId module, Term name, std::uint32_t arity) {
  return std::uint64_t{raw(name)} << 32U | arity << 16U | raw(module);
}

}  // namespace

PredicateId Database::mention(const Store& store, ModuleId module, Term name, std::uint32_t arity) {
  const std::uint64_t key = predicate_key(module, name, arity);
  if (const auto known = by_name_.find(key); known != by_name_.end()) return known->second;
  Predicate predicate{.name = name, .arity = arity, .module = module};
  if (module == ModuleId::user) predicate.builtin = find_builtin({}, store.text(name), arity);
  if (modules[module].library) predicate.builtin = find_builtin(modules[module].name, store.text(name), arity);
  if (module != ModuleId::user && predicate.builtin == nullptr)
    predicate.fallback = mention(store, ModuleId::user, name, arity);
  return by_name_[key] = predicates.add(std::move(predicate));
}

PredicateId Database::find(ModuleId module, Term name, std::uint32_t arity) const {
  if (const auto known = by_name_.find(predicate_key(module, name, arity)); known != by_name_.end())
    return resolve(known->second);
  return module == ModuleId::user ? none<PredicateId> : find(ModuleId::user, name, arity);
}

bool Database::is_visible(PredicateId id) const {
  const Predicate& predicate = predicates[id];
  return !modules[predicate.module].library && find(ModuleId::user, predicate.name, predicate.arity) == id;
}

void Database::add_entry(const Store& store, PredicateId id, Entry entry) {
  Predicate& predicate = predicates[id];
  const Clause& clause = clauses[entry.clause];
  predicate.defined = true;
  predicate.builtin = nullptr;
  if (clause.annotation != Annotation::plain || clause.code != 0 || !is_ground(entry.head))
    predicate.only_facts = false;
  if (clause.annotation != Annotation::plain) predicate.only_plain = false;
  predicate.entries.push_back(entry);
  predicate.ground_counts.resize(std::min(predicate.arity, indexed_arguments));
  for (std::size_t i = 0; i < predicate.ground_counts.size(); ++i)
    predicate.ground_counts[i] += is_ground(store.argument(entry.head, i)) ? 1 : 0;
  predicate.indexes.add(store, entry.head);
}

}  // namespace propter::problog
