// Enumerates what a cluster of causes does for each value of its inputs.
#pragma once

#include <compare>
#include <vector>

#include "compile/solver.hpp"
#include "compile/tables/clusters.hpp"

namespace propter::compile {

/// A leaf's key: one word of fields and one of lanes.
struct Effect {
  Word fields = 0;
  Word lanes = 0;
  auto operator<=>(const Effect&) const = default;
};

struct WeightedEffect {
  Effect effect;
  NodeId weight;
};

/// Per variable and value, the code that stands for it in keys, or `absent` if it cannot occur.
using Codes = FlatLists<VariableId, std::uint32_t>;

class ClusterRows {
 public:
  ClusterRows(const Network& network, const Clusters& clusters, const Problem& problem, const Codes& codes,
              Workspace& workspace)
      : network_(network), clusters_(clusters), problem_(problem), codes_(codes), workspace_(workspace) {}

  /// `layout` has a value field per input and a derived field or a lane per head. With `must_fire`, rows in
  /// which no cause fires may be left out. Valid until the next call.
  std::vector<WeightedEffect>& enumerate(ClusterId cluster, const Layout& layout, bool must_fire);

 private:
  struct Rule {
    CauseId cause;
    VariableId choice;
    Effect effect;
    Word field = 0;        // the bits of the head's derived field
    Word needs_lanes = 0;  // the head's own bit, if it was guessed: firing for a false head rules the row out
    bool forbidden = false;
  };
  struct Candidate {
    std::uint32_t wanted;  // the value that the rule asks of the current input, or `absent`
    std::uint32_t rule;
    auto operator<=>(const Candidate&) const = default;
  };
  struct Branch {
    Effect effect;
    Word written = 0;
    Product weight;
    bool possible = true;
  };

  void prepare_rules(ClusterId cluster, const Layout& layout);
  void descend(std::size_t depth, std::size_t begin, Effect row);
  [[nodiscard]] bool passes(const Rule& rule, VariableId variable, std::uint32_t value) const;
  void emit(std::size_t begin, Effect row);
  static void fire(const Rule& rule, Branch& branch);
  void draw(VariableId choice, std::span<const Candidate> active, const Branch& certain);
  void collect(std::vector<Branch>& branches);

  const Network& network_;
  const Clusters& clusters_;
  const Problem& problem_;
  const Codes& codes_;
  Workspace& workspace_;

  std::vector<Slot> inputs_;
  std::vector<Rule> rules_;
  bool must_fire_ = false;
  std::size_t visits_left_ = 0;
  std::vector<Candidate> stack_;  // the rules still in play, one stretch per depth
  std::vector<Branch> worlds_;
  std::vector<Branch> outcomes_;
  std::vector<Branch> combined_;
  std::vector<Product> products_;
  std::vector<WeightedEffect> rows_;
};

}  // namespace propter::compile
