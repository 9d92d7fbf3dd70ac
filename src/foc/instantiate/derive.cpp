// Grounds the rules bottom-up. Whatever is deterministic is computed here, and never enters the ground program.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/instantiate/choices.hpp"
#include "ground/well_founded.hpp"

namespace propter::foc {
namespace {

/// Builds a rule's head from the slots.
class Head {
 public:
  Head(const Rule& rule, Grounder& grounder)
      : rule_(&rule), values_(&grounder.evaluator.values), tuple_(rule.arguments.size()) {
    for (std::size_t i = 0; i < tuple_.size(); ++i) {
      const Domain* column = grounder.book.relations[rule.head].columns[i];
      if (grounder.book.logic.slots[rule.arguments[i]].domain != column) checks_.emplace_back(i, column);
    }
  }

  /// False if an argument lies outside its type.
  bool fill() {
    for (std::size_t i = 0; i < tuple_.size(); ++i) tuple_[i] = (*values_)[rule_->arguments[i]];
    return std::ranges::all_of(checks_, [&](const auto& check) { return check.second->contains(tuple_[check.first]); });
  }
  [[nodiscard]] std::span<const Value> tuple() const { return tuple_; }
  [[nodiscard]] const Rule& rule() const { return *rule_; }

 private:
  const Rule* rule_;
  const IdVector<Slot, Value>* values_;
  std::vector<Value> tuple_;
  std::vector<std::pair<std::size_t, const Domain*>> checks_;
};

class ComponentGrounder {
 public:
  ComponentGrounder(Grounder& grounder, Choices& choices, ComponentId component, std::span<const Rule* const> rules,
                    std::span<const ChooserId> choosers)
      : grounder_(grounder),
        expansion_(grounder.expansion),
        choices_(choices),
        component_(component),
        members_(grounder.book.components.members[component]),
        rules_(rules),
        choosers_(choosers) {}

  void run() try {
    grounder_.knowledge.enter(component_);
    const bool cyclic =
        std::ranges::any_of(rules_, [&](const Rule* rule) { return grounder_.knowledge.is_recursive(rule->body); });
    for (const RelationId id : members_) seed_existence(id, cyclic);
    if (cyclic) {
      ground_recursion();
    } else if (!choosers_.empty()) {
      choices_.ground(choosers_[0], false);
    } else if (grounder_.book.relations[members_[0]].role == Role::derived) {
      ground_directly(members_[0]);
    }
    grounder_.evaluator.forget();
    for (const RelationId id : members_) {
      const auto is_constant = [](Literal literal) { return literal.atom() == never.atom(); };
      if (std::ranges::all_of(expansion_.relations[id].literals, is_constant)) grounder_.knowledge.mark_certain(id);
    }
  } catch (const Error& error) {
    if (rules_.empty()) throw;
    const auto size_of = [&](const Rule* rule) { return expansion_.relations[rule->head].size(); };
    const Rule* largest = std::ranges::max(rules_, {}, size_of);
    Grounder::blame(error, formatted("{} has grown to {} tuples", name_of(largest->head), size_of(largest)),
                    largest->span);
  }

 private:
  [[nodiscard]] std::string name_of(RelationId id) const {
    const SymbolId symbol = grounder_.book.relations[id].symbol;
    return symbol == none<SymbolId> ? "this law" : "`" + grounder_.theory.symbols[symbol].name + "`";
  }
  [[nodiscard]] std::vector<Clause> clauses(const Rule& rule) const {
    return clauses_of(rule.body, Purpose::statement, rule.arguments, grounder_.book.logic, grounder_.knowledge);
  }
  [[nodiscard]] Plan plan(const Clause& clause, std::optional<std::size_t> delta = {}) const {
    return plan_join(clause, delta, expansion_, grounder_.knowledge);
  }
  [[nodiscard]] bool is_caused_existence(RelationId id) const {
    return grounder_.book.relations[id].existing != none<TypeId> && grounder_.book.relations[id].role == Role::derived;
  }

