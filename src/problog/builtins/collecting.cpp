// findall and its kin. Over uncertain answers they have one answer per list that some world gives.
#include <algorithm>

#include "base/format.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/engine/engine.hpp"
#include "term/order.hpp"

namespace propter::problog {
namespace {

/// Builds the lists from the back. Worlds that agree on the tail share it, so counting n uncertain answers takes
/// n * n steps and not 2^n.
class Sublists {
 public:
  Sublists(const Call& call, std::span<const Answer> items)
      : c_(call), derivations_(call.engine.derivations), items_(items) {
    // ProbLog also lists what two outcomes of one choice would give, with probability 0. That is kept while it is
    // cheap.
    constexpr std::ptrdiff_t few = 8;
    by_choice_ = std::ranges::count_if(items, [](const Answer& item) { return item.literal != always; }) > few;
    for (const Answer& item : items)
      if (item.literal != always) ++uses_left_[subject(item.literal)];
  }

  std::vector<Answer> all() {
    for (auto item = items_.rbegin(); item != items_.rend(); ++item) {
      if (item->literal != always) --uses_left_[subject(item->literal)];
      for (const Tail& tail : tails_) extend(tail, *item);
      close_step();
    }
    std::vector<Answer> lists;
    lists.reserve(tails_.size());
    for (const Tail& tail : tails_) lists.push_back({tail.list, tail.literal});
    return lists;
  }

 private:
  struct Tail {
    Term list = nil;
    Term assumed = nil;  // the codes of the literals taken so far that bear on items still to come
    std::uint32_t variables = 0;
    Literal literal = always;
  };
  struct Way {
    std::size_t tail;
    Literal before, item;
  };

  static Literal decode(Term code) { return {NodeId{payload(code) / 2}, payload(code) % 2 == 0}; }

  /// Equal for literals that are not independent as far as is known here.
  [[nodiscard]] NodeId subject(Literal literal) const {
    const Node& node = derivations_.nodes[literal.atom()];
    return by_choice_ && node.type == Node::Type::outcome ? derivations_.choices[ChoiceId{node.owner}].first_outcome
                                                          : literal.atom();
  }

  void extend(const Tail& tail, const Answer& item) {
    c_.budget.poll();
    Literal holds = item.literal;
    assumed_.clear();
    list_items(c_.store, tail.assumed, assumed_);
    for (const Term code : assumed_) {
      const Literal known = decode(code);
      if (known.atom() == item.literal.atom())
        holds = known == item.literal ? always : never;
      else if (known.positive() && subject(known) == subject(item.literal))
        holds = item.literal.positive() ? never : always;
    }
    std::erase_if(assumed_, [&](Term code) { return uses_left_[subject(decode(code))] == 0; });
    if (holds != never) {
      std::vector<Term> own;
      for_each_variable(c_.store, item.values, [&](Term each) { own.push_back(each); });
      const Term list = c_.store.compound("."_atom, {c_.bindings.shift(item.values, tail.variables), tail.list});
      add_way({list, nil, tail.variables + (own.empty() ? 0 : payload(std::ranges::max(own)) + 1)}, tail.literal,
              holds);
    }
    if (holds != always) add_way(tail, tail.literal, ~holds);
  }

  void add_way(Tail tail, Literal before, Literal item) {
    tail.assumed = c_.store.list(assumed_);
    if (item != always && uses_left_[subject(item)] != 0)
      tail.assumed = c_.store.compound("."_atom, {small(item.code()), tail.assumed});
    const auto [entry, is_new] = places_.try_emplace(pair_key(raw(tail.list), raw(tail.assumed)), next_.size());
    if (is_new) next_.push_back(tail);
    ways_.push_back({entry->second, before, item});
  }

  void close_step() {
    std::vector<std::uint32_t> counts(next_.size(), 0);
    for (const Way& way : ways_) ++counts[way.tail];
    for (std::size_t i = 0; i < next_.size(); ++i)
      if (counts[i] > 1) next_[i].literal = derivations_.add_node();
    for (const Way& way : ways_) {
      if (counts[way.tail] == 1)
        next_[way.tail].literal = derivations_.both(way.before, way.item);
      else
        derivations_.add_rule(next_[way.tail].literal.atom(), std::initializer_list<Literal>{way.before, way.item});
    }
    tails_ = std::exchange(next_, {});
    ways_.clear();
    places_.clear();
  }

