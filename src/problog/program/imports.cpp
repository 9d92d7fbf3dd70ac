#include "problog/program/imports.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "problog/builtins/builtin.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

bool is_renaming(const Store& store, Term item) {
  return store.is(item, "as"_atom, 2) && store.is_atom(store.argument(item, 1));
}

std::vector<Term> listed_indicators(const Store& store, const Database& database, Term list, Span span) {
  std::vector<Term> items;
  const auto is_valid = [&](Term item) {
    return is_indicator(store, is_renaming(store, item) ? store.argument(item, 0) : item);
  };
  if (list_items(store, list, items) != nil || !std::ranges::all_of(items, is_valid))
    throw Diagnostic("GroundingError",
                     formatted("expected a list of name/arity, but found {}",
                               to_text(store, database.operators, list, {.brief = true})),
                     span);
  return items;
}

void import_predicate(const Store& store, Database& database, const Import& import, Term indicator, Term new_name) {
  if (!is_indicator(store, indicator)) return;
  const std::uint32_t arity = payload(store.argument(indicator, 1));
  const PredicateId target =
      database.resolve(database.mention(store, import.file->module, store.argument(indicator, 0), arity));
  const PredicateId own = database.mention(store, import.into, new_name, arity);
  Predicate& predicate = database.predicates[own];
  if (target == own || predicate.defined ||
      (predicate.builtin != nullptr && !predicate.builtin->has(Builtin::replaceable)))
    return;
  predicate.builtin = nullptr;
  predicate.fallback = target;
}

}  // namespace

void link_import(const Store& store, Database& database, const Import& import) {
  if (import.file->module == ModuleId::user) return;
  const Module& module = database.modules[import.file->module];
  const bool excepts = store.is(import.selection, "except"_atom, 1);
  const bool selects = !excepts && import.selection != "all"_atom;
  const Term list = excepts ? store.argument(import.selection, 0) : selects ? import.selection : nil;
  const std::vector<Term> exports = listed_indicators(store, database, import.file->exports, import.span);
  const std::vector<Term> listed = listed_indicators(store, database, list, import.span);
  // Most of ProbLog's libraries are no modules, so programs get all of one whatever they ask for.
  if (!selects || module.library)
    for (const Term each : exports)
      if (!excepts || std::ranges::count(listed, each) == 0)
        import_predicate(store, database, import, each, store.argument(each, 0));
  for (const Term item : listed) {
    const bool renames = is_renaming(store, item);
    const Term indicator = renames ? store.argument(item, 0) : item;
    if (std::ranges::count(exports, indicator) == 0)
      throw Diagnostic(
          "GroundingError",
          formatted("module {} does not export {}", module.name, to_text(store, database.operators, indicator)),
          import.span);
    if (selects || renames) import_predicate(store, database, import, indicator, store.argument(item, renames ? 1 : 0));
  }
}

}  // namespace propter::problog
