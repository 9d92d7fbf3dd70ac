// The definitions of FO(C), taken literally: effect sets under a selection, and the well-founded fixpoint.
#pragma once

#include <bitset>
#include <functional>

#include "foc_oracle/toy.hpp"

namespace toy {

inline constexpr int cells_per_symbol = 64;
/// The true atoms: the graph of each symbol, and then which elements exist.
using Atoms = std::bitset<6 * cells_per_symbol>;

[[nodiscard]] int cell(int symbol, const Tuple& row);
[[nodiscard]] int existence(Type type, int element);

/// An occurrence with the values of its variable context.
using Site = std::pair<int, Tuple>;
/// For an Or, its branch, if it has one. For a Select, its tuples from first to last choice. For a New, its element, if
/// any.
using Selection = std::map<Site, std::vector<Tuple>>;

class Meaning {
 public:
  Meaning(const Theory& theory, const std::array<int, 3>& sizes) : theory_(theory), sizes_(sizes) {}

  /// Calls `visit` for every choice occurrence and every value of its context.
  void for_each_site(const std::function<void(const Law&, const Site&)>& visit);
  /// The weight of a Select's tuple. Valid inside `for_each_site`.
  [[nodiscard]] int weight(const Law& select, const Tuple& picked);

  /// The well-founded fixpoint over the other symbols' values in `start`, if it is two-valued.
  [[nodiscard]] std::optional<Atoms> caused(const Atoms& start, const Selection& selection,
                                            const std::map<int, bool>& forced = {});
  [[nodiscard]] bool succeeds(const Atoms& structure, const Selection& selection);
  [[nodiscard]] bool satisfies_definitions_and_sentences(const Atoms& structure);
  [[nodiscard]] std::optional<int> value(const Expr& term, const Atoms& structure);

 private:
  /// Atoms are read in `sure`, and under a negation in `other`.
  struct Pair {
    const Atoms& sure;
    const Atoms& other;
    [[nodiscard]] Pair flipped() const { return {other, sure}; }
  };
  bool holds(const Expr& formula, Pair reading);
  bool compare_aggregate(const Expr& formula, Pair reading);
  bool any_binding(const std::vector<Variable>& bound, const std::function<bool(const Tuple&)>& visit);
  [[nodiscard]] bool exist(const std::vector<Variable>& bound, const Atoms& atoms) const;
  void add_atom(const Expr& head, const Expr* result, const Atoms& structure, Atoms& effects);
  void add_effects(const Law& law, Pair reading, const Selection& selection, Atoms& effects);
  void walk_sites(const Law& law, const std::function<void(const Law&, const Site&)>& visit);

  const Theory& theory_;
  std::array<int, 3> sizes_;
  std::array<int, 512> variables_{};
  Tuple context_;
  bool failed_ = false;
};

}  // namespace toy