  template <class Emit>
  void for_each_instance(const Rule& rule, const Emit& emit) {
    Head head(rule, grounder_);
    for (const Clause& clause : clauses(rule))
      grounder_.evaluator.run(plan(clause), [&](std::span<const Literal> body) {
        if (head.fill()) emit(head.tuple(), body);
        return true;
      });
  }

  /// On a fixed domain every element exists in the end. Only a cycle can tell when it came to.
  void seed_existence(RelationId id, bool cyclic) {
    if (!is_caused_existence(id)) return;
    const TypeId type = grounder_.book.relations[id].existing;
    for (Value element = 0; element <= grounder_.theory.types[type].domain.high(); ++element)
      expansion_.relations[id].append({&element, 1},
                                      !cyclic || grounder_.creation.is_initial(type, element) ? always : maybe);
  }

  /// A row that has one cause of one literal borrows that literal, and gets an atom only when a second cause comes.
  void ground_directly(RelationId id) {
    Relation& relation = expansion_.relations[id];
    std::vector<bool> has_atom(relation.size(), true);
    for (Row row = 0; row < relation.size(); ++row)
      if (relation.literals[row] == never) grounder_.own_atom(id, row);
    for (const Rule* rule : rules_)
      for_each_instance(*rule, [&](std::span<const Value> tuple, std::span<const Literal> body) {
        const auto [row, added] = relation.insert(tuple, never);
        const Literal earlier = relation.literals[row];
        if (added) has_atom.push_back(false);
        if (earlier == always) return;
        if (!grounder_.keeps(id, row) && (body.empty() || (body.size() == 1 && (added || earlier == body[0])))) {
          relation.literals[row] = body.empty() ? always : body[0];
          return;
        }
        if (!has_atom[row]) {
          has_atom[row] = true;
          const ground::AtomId atom = grounder_.own_atom(id, row);
          if (!added) expansion_.program.add_rule(atom, {earlier}, rule->span);
        }
        expansion_.program.add_rule(relation.literals[row].atom(), body, rule->span);
      });
  }

  void ground_recursion() {
    keep_what_races_read();
    find_possible_rows();
    const auto is_finished = [&](RelationId id) {
      return std::ranges::all_of(expansion_.relations[id].literals, [](Literal literal) { return literal == always; });
    };
    if (choosers_.empty() && std::ranges::all_of(members_, is_finished)) return;
    if (is_deterministic()) return evaluate_well_founded();
    ground_cyclic_rules();
    for (const RelationId id : members_)
      if (is_caused_existence(id) && !grounder_.reading.open_domain) choices_.close_existence(id);
  }

  /// Folding could hide that a race depends on its own outcome.
  void keep_what_races_read() {
    const bool may_loop = std::ranges::any_of(choosers_, [&](ChooserId id) {
      const Chooser& chooser = grounder_.book.choosers[id];
      return chooser.effect->kind == EffectKind::select && grounder_.knowledge.is_recursive(chooser.qualification);
    });
    for (const RelationId id : members_)
      if (may_loop && grounder_.reading.probabilistic && grounder_.book.relations[id].symbol != none<SymbolId>)
        grounder_.kept_rows[id] = no_row;
  }

  struct Variant {
    Head head;
    Plan plan;
  };

  /// Semi-naive evaluation of an upper bound, in which whatever is not yet known to be false may hold. For a positive
  /// recursion over certain inputs, that is already the answer.
  void find_possible_rows() {
    grounder_.gates.set_dry(true);
    std::map<RelationId, std::vector<Variant>> by_delta;
    std::vector<Variant> naive;
    for (const RelationId id : members_) {
      std::ranges::replace(expansion_.relations[id].literals, never, maybe);
      has_doubts_ |= expansion_.relations[id].size() > 0;
      progress_[id] = {0, true};
      agenda_.push_back(id);
    }
    for (const Rule* rule : rules_)
      for (const Clause& clause : clauses(*rule)) add_variants(*rule, clause, by_delta, naive);
    do {
      while (!agenda_.empty()) {
        const RelationId id = agenda_.front();
        agenda_.pop_front();
        Progress& progress = progress_[id];
        const std::pair<Row, Row> delta{progress.done, expansion_.relations[id].size()};
        progress = {delta.second, false};
        for (Variant& variant : by_delta[id]) add_possible_rows(variant, delta);
      }
      for (Variant& variant : naive) add_possible_rows(variant, {});
    } while (!agenda_.empty());
    grounder_.gates.set_dry(false);
    grounder_.evaluator.forget();
  }

