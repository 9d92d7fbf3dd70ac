#include "problog/builtins/builtin.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "problog/engine/engine.hpp"
#include "term/writer.hpp"

namespace propter::problog {

std::vector<const Builtin*> all_builtins() {
  std::vector<const Builtin*> all;
  for (const auto group :
       {arithmetic_builtins(), collecting_builtins(), control_builtins(), database_builtins(), list_builtins(),
        probability_builtins(), scope_builtins(), table_builtins(), term_builtins(), text_builtins()})
    for (const Builtin& builtin : group) all.push_back(&builtin);
  return all;
}

const Builtin* find_builtin(std::string_view library, std::string_view name, std::uint32_t arity) {
  static const std::vector<const Builtin*> by_name = [] {
    std::vector<const Builtin*> all = all_builtins();
    std::ranges::sort(all, {}, &Builtin::name);
    return all;
  }();
  for (auto at = std::ranges::lower_bound(by_name, name, {}, &Builtin::name);
       at != by_name.end() && (*at)->name == name; ++at)
    if ((*at)->library == library && (*at)->min_arity <= arity && arity <= (*at)->max_arity) return *at;
  return nullptr;
}

void Call::wrong(std::size_t i, std::string_view expected) const {
  throw Diagnostic(
      "CallModeError",
      formatted("argument {} of {}/{} must be {}, but {}", i + 1, store.text(store.name(goal)), arity(), expected,
                unbound(i) ? engine.show((*this)[i]) + " is unbound" : "it is " + engine.show((*this)[i])));
}

Term Call::ground(std::size_t i) const {
  const Term term = resolved(i);
  if (!is_ground(term)) wrong(i, "free of variables");
  return term;
}

Term Call::callable(std::size_t i) const {
  if (!store.is_callable((*this)[i])) wrong(i, "a goal");
  return (*this)[i];
}

Term Call::extended_goal(std::size_t i) const {
  const Term closure = callable(i);
  if (i + 1 == arity()) return closure;
  std::vector<Term> arguments(store.arguments(closure).begin(), store.arguments(closure).end());
  while (++i < arity()) arguments.push_back((*this)[i]);
  return store.compound(store.name(closure), arguments);
}

std::int64_t Call::integer(std::size_t i) const {
  const Kind kind = store.kind((*this)[i]);
  if (kind != Kind::integer) wrong(i, kind == Kind::big_integer ? "an integer of at most 64 bits" : "an integer");
  return store.integer_value((*this)[i]);
}

std::vector<Term> Call::list(std::size_t i) const {
  std::vector<Term> items;
  if (list_items(store, resolved(i), items) != nil) wrong(i, "a list");
  return items;
}

std::string Call::unquoted(Term term) const {
  term = bindings.look(term);
  if (store.is_atom(term) || store.kind(term) == Kind::string) return std::string(store.text(term));
  return to_text(store, engine.database().operators, bindings.canonical(term));
}

std::string Call::text(std::size_t i) const {
  if (unbound(i) || store.is_compound((*this)[i])) wrong(i, "an atom, a string or a number");
  return unquoted((*this)[i]);
}

bool Call::each(Term target, std::span<const Term> values) const {
  std::vector<Answer> answers;
  answers.reserve(values.size());
  for (const Term value : values) answers.push_back({value});
  return engine.offer(target, answers, Engine::Variables::of_frame);
}

void Call::depends_on_mode(Term term) const { engine.depends_on_mode(term); }

}  // namespace propter::problog
