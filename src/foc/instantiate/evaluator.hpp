// Runs joins, and turns conditions into ground literals.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "foc/instantiate/arithmetic.hpp"
#include "foc/instantiate/creation.hpp"
#include "foc/instantiate/gates.hpp"
#include "foc/instantiate/plan.hpp"

namespace propter::foc {

/// Gets the literals that a solution depends on, none of them constant, and returns whether to go on.
/// The solution's values are in the slots. The span is valid until the evaluator is used again.
class Visitor {
 public:
  template <class Function>
  Visitor(const Function& function)
      : object_(&function), call_([](const void* object, std::span<const Literal> body) {
          return (*static_cast<const Function*>(object))(body);
        }) {}
  bool operator()(std::span<const Literal> body) const { return call_(object_, body); }

 private:
  const void* object_;
  bool (*call_)(const void*, std::span<const Literal>);
};

class Evaluator {
 public:
  Evaluator(Expansion& expansion, Gates& gates, const Knowledge& knowledge, Creation& creation, Budget& budget);

  /// `delta` are the rows for the plan's delta scan. Returns false if the visitor stopped it.
  bool run(const Plan& plan, Visitor visit, std::pair<Row, Row> delta = {});
  /// Every solution of the query, once. Its free slots must be set.
  void for_each_solution(NodeId query, Visitor visit);
  Literal literal(Condition condition, bool cached = false);

  /// A linear node's sum times `scale`: whole weights, and a constant as the weight of `always`.
  struct Sum {
    std::vector<ground::Addend> addends;
    Value scale = 1;
    bool is_ladder = false;  ///< each literal implies those before it, and their weights have one sign
    /// In a recursion, the `max` of what may be nothing has no lower bound, and its `min` no upper one.
    /// These say when that is so, with the sign that the sum would then have.
    std::vector<ground::Addend> unbounded;
  };
  std::optional<Sum> sum(NodeId linear);
  /// The values that a collection may have.
  std::vector<ground::Addend> items(const Collection& collection);

  /// Forgets the cached literals, which mean nothing once the gates change their mode or their program.
  void forget();

  IdVector<Slot, Value> values;

 private:
  /// Results by the values of a node's free slots.
  struct Memo {
    Relation keys;
    std::vector<std::vector<ground::Addend>> lists;
  };
  struct Prepared {
    std::optional<std::vector<Plan>> any;
    std::optional<std::vector<Plan>> each;
    std::unique_ptr<Memo> memo;
  };
  struct Run {
    const Step* end;
    Visitor visit;
    std::size_t base;
    std::pair<Row, Row> delta;
  };

  bool join(const Step* step, const Run& run);
  bool join_from(const Step* step, const Run& run);
  bool scan(const Step& step, const Run& run);
  bool range(const Step& step, const Run& run);
  bool generate(const Step& step, const Run& run);
  bool descend(const Step& step, Literal literal, const Run& run);
  [[nodiscard]] Literal lookup(Relation& relation, std::span<const Slot> key, bool positive, bool recursive);

  const std::vector<Plan>& plans(NodeId query, Purpose purpose);
  /// The row for the present values, and whether it is new.
  std::pair<Row, bool> recall(NodeId node, Slot ignored = none<Slot>);
  Literal compute(NodeId id);
  Literal junction(const Node& node, bool positive);
  Literal exists(NodeId id);

  // In sums.cpp.
  std::vector<ground::Addend> contributions(const Collection& collection);
  std::vector<ground::Addend> ladder(std::vector<ground::Addend> items, const Collection& collection);
  Sum whole(std::vector<ground::Addend> addends, bool real, Span span);
  Literal at_least(const Sum& sum, Value bound, Value sign = 1);
  Literal reaches(const Sum& sum, Value bound, Value sign);
  Literal compare(const Sum& sum, Op op, Value bound);
  std::vector<ground::Addend> possible_values(NodeId id);
  std::vector<Value> possible_totals(const Sum& sum, bool recursive, Span span);

  Expansion& expansion_;
  const Logic& logic_;
  Gates& gates_;
  const Knowledge& knowledge_;
  Creation& creation_;
  Budget& budget_;
  Arithmetic arithmetic_;
  IdVector<NodeId, Prepared> prepared_;
  std::vector<NodeId> memoised_;
  std::vector<Literal> body_;   // of the joins in progress, innermost last
  std::vector<Literal> terms_;  // of the gates in progress
  std::vector<Value> key_;
};

}  // namespace propter::foc