  void add_variants(const Rule& rule, const Clause& clause, std::map<RelationId, std::vector<Variant>>& by_delta,
                    std::vector<Variant>& naive) {
    std::vector<std::size_t> drivers;
    for (std::size_t i = 0; i < clause.parts.size(); ++i) {
      if (!clause.parts[i].positive || !grounder_.knowledge.is_recursive(clause.parts[i].node)) continue;
      const NodeKind kind = grounder_.book.logic.nodes[clause.parts[i].node].kind;
      if (kind == NodeKind::value) return naive.push_back({Head(rule, grounder_), plan(clause)});
      if (kind == NodeKind::atom) drivers.push_back(i);
    }
    constexpr std::size_t most_drivers = 32;
    if (drivers.size() > most_drivers) return naive.push_back({Head(rule, grounder_), plan(clause)});
    for (const std::size_t i : drivers)
      by_delta[grounder_.book.logic.nodes[clause.parts[i].node].relation].push_back(
          {Head(rule, grounder_), plan(clause, i)});
    if (!drivers.empty()) return;
    Variant once{Head(rule, grounder_), plan(clause)};
    add_possible_rows(once, {});
  }

  void add_possible_rows(Variant& variant, std::pair<Row, Row> delta) {
    const RelationId id = variant.head.rule().head;
    Relation& relation = expansion_.relations[id];
    const Row before = relation.size();
    const Row first_foldable = grounder_.book.relations[id].role == Role::picked ? no_row : grounder_.kept_rows[id];
    const Row limit =
        count_tuples(relation.columns()) < std::numeric_limits<double>::infinity() ? no_row : most_unbounded_rows;
    // Rows go in by the batch, so that the cache misses of their lookups overlap.
    const auto insert_batch = [&] {
      for (std::size_t i = 0; i < batch_is_certain_.size(); ++i) {
        const auto tuple = std::span(batch_).subspan(i * relation.arity(), relation.arity());
        const auto [row, added] = relation.insert(tuple, maybe);
        const bool certain = batch_is_certain_[i] != 0 && row >= first_foldable;
        has_doubts_ |= !certain;
        if (certain && (added || has_doubts_)) relation.literals[row] = always;
      }
      batch_.clear();
      batch_is_certain_.clear();
      return relation.size() <= limit;
    };
    const auto add = [&](std::span<const Literal> body) {
      if (!variant.head.fill()) return true;
      relation.prefetch(variant.head.tuple());
      for (const Value value : variant.head.tuple()) batch_.push_back(value);
      batch_is_certain_.push_back(body.empty() ? 1 : 0);
      return batch_is_certain_.size() < batch_size || insert_batch();
    };
    grounder_.evaluator.run(variant.plan, add, delta);
    insert_batch();
    if (relation.size() > limit)
      throw Diagnostic("Unsupported", formatted("{} keeps growing over an unbounded type", name_of(id)),
                       variant.head.rule().span, "use a finite type in place of Int or Real");
    if (relation.size() != before && !std::exchange(progress_[id].waiting, true)) agenda_.push_back(id);
  }

  [[nodiscard]] bool is_deterministic() const {
    bool deterministic =
        choosers_.empty() && std::ranges::all_of(members_, [&](RelationId id) { return grounder_.kept_rows[id] == 0; });
    for (const Rule* rule : rules_)
      grounder_.book.logic.for_each_relation(rule->body, [&](RelationId read) {
        deterministic &= grounder_.book.components.of[read] == component_ || grounder_.knowledge.is_certain(read);
      });
    return deterministic;
  }

