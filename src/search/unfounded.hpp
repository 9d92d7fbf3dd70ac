// Makes false the atoms that only a positive loop could still support.
#pragma once

#include <vector>

#include "ground/sources.hpp"
#include "search/solver/solver.hpp"
#include "search/translate.hpp"

namespace propter::search {

class UnfoundedSets final : public Propagator {
 public:
  /// The arguments must outlive this.
  UnfoundedSets(const ground::Program& program, const FlatLists<ground::AtomId, ground::RuleId>& rules_of,
                const Translation& translation, Solver& solver);

  [[nodiscard]] bool has_loops() const { return !sources_.loop_atoms().empty(); }
  bool propagate() override;
  void on_backtrack() override;

  [[nodiscard]] bool blocked(ground::RuleId rule) const { return solver_.is_false(translation_.of_body[rule]); }
  [[nodiscard]] bool is_false(ground::Literal literal) const { return solver_.is_false(translation_(literal)); }
  [[nodiscard]] bool proved(ground::AtomId atom) const { return translation_(atom) == true_lit; }

 private:
  struct Unsupported {
    ground::AtomId atom;
    std::uint32_t level;
  };

  bool falsify_set_around(ground::AtomId atom);
  void gather_set(ground::AtomId first);
  void gather_reason();
  [[nodiscard]] bool in_set(ground::Literal literal) const { return literal.positive() && in_set_[literal.atom()]; }

  const ground::Program& program_;
  const FlatLists<ground::AtomId, ground::RuleId>& rules_of_;
  const Translation& translation_;
  Solver& solver_;
  ground::Sources sources_;
  FlatLists<Lit, ground::AtomId> weakened_by_;  ///< the atoms that may lose their source when a literal is true

  std::size_t trail_seen_ = 0;
  /// They need a source again once the solver goes back before their level. The first `falsified_` are false.
  std::vector<Unsupported> unsupported_;
  std::size_t falsified_ = 0;

  std::vector<ground::AtomId> set_;
  IdVector<ground::AtomId, bool> in_set_;
  std::vector<Lit> implied_, reason_;
};

}  // namespace propter::search
