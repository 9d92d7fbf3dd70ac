// The value of an arithmetic term, as ProbLog computes it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/budget.hpp"
#include "term/bindings.hpp"
#include "term/number.hpp"

namespace propter::term {

class Arithmetic {
 public:
  Arithmetic(Store& store, const Bindings& bindings, Budget& budget)
      : store_(store), bindings_(bindings), budget_(budget) {}

  /// Throws `CallModeError` for an unbound variable, and `ArithmeticError` for whatever else has no value.
  [[nodiscard]] Number evaluate(Term expression) {
    expression = bindings_.look(expression);
    return store_.is_number(expression) ? Number::of(store_, expression) : evaluate_compound(expression);
  }
  [[nodiscard]] double real(Term expression) { return to_double(store_, evaluate(expression)); }

 private:
  struct Pending {
    Term term;
    std::uint32_t next;
  };

  Number evaluate_compound(Term expression);
  [[nodiscard]] Number constant(Term name) const;
  Number unary(Term name, Number x);
  Number binary(Term name, Number x, Number y);
  Number on_integers(Term name, Number x, Number y);
  Number rounded(Number x, double (*round)(double));
  [[noreturn]] void unknown(Term name, std::uint32_t arity) const;

  Store& store_;
  const Bindings& bindings_;
  Budget& budget_;
  std::vector<Pending> pending_;
  std::vector<Number> values_;
};

}  // namespace propter::term
