// Reduced, ordered decision diagrams over many-valued variables.
#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/ids.hpp"

namespace propter::compile {

/// Equal functions have equal ids. The low bit negates, so negation is free.
enum class Diagram : std::uint32_t {};
inline constexpr Diagram bottom{0};
inline constexpr Diagram top{1};
[[nodiscard]] inline Diagram operator~(Diagram diagram) { return Diagram{raw(diagram) ^ 1U}; }

class Diagrams {
 public:
  /// Variables are numbered by level, from the root down.
  Diagrams(std::vector<std::uint32_t> sizes, Budget& budget);

  [[nodiscard]] Diagram equals(std::uint32_t level, std::uint32_t value);
  /// On an explicit stack, since a diagram may have a million levels. Throws `Paused` when the fuel runs out;
  /// what was worked out until then stays cached.
  [[nodiscard]] Diagram both(Diagram left, Diagram right);
  [[nodiscard]] Diagram either(Diagram left, Diagram right) { return ~both(~left, ~right); }

  [[nodiscard]] std::uint32_t level(Diagram diagram) const { return nodes_[raw(diagram) / 2]; }
  [[nodiscard]] Diagram child(Diagram diagram, std::uint32_t value) const {
    return Diagram{nodes_[raw(diagram) / 2 + 1 + value] ^ (raw(diagram) & 1U)};
  }

  struct Paused : std::exception {};
  /// Children visited so far, and the count at which to pause.
  double steps = 0;
  double pause_at = 1e300;

 private:
  struct Frame {
    Diagram left, right;
    std::uint32_t level;
    std::uint32_t done;
  };
  struct Memo {
    Diagram left = bottom, right = bottom, result = bottom;
  };

  Diagram node(std::uint32_t level, std::span<std::uint32_t> children);
  [[nodiscard]] std::size_t locate(std::uint32_t level, const std::uint32_t* children) const;
  void grow();
  Memo& memo(Diagram left, Diagram right);

  std::vector<std::uint32_t> sizes_;
  Budget& budget_;
  std::vector<std::uint32_t> nodes_;   // each is its level and then its children, of which the first is not negated
  std::vector<std::uint32_t> unique_;  // offsets into `nodes_`
  std::size_t node_count_ = 0;
  std::vector<Memo> memos_;
  std::vector<Frame> frames_;
  std::vector<std::uint32_t> results_;
};

}  // namespace propter::compile
