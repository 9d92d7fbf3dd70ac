// Finds atoms of which at most one can be true, because any two of their rules contradict each other.
#pragma once

#include <span>
#include <vector>

#include "compile/prepare/network.hpp"

namespace propter::compile {

/// The rules of one atom, as consecutive causes.
struct Definition {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  ground::ChoiceId picking = none<ground::ChoiceId>;  ///< see `Levels`
  [[nodiscard]] IdRange<CauseId> causes() const { return {begin, end}; }
};

class Exclusion {
 public:
  explicit Exclusion(const Network& network) : network_(network) {}

  /// A partition of the indices of `definitions`, valid until the next call. Near-linear in their size.
  const FlatLists<std::uint32_t, std::uint32_t>& groups(std::span<const Definition> definitions);

 private:
  struct Member {
    std::uint64_t signature;
    std::uint32_t family;
    std::uint32_t atom;
    auto operator<=>(const Member&) const = default;
  };
  struct Rule {
    std::uint32_t atom;
    CauseId cause;
    std::uint32_t value;  // of the variable that splits the rules at the moment
  };

  void find_families();
  void sign_families();
  void group_candidates(std::span<const Member> candidates);
  void group_first_fit(std::span<const Member> candidates);
  void add_group(std::span<const Member> members);
  bool exclusive(std::span<const Member> members);
  bool separable(std::span<Rule> rules, int depth);
  [[nodiscard]] bool pairwise_separable(std::span<const Rule> rules) const;
  [[nodiscard]] const Test* exact_test(CauseId cause, VariableId variable) const;

  const Network& network_;
  std::span<const Definition> definitions_;
  FlatLists<std::uint32_t, std::uint32_t> groups_;
  std::vector<Member> members_;
  std::vector<Rule> rules_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> heads_;
  IdVector<VariableId, std::uint32_t> reading_family_;
};

}  // namespace propter::compile
