#include "search/symmetry.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace propter::search {
namespace {

class Renaming {
 public:
  Renaming(const ground::Program& program, Budget& budget) : program_(program), budget_(budget) {}

  std::vector<ground::AtomId> needless_outcomes() {
    std::map<std::uint32_t, std::vector<ground::ChoiceId>> by_size;
    for (const ground::ChoiceId choice : program_.choices.ids())
      by_size[program_.outcome_count(choice)].push_back(choice);
    for (const ground::Literal literal : program_.bodies.items()) by_size.erase(size_of_choice(literal));
    for (const ground::Addend& addend : program_.addends.items()) by_size.erase(size_of_choice(addend.literal));
    std::vector<ground::AtomId> needless;
    for (auto& [size, choices] : by_size)
      if (size > 1 && is_symmetric(size)) name_in_order(size, std::move(choices), needless);
    return needless;
  }

 private:
  /// 0 if it is no outcome.
  [[nodiscard]] std::uint32_t size_of_choice(ground::Literal literal) const {
    if (program_.atoms[literal.atom()].kind != ground::AtomKind::outcome) return 0;
    return program_.outcome_count(program_.choice_of(literal.atom()));
  }

  /// Those that read a choice of this size, sorted.
  template <class Permutation>
  [[nodiscard]] std::vector<std::vector<ground::Literal>> permuted_constraints(std::uint32_t size,
                                                                               Permutation permuted) const {
    const auto is_moved = [&](ground::Literal literal) { return size_of_choice(literal) == size; };
    std::vector<std::vector<ground::Literal>> clauses;
    for (const ground::ConstraintId constraint : program_.constraints.ids()) {
      budget_.poll();
      const auto original = program_.constraints[constraint];
      if (std::ranges::none_of(original, is_moved)) continue;
      std::vector<ground::Literal>& clause = clauses.emplace_back(original.begin(), original.end());
      for (ground::Literal& literal : clause)
        if (const ground::AtomId atom = literal.atom(); is_moved(literal))
          literal = {program_.outcome(program_.choice_of(atom), permuted(program_.outcome_index(atom))),
                     literal.positive()};
      std::sort(clause.begin(), clause.end());
    }
    std::sort(clauses.begin(), clauses.end());
    return clauses;
  }

  /// One swap and one rotation generate every permutation.
  [[nodiscard]] bool is_symmetric(std::uint32_t size) const {
    const auto original = permuted_constraints(size, [](std::uint32_t index) { return index; });
    return !original.empty() &&
           original == permuted_constraints(size, [](std::uint32_t index) { return index < 2 ? 1 - index : index; }) &&
           original == permuted_constraints(size, [&](std::uint32_t index) { return (index + 1) % size; });
  }

  /// The first choice takes the first outcome, the second one of the first two, and so on. That is sound for any
  /// choices, and says most about those that constrain each other and many more.
  void name_in_order(std::uint32_t size, std::vector<ground::ChoiceId> choices,
                     std::vector<ground::AtomId>& needless) const {
    const auto constraints_of =
        FlatLists<ground::ChoiceId, ground::ConstraintId>::grouped(program_.choices.size(), [&](auto emit) {
          for (const ground::ConstraintId constraint : program_.constraints.ids())
            for (const ground::Literal literal : program_.constraints[constraint])
              if (size_of_choice(literal) == size) emit(program_.choice_of(literal.atom()), constraint);
        });
    IdVector<ground::ChoiceId, std::size_t> ties(program_.choices.size());
    for (std::uint32_t named = 1; named < size && !choices.empty(); ++named) {
      budget_.poll();
      const auto best = std::ranges::max_element(
          choices, {}, [&](ground::ChoiceId choice) { return std::pair(ties[choice], constraints_of[choice].size()); });
      for (std::uint32_t index = named; index < size; ++index) needless.push_back(program_.outcome(*best, index));
      for (const ground::ConstraintId constraint : constraints_of[*best])
        for (const ground::Literal literal : program_.constraints[constraint])
          if (size_of_choice(literal) == size) ++ties[program_.choice_of(literal.atom())];
      choices.erase(best);
    }
  }

  const ground::Program& program_;
  Budget& budget_;
};

}  // namespace

std::vector<ground::AtomId> needless_outcomes(const ground::Program& program, Budget& budget) {
  return Renaming(program, budget).needless_outcomes();
}

}  // namespace propter::search
