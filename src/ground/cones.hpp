// The part of a ground program that lies below some literals.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ground/dependencies.hpp"

namespace propter::ground {

/// A program of its own, without constraints.
struct Slice {
  Program program;
  std::vector<Literal> roots;
  IdVector<ChoiceId, ChoiceId> original_choices;
};

/// Indexes a program once. After that, each call takes time in proportion to the cone that it is about.
class Cones {
 public:
  explicit Cones(const Program& program);

  /// The roots, and each literal whose truth may help to make one true. If only `a` is listed, and not its negation,
  /// then making `a` true never makes a root false.
  [[nodiscard]] std::vector<Literal> support(std::span<const Literal> roots);
  [[nodiscard]] Slice slice(std::span<const Literal> roots);

 private:
  const Program& program_;
  FlatLists<AtomId, RuleId> rules_;
  std::vector<bool> seen_;          // by literal; all false between calls
  IdVector<AtomId, AtomId> image_;  // in the slice that is being made
};

enum class PartId : std::uint32_t {};

/// The positions of the roots, grouped so that different groups share no choice but settings, and are independent given
/// those.
[[nodiscard]] FlatLists<PartId, std::uint32_t> independent_parts(const Program& program,
                                                                 std::span<const Literal> roots);

}  // namespace propter::ground
