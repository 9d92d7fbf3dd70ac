// One way to the answers, run in small steps so that several ways can race.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "base/budget.hpp"
#include "compile/terms.hpp"
#include "ground/program.hpp"

namespace propter::compile {

/// Work is counted in pairs of table rows, about 10 ns each. It is never read off a clock, so the same
/// problem always gives the same circuit.
using Work = double;
inline constexpr Work unknown_work = 1e300;

/// A method cannot represent this problem; another may.
struct OutOfReach : std::exception {};

struct Workspace {
  Terms& terms;
  Budget& budget;
  /// Atoms that the best table plan has to track at once, to explain a failure.
  std::vector<ground::Label> widest;
};

class Solver {
 public:
  virtual ~Solver() = default;

  /// Works for about `allowance`, or for one step if that is longer. Returns whether `answers` is ready.
  virtual bool advance(Work allowance) = 0;
  /// The least that the next `advance` will cost.
  [[nodiscard]] virtual Work next_step() const { return 0; }
  [[nodiscard]] virtual Work expected_rest() const { return unknown_work; }

  Work spent = 0;
  /// P(conditions), then P(query and conditions) for each query.
  std::vector<NodeId> answers;
};

}  // namespace propter::compile
