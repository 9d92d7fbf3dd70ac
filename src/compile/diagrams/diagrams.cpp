#include "compile/diagrams/diagrams.hpp"

#include <algorithm>

#include "compile/hash.hpp"
#include "compile/solver.hpp"

namespace propter::compile {

Diagrams::Diagrams(std::vector<std::uint32_t> sizes, Budget& budget)
    : sizes_(std::move(sizes)), budget_(budget), nodes_{none<std::uint32_t>}, unique_(1024, 0), memos_(1024) {}

Diagram Diagrams::equals(std::uint32_t level, std::uint32_t value) {
  results_.assign(sizes_[level], raw(bottom));
  results_[value] = raw(top);
  steps += sizes_[level];
  return node(level, results_);
}

std::size_t Diagrams::locate(std::uint32_t level, const std::uint32_t* children) const {
  std::uint64_t hash = level;
  for (std::uint32_t value = 0; value < sizes_[level]; ++value) hash = mix(hash, std::uint64_t{children[value]} << 32U);
  for (std::size_t at = hash;; ++at) {
    at &= unique_.size() - 1;
    const std::uint32_t* known = &nodes_[unique_[at]];
    if (unique_[at] == 0 || (known[0] == level && std::equal(children, children + sizes_[level], known + 1))) return at;
  }
}

Diagram Diagrams::node(std::uint32_t level, std::span<std::uint32_t> children) {
  if (std::ranges::all_of(children, [&](std::uint32_t child) { return child == children[0]; }))
    return Diagram{children[0]};
  const std::uint32_t negated = children[0] & 1U;
  for (std::uint32_t& child : children) child ^= negated;
  std::uint32_t& slot = unique_[locate(level, children.data())];
  if (slot != 0) return Diagram{2 * slot + negated};
  if (nodes_.size() + children.size() >= (std::size_t{1} << 31U) - 2) throw OutOfReach();
  const auto offset = slot = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back(level);
  nodes_.append_range(children);
  if (2 * ++node_count_ > unique_.size()) grow();
  return Diagram{2 * offset + negated};
}

void Diagrams::grow() {
  budget_.reserve(2 * unique_.size() * (sizeof(std::uint32_t) + sizeof(Memo)));
  unique_.assign(2 * unique_.size(), 0);
  for (std::uint32_t offset = 1; offset < nodes_.size(); offset += 1 + sizes_[nodes_[offset]]) {
    budget_.poll();
    unique_[locate(nodes_[offset], &nodes_[offset + 1])] = offset;
  }
  const std::vector<Memo> old = std::exchange(memos_, std::vector<Memo>(unique_.size() / 2));
  for (const Memo& entry : old) memo(entry.left, entry.right) = entry;
}

Diagrams::Memo& Diagrams::memo(Diagram left, Diagram right) {
  return memos_[mix(raw(left), std::uint64_t{raw(right)} << 32U) & (memos_.size() - 1)];
}

Diagram Diagrams::both(Diagram left, Diagram right) {
  frames_.clear();
  results_.clear();
  // Leaves either a result or a frame.
  const auto call = [&](Diagram one, Diagram other) {
    if (other < one) std::swap(one, other);
    if (one == bottom || one == ~other) return results_.push_back(raw(bottom));
    if (one == top || one == other) return results_.push_back(raw(other));
    if (const Memo& known = memo(one, other); known.left == one && known.right == other)
      return results_.push_back(raw(known.result));
    frames_.push_back({one, other, std::min(level(one), level(other)), 0});
  };
  call(left, right);
  while (!frames_.empty()) {
    const Frame frame = frames_.back();
    const std::uint32_t size = sizes_[frame.level];
    if (frame.done < size) {
      ++frames_.back().done;
      const auto below = [&](Diagram side) { return level(side) == frame.level ? child(side, frame.done) : side; };
      call(below(frame.left), below(frame.right));
      continue;
    }
    const Diagram result = node(frame.level, std::span(results_).last(size));
    memo(frame.left, frame.right) = {frame.left, frame.right, result};
    results_.resize(results_.size() - size);
    results_.push_back(raw(result));
    frames_.pop_back();
    budget_.poll();
    if ((steps += size) > pause_at) throw Paused();
  }
  ++steps;
  return Diagram{results_.back()};
}

}  // namespace propter::compile
