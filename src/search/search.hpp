// Finds the models of a ground program: the worlds whose well-founded model is two-valued and satisfies every
// constraint. A choice may take any of its outcomes, whatever the weights.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "ground/program.hpp"

namespace propter::search {

/// The value of every atom of the program, derived and threshold atoms included.
struct Model {
  IdVector<ground::AtomId, std::uint8_t> values;

  [[nodiscard]] bool holds(ground::Literal literal) const {
    return (values[literal.atom()] != 0) == literal.positive();
  }
};

/// These change the time that an answer takes, and which model comes first, but not what the models are.
struct Settings {
  /// CaDiCaL takes over a search that needs only clauses once it has met this many conflicts. It has a short
  /// try after a tenth of them.
  std::uint64_t handover_conflicts = 1'000'000;
  /// `minimise` works from below and from above in turns, which start at this many conflicts and double.
  std::uint64_t first_turn_conflicts = 1000;
};

[[nodiscard]] std::optional<Model> find_model(const ground::Program& program, Budget& budget,
                                              const Settings& settings = {});

/// Calls `visit` with one model for each way in which models fill in the `shown` atoms, until it returns false.
/// Returns whether there is known to be no further one. Memory does not grow with the number of models.
bool enumerate(const ground::Program& program, std::span<const ground::AtomId> shown,
               const std::function<bool(const Model&)>& visit, Budget& budget, const Settings& settings = {});

/// Positions, in rising order, of assumptions that no model satisfies together and of which none can be spared.
/// Empty if the program has no model at all; nothing if some model satisfies all the assumptions.
[[nodiscard]] std::optional<std::vector<std::size_t>> minimal_conflict(const ground::Program& program,
                                                                       std::span<const ground::Literal> assumptions,
                                                                       Budget& budget, const Settings& settings = {});

struct Optimum {
  Model model;
  std::int64_t cost = 0;
};

/// What is known of the least cost so far.
struct Bounds {
  std::int64_t lower = 0;
  std::optional<std::int64_t> upper;  ///< the cost of some model
};

/// A model in which the weights of the addends that hold have the least sum. Here weights may be negative; their
/// absolute values must sum to less than 2^62, as must those of each threshold.
/// If a limit ends the search, `reached` says how far it got.
[[nodiscard]] std::optional<Optimum> minimise(const ground::Program& program, std::span<const ground::Addend> objective,
                                              Budget& budget, const Settings& settings = {}, Bounds* reached = nullptr);

/// The literals on `atoms` that hold in every model, in the order of `atoms`. Nothing if there is no model.
[[nodiscard]] std::optional<std::vector<ground::Literal>> consequences(const ground::Program& program,
                                                                       std::span<const ground::AtomId> atoms,
                                                                       Budget& budget, const Settings& settings = {});

}  // namespace propter::search