  void ground_cyclic_rules() {
    ground::Program& program = expansion_.program;
    const Choices::Start start{static_cast<ground::AtomId>(program.atoms.size()), program.rules.size(),
                               program.thresholds.size()};
    for (const RelationId id : members_)
      for (Row row = 0; row < expansion_.relations[id].size(); ++row)
        if (expansion_.relations[id].literals[row] != always) grounder_.own_atom(id, row);
    grounder_.gates.begin_recursion(start.atom);
    for (const Rule* rule : rules_) {
      if (grounder_.book.relations[rule->head].role == Role::picked) continue;
      Relation& relation = expansion_.relations[rule->head];
      for_each_instance(*rule, [&](std::span<const Value> tuple, std::span<const Literal> body) {
        const Row row = relation.find(tuple);
        if (row == no_row || relation.literals[row] == always) return;
        program.add_rule(relation.literals[row].atom(), body, rule->span);
        if (body.empty() && !grounder_.keeps(rule->head, row)) relation.literals[row] = always;
      });
    }
    for (const ChooserId chooser : choosers_) choices_.ground(chooser, true);
    grounder_.gates.end_recursion();
    choices_.close_cycle(start);
  }

  /// Grounds the component into a program of its own, which is evaluated and thrown away.
  void evaluate_well_founded() {
    ground::Program main = std::exchange(expansion_.program, {});
    const std::size_t sites = expansion_.sites.size();
    ground_cyclic_rules();
    const ground::Program scratch = std::exchange(expansion_.program, std::move(main));
    expansion_.sites.resize(sites);
    const ground::WellFoundedModel model =
        ground::well_founded_model(scratch, [](ground::AtomId) { return ground::Truth::no; }, grounder_.budget);
    for (const RelationId id : members_)
      for (Row row = 0; row < expansion_.relations[id].size(); ++row) {
        Literal& literal = expansion_.relations[id].literals[row];
        const ground::Truth truth = model.value(literal);
        const Span span = truth == ground::Truth::undefined && model.cause[literal.atom()] != none<ground::RuleId>
                              ? scratch.rules[model.cause[literal.atom()]].span
                              : Span{};
        literal = truth == ground::Truth::yes ? always : never;
        if (truth == ground::Truth::undefined) note_undefined(id, row, span);
      }
  }

  void note_undefined(RelationId id, Row row, Span span) {
    if (grounder_.reading.probabilistic) {
      const ground::AtomId atom = grounder_.own_atom(id, row);
      expansion_.program.add_rule(atom, {Literal(atom, false)}, span);
    } else if (!expansion_.conflict) {
      grounder_.demand({}, span, [&] {
        return formatted("{} is neither true nor false: it depends on a cycle through negation",
                         expansion_.spell({id, row}));
      });
    }
  }

  static constexpr Row most_unbounded_rows = 1U << 23U;
  static constexpr std::size_t batch_size = 64;
  struct Progress {
    Row done = 0;
    bool waiting = false;
  };

  Grounder& grounder_;
  Expansion& expansion_;
  Choices& choices_;
  ComponentId component_;
  std::span<const RelationId> members_;
  std::span<const Rule* const> rules_;
  std::span<const ChooserId> choosers_;
  std::map<RelationId, Progress> progress_;
  std::deque<RelationId> agenda_;
  std::vector<Value> batch_;
  std::vector<std::uint8_t> batch_is_certain_;
  bool has_doubts_ = false;  // some row of the component is only possible
};

}  // namespace

void derive(Grounder& grounder) {
  const Rulebook& book = grounder.book;
  const std::size_t count = book.components.members.size();
  const auto rules = FlatLists<ComponentId, const Rule*>::grouped(count, [&](const auto& emit) {
    for (const Rule& rule : book.rules) emit(book.components.of[rule.head], &rule);
  });
  const auto choosers = FlatLists<ComponentId, ChooserId>::grouped(count, [&](const auto& emit) {
    for (const ChooserId id : book.choosers.ids()) emit(book.components.of[book.choosers[id].pick], id);
  });
  Choices choices(grounder);
  for (const ComponentId component : book.components.members.ids()) {
    grounder.budget.poll();
    ComponentGrounder(grounder, choices, component, rules[component], choosers[component]).run();
  }
  grounder.knowledge.enter(none<ComponentId>);
  choices.limit_creation();
}

}  // namespace propter::foc
