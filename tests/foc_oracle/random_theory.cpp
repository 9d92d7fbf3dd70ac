#include <algorithm>
#include <random>

#include "foc_oracle/toy.hpp"

namespace toy {
namespace {

class Generator {
 public:
  Generator(unsigned seed, Flavour flavour)
      : engine_(seed), flavour_(flavour), by_chance_(flavour == Flavour::probabilistic) {}

  Theory run() {
    theory_.listed = {by_chance_ ? below(2) : below(4), 1 + below(by_chance_ ? 3 : 2), 3};
    negation_ = 10 + 15 * below(3);
    for (int left = 2 + below(4); left > 0; --left) add_symbol();
    const int count = static_cast<int>(theory_.symbols.size());
    for (int left = flavour_ == Flavour::definitions ? below(2) : 1 + below(by_chance_ ? 5 : 3); left > 0; --left) {
      // Most laws with chances cause a symbol from earlier ones, since a race may not depend on itself.
      level_ = by_chance_ && percent(90) ? below(count) : -1;
      if (std::ranges::any_of(theory_.symbols, [](const Symbol& symbol) { return symbol.result == Bool; }))
        theory_.laws.push_back(law(1 + below(3)));
    }
    level_ = -1;
    for (int left = flavour_ == Flavour::definitions ? below(3) : 0; left > 0; --left) add_definition();
    in_sentence_ = true;
    for (int left = flavour_ == Flavour::definitions ? below(3) : percent(25) ? 1 : 0; left > 0; --left)
      theory_.sentences.push_back(formula(3));
    theory_.objective = term(N, 3);
    for (Symbol& symbol : theory_.symbols) give(symbol);
    return theory_;
  }

 private:
  int below(int end) { return static_cast<int>(engine_() % end); }
  bool percent(int chance) { return below(100) < chance; }
  std::string one_of(std::initializer_list<const char*> words) {
    return words.begin()[below(static_cast<int>(words.size()))];
  }
  Type any_type() { return by_chance_ && percent(50) ? B : static_cast<Type>(percent(25) ? N : below(2)); }

  void add_symbol() {
    Symbol symbol;
    if (!theory_.symbols.empty() && percent(flavour_ == Flavour::definitions ? 35 : 10)) symbol.result = any_type();
    if (symbol.result != Bool && theory_.listed[symbol.result] == 0) symbol.result = N;
    for (int left = symbol.result == Bool && percent(15) ? 2 : below(2); left > 0; --left)
      symbol.arguments.push_back(any_type());
    theory_.symbols.push_back(symbol);
  }

  void give(Symbol& symbol) {
    const bool full = symbol.endogenous ? percent(4) : by_chance_ || percent(symbol.arguments.size() == 2 ? 80 : 40);
    if (!full && percent(85)) return;
    const int values = symbol.result == Bool ? 2 : theory_.listed[symbol.result];
    for (const Tuple& tuple : tuples(symbol.arguments, theory_.listed))
      if (percent(full ? 80 : 40)) symbol.given[tuple] = below(values);
    if (full) symbol.otherwise = symbol.result == Bool && percent(90) ? 0 : below(values);
  }

  std::vector<Variable> bind(std::optional<Type> type = {}) {
    std::vector<Variable> bound;
    for (int left = percent(15) ? 2 : 1; left > 0; --left)
      scope_.push_back(bound.emplace_back(Variable{next_variable_++, type.value_or(any_type())}));
    return bound;
  }
  void unbind(const std::vector<Variable>& bound) { scope_.resize(scope_.size() - bound.size()); }

  /// A symbol with this result that can be applied here.
  std::optional<Expr> application(Type result, int depth, bool is_head = false) {
    for (int attempt = 0; attempt < 8; ++attempt) {
      const int count = static_cast<int>(theory_.symbols.size());
      const int index = level_ < 0 || attempt > 5 ? below(count) : is_head ? level_ : below(std::max(level_, 1));
      const Symbol& symbol = theory_.symbols[index];
      if (symbol.result != result || (!is_head && std::ranges::count(own_functions_, index) > 0)) continue;
      if (!std::ranges::all_of(symbol.arguments, [&](Type type) { return has_term(type); })) continue;
      Expr call{"apply", result, index};
      for (const Type type : symbol.arguments) call.args.push_back(term(type, depth - 1));
      return call;
    }
    return std::nullopt;
  }
  bool has_term(Type type) { return theory_.listed[type] > 0 || std::ranges::count(scope_, type, &Variable::type) > 0; }

  Expr aggregate(int depth) {
    Expr result{one_of({"#", "#", "sum", "min", "max"}), N, 0, {}, bind()};
    result.args.push_back(formula(depth - 1));
    if (result.op != "#")
      result.args.push_back(in_sentence_ ? term(N, depth - 1) : Expr{"-", N, 0, {term(N, 0), term(N, 0)}});
    unbind(result.bound);
    return result;
  }

  Expr term(Type type, int depth) {
    if (depth > 0 && percent(35))
      if (const auto call = application(type, depth)) return *call;
    if (depth > 0 && in_sentence_ && percent(15))
      return {"if", type, 0, {formula(depth - 1), term(type, depth - 1), term(type, depth - 1)}};
    if (depth > 0 && type == N && in_sentence_ && percent(35)) return aggregate(depth);
    if (depth > 0 && type == N && percent(4)) return {"abs", N, 0, {term(N, depth - 1)}};
    if (depth > 0 && type == N && percent(in_sentence_ ? 60 : 30))
      return {one_of({"+", "+", "+", "-", "-", "*", "/", "%"}), N, 0, {term(N, depth - 1), term(N, depth - 1)}};
    std::vector<Variable> fitting = scope_;
    std::erase_if(fitting, [&](Variable one) { return one.type != type; });
    if (!fitting.empty() && (theory_.listed[type] == 0 || percent(90)))
      return {"var", type, fitting[below(static_cast<int>(fitting.size()))].id};
    return {"const", type, below(theory_.listed[type])};
  }

