#include "foc_oracle/meaning.hpp"

#include <algorithm>
#include <cstdlib>

namespace toy {
namespace {

constexpr int existence_symbol = 5;

Atoms cells_of(int symbol) { return Atoms(~0ULL) << static_cast<std::size_t>(symbol) * cells_per_symbol; }

bool is_aggregate(const Expr& term) { return term.type == N && !term.bound.empty(); }

bool compare(const std::string& op, bool at_least, bool at_most, bool above, bool below) {
  return op == ">="   ? at_least
         : op == "=<" ? at_most
         : op == ">"  ? above
         : op == "<"  ? below
         : op == "="  ? at_least && at_most
                      : above || below;
}

/// The alternating fixpoint. `derive(a, b)` reads atoms in a, and under a negation in b.
std::optional<Atoms> well_founded(const Atoms& bottom, const Atoms& defined,
                                  const std::function<Atoms(const Atoms&, const Atoms&)>& derive) {
  const auto least_fixpoint = [&](const Atoms& assumed) {
    for (Atoms current = bottom;;) {
      const Atoms next = bottom | derive(current, assumed);
      if (next == current) return current;
      current = next;
    }
  };
  for (Atoms upper = bottom | defined;;) {
    const Atoms lower = least_fixpoint(upper);
    const Atoms next = least_fixpoint(lower);
    if (next == lower) return lower;
    if (next == upper) return std::nullopt;
    upper = next;
  }
}

}  // namespace

int cell(int symbol, const Tuple& row) {
  int offset = 0;
  for (const int value : row) offset = offset * most_elements + value;
  return symbol * cells_per_symbol + offset;
}

int existence(Type type, int element) { return existence_symbol * cells_per_symbol + type * most_elements + element; }

bool Meaning::any_binding(const std::vector<Variable>& bound, const std::function<bool(const Tuple&)>& visit) {
  Tuple tuple(bound.size());
  const int second = bound.size() > 1 ? sizes_[bound[1].type] : 1;
  for (int index = 0; index < (bound.empty() ? 1 : sizes_[bound[0].type] * second); ++index) {
    for (std::size_t i = 0; i < bound.size(); ++i)
      variables_[bound[i].id] = tuple[i] = i == 0 ? index / second : index % second;
    if (visit(tuple)) return true;
  }
  return false;
}

bool Meaning::exist(const std::vector<Variable>& bound, const Atoms& atoms) const {
  return std::ranges::all_of(
      bound, [&](Variable one) { return one.type == N || atoms[existence(one.type, variables_[one.id])]; });
}

std::optional<int> Meaning::value(const Expr& term, const Atoms& structure) {
  const std::string& op = term.op;
  if (op == "const") return term.number;
  if (op == "var") return variables_[term.number];
  if (op == "if") return value(term.args[holds(term.args[0], {structure, structure}) ? 1 : 2], structure);
  if (is_aggregate(term)) {
    std::optional<int> result = op == "#" || op == "sum" ? std::optional(0) : std::nullopt;
    const bool has_gap = any_binding(term.bound, [&](const Tuple&) {
      if (!exist(term.bound, structure) || !holds(term.args[0], {structure, structure})) return false;
      const std::optional<int> item = op == "#" ? 1 : value(term.args[1], structure);
      if (item)
        result = !result       ? *item
                 : op == "min" ? std::min(*result, *item)
                 : op == "max" ? std::max(*result, *item)
                               : *result + *item;
      return !item;
    });
    return has_gap ? std::nullopt : result;
  }
  Tuple args;
  for (const Expr& argument : term.args) {
    const std::optional<int> known = value(argument, structure);
    if (!known) return std::nullopt;
    args.push_back(*known);
  }
  if (op == "apply") {
    const Symbol& symbol = theory_.symbols[term.number];
    for (std::size_t i = 0; i < args.size(); ++i)
      if (args[i] < 0 || args[i] >= sizes_[symbol.arguments[i]]) return std::nullopt;
    if (symbol.result == Bool) return cell(term.number, args);
    for (args.push_back(0); args.back() < most_elements; ++args.back())
      if (structure[cell(term.number, args)]) return args.back();
    return std::nullopt;
  }
  if (op == "abs") return std::abs(args[0]);
  if (op == "+" || op == "-" || op == "*")
    return op == "+" ? args[0] + args[1] : op == "-" ? args[0] - args[1] : args[0] * args[1];
  if (args[1] == 0) return std::nullopt;
  const int remainder = (args[0] % args[1] + std::abs(args[1])) % std::abs(args[1]);
  return op == "%" ? remainder : (args[0] - remainder) / args[1];
}

/// By the aggregate's lower and upper bound.
bool Meaning::compare_aggregate(const Expr& formula, Pair reading) {
  const Expr& set = formula.args[0];
  const std::optional<int> limit = value(formula.args[1], reading.sure);
  constexpr int far = 1000;
  const bool sums = set.op == "#" || set.op == "sum";
  int low = sums ? 0 : set.op == "max" ? -far : far;
  int high = low;
  bool inhabited = sums;
  const bool has_gap = any_binding(set.bound, [&](const Tuple&) {
    const bool surely = exist(set.bound, reading.sure) && holds(set.args[0], reading);
    const bool possibly = exist(set.bound, reading.other) && holds(set.args[0], reading.flipped());
    const std::optional<int> item = set.op == "#" ? 1 : value(set.args[1], reading.sure);
    if (!item) return surely;
    inhabited |= surely;
    const bool raises = sums ? *item > 0 : set.op == "max";
    for (auto [bound, counts] :
         {std::pair(&low, raises ? surely : possibly), std::pair(&high, raises ? possibly : surely)})
      if (counts) *bound = sums ? *bound + *item : raises ? std::max(*bound, *item) : std::min(*bound, *item);
    return false;
  });
  return limit && !has_gap && inhabited &&
         compare(formula.op, low >= *limit, high <= *limit, low > *limit, high < *limit);
}

bool Meaning::holds(const Expr& formula, Pair reading) {
  const std::string& op = formula.op;
  const std::vector<Expr>& args = formula.args;
  if (op == "apply") {
    const std::optional<int> atom = value(formula, reading.sure);
    return atom && reading.sure[*atom];
  }
  if (op == "const") return formula.number != 0;
  if (op == "~") return !holds(args[0], reading.flipped());
  if (op == "&") return holds(args[0], reading) && holds(args[1], reading);
  if (op == "|") return holds(args[0], reading) || holds(args[1], reading);
  if (op == "=>") return !holds(args[0], reading.flipped()) || holds(args[1], reading);
  if (op == "<=>")
    return (holds(args[0], reading) && holds(args[1], reading)) ||
           (!holds(args[0], reading.flipped()) && !holds(args[1], reading.flipped()));
  if (op == "?")
    return any_binding(formula.bound,
                       [&](const Tuple&) { return exist(formula.bound, reading.sure) && holds(args[0], reading); });
  if (op == "!")
    return !any_binding(formula.bound,
                        [&](const Tuple&) { return exist(formula.bound, reading.other) && !holds(args[0], reading); });
  if (is_aggregate(args[0])) return compare_aggregate(formula, reading);
  const std::optional<int> a = value(args[0], reading.sure);
  const std::optional<int> b = value(args[1], reading.sure);
  return a && b && compare(op, *a >= *b, *a <= *b, *a > *b, *a < *b);
}

void Meaning::add_atom(const Expr& head, const Expr* result, const Atoms& structure, Atoms& effects) {
  if (result == nullptr) {
    if (const std::optional<int> atom = value(head, structure)) effects.set(*atom);
    return;
  }
  Tuple row;
  for (const Expr& argument : head.args) row.push_back(variables_[argument.number]);
  row.push_back(value(*result, structure).value_or(-1));
  if (row.back() >= 0 && row.back() < sizes_[head.type]) effects.set(cell(head.number, row));
}

int Meaning::weight(const Law& select, const Tuple& picked) {
  for (std::size_t i = 0; i < picked.size(); ++i) variables_[select.bound[i].id] = picked[i];
  return select.weight ? value(*select.weight, {}).value_or(0) : 1;
}

void Meaning::add_effects(const Law& law, Pair reading, const Selection& selection, Atoms& effects) {
  const auto descend = [&](const Tuple& values) {
    context_.append_range(values);
    add_effects(law.parts[0], reading, selection, effects);
    context_.resize(context_.size() - values.size());
  };
  const auto qualifies = [&](Pair where) { return exist(law.bound, where.sure) && holds(law.formula, where); };
  if (law.op == "atom") return add_atom(law.formula, nullptr, reading.sure, effects);
  if (law.op == "And") {
    for (const Law& part : law.parts) add_effects(part, reading, selection, effects);
    return;
  }
  if (law.op == "All" || law.op == "<-") {
    any_binding(law.bound, [&](const Tuple& values) {
      if (qualifies(reading)) descend(values);
      return false;
    });
    return;
  }
  for (const Tuple& pick : selection.at({law.occurrence, context_})) {
    if (law.op == "Or") return add_effects(law.parts[pick[0]], reading, selection, effects);
    if (weight(law, pick) == 0) continue;
    if (law.op == "New") effects.set(existence(law.bound[0].type, pick[0]));
    if (law.op == "New" || qualifies(reading)) descend(pick);
    if (law.op == "New" || qualifies(reading.flipped())) return;
  }
  failed_ |= law.op != "Or";
}

void Meaning::walk_sites(const Law& law, const std::function<void(const Law&, const Site&)>& visit) {
  if (law.op == "Or" || law.op == "Select" || law.op == "New") visit(law, {law.occurrence, context_});
  any_binding(law.bound, [&](const Tuple& values) {
    context_.append_range(values);
    for (const Law& part : law.parts) walk_sites(part, visit);
    context_.resize(context_.size() - values.size());
    return false;
  });
}

void Meaning::for_each_site(const std::function<void(const Law&, const Site&)>& visit) {
  for (const Law& law : theory_.laws) walk_sites(law, visit);
}

std::optional<Atoms> Meaning::caused(const Atoms& start, const Selection& selection,
                                     const std::map<int, bool>& forced) {
  Atoms defined = cells_of(existence_symbol);
  for (std::size_t i = 0; i < theory_.symbols.size(); ++i)
    if (theory_.symbols[i].endogenous) defined |= cells_of(static_cast<int>(i));
  Atoms bottom = start & (~defined | cells_of(existence_symbol));
  for (const auto& [atom, truth] : forced) bottom[atom] = truth;
  return well_founded(bottom, defined, [&](const Atoms& sure, const Atoms& other) {
    Atoms effects;
    for (const Law& law : theory_.laws) add_effects(law, {sure, other}, selection, effects);
    for (const auto& [atom, truth] : forced) effects[atom] = truth;
    return effects;
  });
}

bool Meaning::succeeds(const Atoms& structure, const Selection& selection) {
  Atoms ignored;
  failed_ = false;
  for (const Law& law : theory_.laws) add_effects(law, {structure, structure}, selection, ignored);
  return !failed_;
}

bool Meaning::satisfies_definitions_and_sentences(const Atoms& structure) {
  const auto is_fixpoint = [&](const std::vector<Rule>& rules) {
    Atoms defined;
    for (const Rule& rule : rules) defined |= cells_of(rule.head.number);
    return structure == well_founded(structure & ~defined, defined, [&](const Atoms& sure, const Atoms& other) {
             Atoms derived;
             for (const Rule& rule : rules)
               any_binding(rule.bound, [&](const Tuple&) {
                 if (holds(rule.body, {sure, other}))
                   add_atom(rule.head, rule.value ? &*rule.value : nullptr, sure, derived);
                 return false;
               });
             return derived;
           });
  };
  return std::ranges::all_of(theory_.sentences,
                             [&](const Expr& sentence) { return holds(sentence, {structure, structure}); }) &&
         std::ranges::all_of(theory_.definitions, is_fixpoint);
}

}  // namespace toy
