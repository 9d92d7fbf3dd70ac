// The three-valued well-founded model of a ground program in one world.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/budget.hpp"
#include "ground/program.hpp"

namespace propter::ground {

enum class Truth : std::uint8_t { no, yes, undefined };

struct WellFoundedModel {
  IdVector<AtomId, Truth> truth;
  /// Of a true derived atom, the rule that made it true; following these never leads round a cycle.
  /// Of an undefined one, a rule that keeps it from being false. Otherwise `none<RuleId>`.
  IdVector<AtomId, RuleId> cause;
  /// The literals that hold, each after those that it follows from.
  std::vector<Literal> order;

  [[nodiscard]] bool two_valued() const { return order.size() == truth.size(); }
  [[nodiscard]] Truth value(Literal literal) const {
    const Truth of_atom = truth[literal.atom()];
    if (literal.positive() || of_atom == Truth::undefined) return of_atom;
    return of_atom == Truth::yes ? Truth::no : Truth::yes;
  }
  [[nodiscard]] bool holds(Literal literal) const { return value(literal) == Truth::yes; }
};

/// Gives each outcome and each open atom its value. Where it leaves some undefined, whatever the model does
/// decide holds for all their values.
using World = std::function<Truth(AtomId)>;

/// Indexes a program once, for any number of worlds. The program must outlive it. Constraints are not read.
class WellFounded {
 public:
  explicit WellFounded(const Program& program);
  ~WellFounded();

  /// Linear in the program, plus the repair of positive loops that lose their support. Valid until the next call.
  const WellFoundedModel& evaluate(const World& world, Budget& budget);

 private:
  class Evaluator;
  std::unique_ptr<Evaluator> evaluator_;
};

[[nodiscard]] WellFoundedModel well_founded_model(const Program& program, const World& world, Budget& budget);

}  // namespace propter::ground