  const Call& c_;
  Derivations& derivations_;
  std::span<const Answer> items_;
  bool by_choice_ = false;
  boost::unordered_flat_map<NodeId, std::uint32_t> uses_left_;
  std::vector<Tail> tails_{Tail{}}, next_;
  std::vector<Way> ways_;
  std::vector<Term> assumed_;
  boost::unordered_flat_map<std::uint64_t, std::size_t> places_;
};

std::vector<Answer> possible_lists(const Call& c, std::span<const Answer> items, bool allow_empty) {
  std::vector<Answer> lists;
  if (std::ranges::all_of(items, [](const Answer& item) { return item.literal == always && is_ground(item.values); })) {
    Term list = nil;
    for (auto item = items.rbegin(); item != items.rend(); ++item)
      list = c.store.compound("."_atom, {item->values, list});
    lists.push_back({list});
  } else {
    try {
      lists = Sublists(c, items).all();
    } catch (const Error& limit) {
      if (limit.failure != Failure::limit) throw;
      Diagnostic error(
          limit.kind,
          formatted("{}; {} has a list for each subset of {} answers", limit.what(), c.store.text(c.store.name(c.goal)),
                    items.size()),
          c.engine.current_span(),
          "findall has an item per proof, and all/3 only one per solution. To count them, collect a constant,\n"
          "      as in all_or_none(x, Goal, List); or fold over them with a recursion");
      error.failure = Failure::limit;
      throw std::move(error);
    }
  }
  if (!allow_empty) std::erase_if(lists, [](const Answer& list) { return list.values == nil; });
  return lists;
}

/// The instances of `pattern` under the goal's answers. Nothing if the goal has yet to be evaluated.
std::optional<std::vector<Answer>> solutions(const Call& c, Term pattern, Term goal, Mode mode) {
  const TableId id = c.engine.demand(goal, mode);
  if (id == none<TableId>) return std::nullopt;
  c.depends_on_mode(pattern);
  std::vector<Term> variables;
  c.bindings.canonical(goal, variables);
  std::vector<Answer> items;
  for (const Answer& answer : c.engine.table(id).answers) {
    const Bindings::Mark before = c.bindings.mark();
    c.engine.bind_values(answer.values, variables);
    if (const Literal literal = c.engine.derivations.resolve(answer.literal); literal != never)
      items.push_back({c.bindings.canonical(pattern), literal});
    c.bindings.undo(before);
  }
  return items;
}

/// Makes one item of equal ones, where the first of them stood.
void merge_repeats(Derivations& derivations, std::vector<Answer>& items) {
  boost::unordered_flat_map<Term, std::vector<Literal>> literals;
  for (const Answer& item : items) literals[item.values].push_back(item.literal);
  std::vector<Answer> merged;
  for (const Answer& item : items)
    if (const auto own = std::exchange(literals[item.values], {}); !own.empty())
      merged.push_back({item.values, derivations.any_of(own)});
  items = std::move(merged);
}

void check_result(const Call& c) {
  Term rest = c[2];
  while (c.store.is_pair(rest)) rest = c.bindings.look(c.store.argument(rest, 1));
  if (rest != nil && !is_variable(rest)) c.wrong(2, "a list or a variable");
}

template <Mode mode, bool allow_empty>
bool collect(const Call& c) {
  check_result(c);
  auto items = solutions(c, c[0], c.callable(1), mode);
  if (!items) return false;
  return c.engine.offer(c[2], possible_lists(c, *items, allow_empty), Engine::Variables::own);
}

/// bagof and setof: a list for each value of the goal's free variables.
bool collect_by_group(const Call& c, Mode mode) {
  check_result(c);
  Store& store = c.store;
  Term bound = c[0];
  Term goal = c[1];
  for (; store.is(goal, "^"_atom, 2); goal = c.bindings.look(store.argument(goal, 1)))
    bound = store.compound("$"_atom, {bound, store.argument(goal, 0)});
  if (!store.is_callable(goal)) c.wrong(1, "a goal");
  std::vector<Term> not_free;
  std::vector<Term> all;
  c.bindings.canonical(bound, not_free);
  c.bindings.canonical(store.compound("$"_atom, {bound, goal}), all);
  const Term witness = store.list(std::span(all).subspan(not_free.size()));
  auto items = solutions(c, store.compound("$"_atom, {witness, c[0]}), goal, mode);
  if (!items) return false;
  if (mode == Mode::answers) merge_repeats(c.engine.derivations, *items);
  const auto group_of = [&](const Answer& item) { return store.argument(item.values, 0); };
  std::ranges::stable_sort(*items, [&](const Answer& one, const Answer& other) {
    return mode == Mode::answers ? compare(store, one.values, other.values) < 0
                                 : compare(store, group_of(one), group_of(other)) < 0;
  });
  std::vector<Answer> answers;
  for (std::size_t next = 0; next < items->size();) {
    const Term group = group_of((*items)[next]);
    std::vector<Answer> members;
    for (; next < items->size() && group_of((*items)[next]) == group; ++next)
      members.push_back({store.argument((*items)[next].values, 1), (*items)[next].literal});
    for (const Answer& list : possible_lists(c, members, false)) {
      const Term own_group = c.bindings.import(group);
      answers.push_back({store.compound("$"_atom, {own_group, c.bindings.import(list.values)}), list.literal});
    }
  }
  return c.engine.offer(store.compound("$"_atom, {witness, c[2]}), answers, Engine::Variables::of_frame);
}

}  // namespace

std::span<const Builtin> collecting_builtins() {
  static constexpr Builtin table[] = {
      {"findall", 3, 3, 0, collect<Mode::proofs, true>},
      {"all", 3, 3, 0, collect<Mode::answers, false>},
      {"all_or_none", 3, 3, 0, collect<Mode::answers, true>},
      {"bagof", 3, 3, Builtin::replaceable, [](const Call& c) { return collect_by_group(c, Mode::proofs); }},
      {"setof", 3, 3, Builtin::replaceable, [](const Call& c) { return collect_by_group(c, Mode::answers); }},
  };
  return table;
}

}  // namespace propter::problog