  Expr formula(int depth) {
    if (percent(negation_)) return {"~", Bool, 0, {formula(depth)}};
    const int kind = depth <= 0 ? 100 : below(100);
    if (kind < 30)
      return {one_of({"&", "&", "|", "|", "=>", "<=>"}), Bool, 0, {formula(depth - 1), formula(depth - 1)}};
    if (kind < 52) {
      Expr result{one_of({"?", "?", "!"}), Bool, 0, {}, bind()};
      result.args.push_back(formula(depth - 1));
      unbind(result.bound);
      return result;
    }
    if (kind < (flavour_ == Flavour::definitions ? 68 : 57))
      return {
          one_of({"=", "~=", "<", "=<", ">", ">="}), Bool, 0, {aggregate(depth), term(N, in_sentence_ ? depth : 1)}};
    if (percent(in_sentence_ ? 55 : 82))
      if (const auto atom = application(Bool, in_sentence_ ? depth + 1 : 2)) return *atom;
    const Type type = any_type();
    if (!has_term(type)) return {"const", Bool, below(2)};
    const int size = in_sentence_ ? depth : 1;
    return {type == N ? one_of({"=", "=", "~=", "<", ">="}) : one_of({"=", "~="}),
            Bool,
            0,
            {term(type, size), term(type, size)}};
  }

  Law law(int depth) {
    Law result{depth <= 0 ? "atom" : one_of({"<-", "<-", "And", "Or", "Or", "All", "All", "Select", "Select", "New"}),
               next_occurrence_++,
               {"const", Bool, 1}};
    // With chances, creation stops because no New lies in the context of a created element.
    if (result.op == "New" && by_chance_ && std::ranges::count(scope_, A, &Variable::type) > 0) result.op = "Or";
    if (result.op == "atom") {
      const auto atom = application(Bool, 2, true);
      if (!atom) return with_variable();
      theory_.symbols[atom->number].endogenous = true;
      result.formula = *atom;
      return result;
    }
    if (result.op == "All" || result.op == "Select") result.bound = bind();
    if (result.op == "New")
      scope_.push_back(result.bound.emplace_back(Variable{next_variable_++, by_chance_ || percent(80) ? A : B}));
    if (result.op == "<-" || (result.op != "New" && !result.bound.empty() && percent(75)))
      result.formula = formula(below(3));
    if (result.op == "Select" && (by_chance_ || percent(10))) result.weight = weight(result.bound[0]);
    const bool has_chances = result.op == "Or" && (by_chance_ || percent(15));
    int tenths_left = 10;
    for (int left = has_chances          ? 1 + below(2)
                    : result.op == "Or"  ? 2 + below(4) / 3
                    : result.op == "And" ? 2
                                         : 1;
         left > 0; --left) {
      result.parts.push_back(law(depth - 1));
      if (has_chances)
        tenths_left -= result.tenths.emplace_back(std::min(tenths_left, percent(90) ? 2 + below(6) : 10 * below(2)));
    }
    unbind(result.bound);
    return result;
  }

  Expr weight(Variable picked) {
    const Expr own{"var", picked.type, picked.id};
    if (picked.type == N) return {"+", N, 0, {own, {"const", N, below(2)}}};
    if (theory_.listed[picked.type] == 0 || percent(30)) return {"const", N, 1};
    return {
        "if", N, 0, {{"=", Bool, 0, {own, {"const", picked.type, 0}}}, {"const", N, 1 + below(4)}, {"const", N, 2}}};
  }

  /// For when no atom can be written, for want of a term.
  Law with_variable() {
    Law result{"All", next_occurrence_++, {"const", Bool, 1}, bind(A)};
    result.parts.push_back(law(0));
    unbind(result.bound);
    return result;
  }

  void add_definition() {
    std::vector<int> heads;
    for (int left = 1 + below(3); left > 0; --left) heads.push_back(below(static_cast<int>(theory_.symbols.size())));
    for (const int head : heads)
      if (theory_.symbols[head].result != Bool) own_functions_.push_back(head);
    std::vector<Rule>& rules = theory_.definitions.emplace_back();
    for (const int head : heads) {
      const Symbol& symbol = theory_.symbols[head];
      Rule rule{.head = {"apply", symbol.result, head}};
      for (const Type type : symbol.arguments)
        scope_.push_back(rule.bound.emplace_back(Variable{next_variable_++, type}));
      for (const Variable one : rule.bound)
        rule.head.args.push_back(symbol.result == Bool ? term(one.type, 1) : Expr{"var", one.type, one.id});
      rule.body = formula(below(4));
      if (symbol.result != Bool) {
        rule.value = term(symbol.result, 1);
        rules.push_back({rule.bound, rule.head, term(symbol.result, 1), {"~", Bool, 0, {rule.body}}});
      }
      rules.push_back(rule);
      unbind(rule.bound);
    }
    own_functions_.clear();
  }

  std::mt19937 engine_;
  Flavour flavour_;
  bool by_chance_;
  Theory theory_;
  std::vector<Variable> scope_;
  std::vector<int> own_functions_;
  bool in_sentence_ = false;
  int negation_ = 0;
  int level_ = -1;
  int next_variable_ = 0;
  int next_occurrence_ = 0;
};

}  // namespace

Theory random_theory(unsigned seed, Flavour flavour) { return Generator(seed, flavour).run(); }

}  // namespace toy
