#include "search/marginals.hpp"

#include <algorithm>
#include <array>

namespace propter::search {
namespace {

constexpr std::size_t fewest_outcomes = 5;
/// Marginals with no outcome in common form an axis, as those of one variable of a `Select` do.
constexpr std::size_t most_axes = 4;
constexpr auto nothing = none<std::uint32_t>;

class Marginals {
 public:
  Marginals(const Gates& gates, const FlatLists<std::uint32_t, Lit>& choices, Solver& solver)
      : gates_(gates), choices_(choices), solver_(solver), traces_(2 * solver.variables()) {}

  void state() {
    for (const std::uint32_t choice : choices_.ids()) {
      if (choices_[choice].size() < fewest_outcomes) continue;
      for (std::uint32_t index = 0; index < choices_[choice].size(); ++index)
        traces_[choices_[choice][index]] = {choice, index};
    }
    for (const std::uint32_t gate : gates_.ids()) {
      const auto parts = gates_[gate].subspan(1);
      const auto traced = std::ranges::find_if(parts, [&](Lit part) { return traces_[part].choice != nothing; });
      if (traced != parts.end()) traces_[gates_[gate][0]] = traces_[*traced];
    }
    const auto by_choice = FlatLists<std::uint32_t, std::uint32_t>::grouped(choices_.size(), [&](auto emit) {
      for (const std::uint32_t gate : gates_.ids())
        if (is_marginal(gate)) emit(traces_[~gates_[gate][1]].choice, gate);
    });
    for (const std::uint32_t choice : by_choice.ids()) {
      if (by_choice[choice].size() < 2) continue;
      for (const std::uint32_t gate : by_choice[choice]) state_common_conditions(gate);
      state_axes(choices_[choice], by_choice[choice]);
    }
  }

 private:
  /// An outcome that a literal implies.
  struct Trace {
    std::uint32_t choice = nothing, index = 0;
  };
  /// An outcome's marginal on each axis.
  using Coordinates = std::array<Lit, most_axes>;

  // A disjunction is stored as the conjunction of its negated cases.
  [[nodiscard]] Lit disjunction(std::uint32_t gate) const { return ~gates_[gate][0]; }
  [[nodiscard]] std::span<const Lit> negated_cases(std::uint32_t gate) const { return gates_[gate].subspan(1); }

  [[nodiscard]] bool is_marginal(std::uint32_t gate) const {
    const auto cases = negated_cases(gate);
    return cases.size() > 1 && traces_[~cases[0]].choice != nothing &&
           std::ranges::all_of(cases, [&](Lit lit) { return traces_[~lit].choice == traces_[~cases[0]].choice; });
  }

  /// What every case needs, the marginal needs.
  void state_common_conditions(std::uint32_t gate) {
    std::vector<Lit> common, implied;
    for (const Lit negated : negated_cases(gate)) {
      if (solver_.is_true(negated)) continue;
      solver_.list_implied(~negated, implied);
      if (common.empty()) common = implied;
      std::erase_if(common, [&](Lit lit) { return !std::ranges::binary_search(implied, lit); });
      if (common.empty()) return;
    }
    for (const Lit condition : common) solver_.add_clause({~disjunction(gate), condition});
  }

  /// Each marginal after one that it overlaps, if there is one, so that a greedy sorting into axes finds the true ones.
  [[nodiscard]] std::vector<std::uint32_t> in_order_of_overlap(std::size_t outcomes,
                                                               std::span<const std::uint32_t> marginals) const {
    const auto holding = FlatLists<std::uint32_t, std::uint32_t>::grouped(outcomes, [&](auto emit) {
      for (std::uint32_t at = 0; at < marginals.size(); ++at)
        for (const Lit lit : negated_cases(marginals[at])) emit(traces_[~lit].index, at);
    });
    std::vector<bool> placed(marginals.size()), spent(outcomes);
    std::vector<std::uint32_t> order;
    const auto place = [&](std::uint32_t at) {
      if (!placed[at]) order.push_back(marginals[at]);
      placed[at] = true;
    };
    for (std::uint32_t root = 0, next = 0; root < marginals.size(); ++root)
      for (place(root); next < order.size(); ++next)
        for (const Lit lit : negated_cases(order[next])) {
          const std::uint32_t outcome = traces_[~lit].index;
          if (!spent[outcome]) std::ranges::for_each(holding[outcome], place);
          spent[outcome] = true;
        }
    return order;
  }

  /// At most one marginal of an axis holds, and one of each axis together name the outcome.
  void state_axes(std::span<const Lit> outcomes, std::span<const std::uint32_t> marginals) {
    std::vector<std::pair<Coordinates, Lit>> points;
    points.reserve(outcomes.size());
    for (const Lit outcome : outcomes)
      points.emplace_back(Coordinates{true_lit, true_lit, true_lit, true_lit}, outcome);
    std::vector<std::vector<Lit>> axes;
    for (const std::uint32_t gate : in_order_of_overlap(outcomes.size(), marginals)) {
      const auto coordinates = [&](Lit negated) -> Coordinates& { return points[traces_[~negated].index].first; };
      std::size_t axis = 0;
      const auto is_taken = [&](Lit negated) { return coordinates(negated)[axis] != true_lit; };
      while (axis < most_axes && std::ranges::any_of(negated_cases(gate), is_taken)) ++axis;
      if (axis == most_axes) continue;
      for (const Lit lit : negated_cases(gate)) coordinates(lit)[axis] = disjunction(gate);
      axes.resize(std::max(axes.size(), axis + 1));
      axes[axis].push_back(disjunction(gate));
    }
    for (const std::vector<Lit>& axis : axes) solver_.add_at_most_one(axis);

    std::ranges::sort(points);
    for (auto point = points.begin(); point != points.end(); ++point) {
      const auto& [at, outcome] = *point;
      const bool shared =
          (point != points.begin() && point[-1].first == at) || (point + 1 != points.end() && point[1].first == at);
      if (!shared && std::ranges::count(at, true_lit) + axes.size() == most_axes)
        solver_.add_clause({~at[0], ~at[1], ~at[2], ~at[3], outcome});
    }
  }

  const Gates& gates_;
  const FlatLists<std::uint32_t, Lit>& choices_;
  Solver& solver_;
  IdVector<Lit, Trace> traces_;
};

}  // namespace

void state_marginals(const Gates& gates, const FlatLists<std::uint32_t, Lit>& choices, Solver& solver) {
  const auto is_wide = [&](std::uint32_t choice) { return choices[choice].size() >= fewest_outcomes; };
  bool any_wide = false;
  for (const std::uint32_t choice : choices.ids()) any_wide |= is_wide(choice);
  if (any_wide && !gates.empty()) Marginals(gates, choices, solver).state();
}

}  // namespace propter::search
