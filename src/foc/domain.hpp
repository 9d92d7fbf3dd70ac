// Values, and the finite sets of them that types stand for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace propter::foc {

/// Its type says how to read it: 0 or 1 for Bool, the integer itself, a handle of `Reals`, or an element's position.
using Value = std::int64_t;

/// A set of values, in increasing order. A range takes no memory.
class Domain {
 public:
  Domain() = default;
  Domain(Value low, Value high) : low_(low), high_(high) {}
  explicit Domain(std::vector<Value> values) {
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.empty()) return;
    low_ = values.front();
    high_ = values.back();
    if (width() != values.size() - 1) listed_ = std::move(values);
  }
  [[nodiscard]] static Domain unbounded() {
    return {std::numeric_limits<Value>::min(), std::numeric_limits<Value>::max()};
  }

  [[nodiscard]] bool finite() const { return low_ != std::numeric_limits<Value>::min(); }
  [[nodiscard]] bool empty() const { return high_ < low_; }
  [[nodiscard]] Value low() const { return low_; }
  [[nodiscard]] Value high() const { return high_; }
  /// Of a finite domain.
  [[nodiscard]] std::size_t size() const { return empty() ? 0 : listed_.empty() ? width() + 1 : listed_.size(); }
  [[nodiscard]] Value operator[](std::size_t position) const {
    return listed_.empty() ? low_ + static_cast<Value>(position) : listed_[position];
  }
  [[nodiscard]] bool contains(Value value) const {
    return low_ <= value && value <= high_ &&
           (listed_.empty() || std::binary_search(listed_.begin(), listed_.end(), value));
  }
  /// How many of a finite domain's values are less than `value`.
  [[nodiscard]] std::size_t rank(Value value) const {
    if (value <= low_) return 0;
    if (value > high_) return size();
    return listed_.empty() ? value - low_ : std::lower_bound(listed_.begin(), listed_.end(), value) - listed_.begin();
  }
  [[nodiscard]] bool includes(const Domain& other) const {
    if (other.empty() || (listed_.empty() && low_ <= other.low_ && other.high_ <= high_)) return true;
    if (!other.finite() || other.size() > size()) return false;
    for (std::size_t i = 0; i < other.size(); ++i)
      if (!contains(other[i])) return false;
    return true;
  }
  bool operator==(const Domain&) const = default;

 private:
  [[nodiscard]] std::size_t width() const { return static_cast<std::size_t>(high_) - static_cast<std::size_t>(low_); }

  Value low_ = 0;
  Value high_ = -1;
  std::vector<Value> listed_;
};

/// Infinite if a domain is, unless another is empty.
[[nodiscard]] inline double count_tuples(std::span<const Domain* const> domains) {
  double count = 1;
  for (const Domain* domain : domains) {
    if (domain->empty()) return 0;
    count *= domain->finite() ? static_cast<double>(domain->size()) : std::numeric_limits<double>::infinity();
  }
  return count;
}

/// Calls `visit(tuple)` for the product of finite domains, in lexical order, until it returns false.
template <class Visit>
void for_each_tuple(std::span<const Domain* const> domains, Visit visit) {
  if (count_tuples(domains) == 0) return;
  std::vector<std::size_t> positions(domains.size(), 0);
  std::vector<Value> tuple;
  tuple.reserve(domains.size());
  for (const Domain* domain : domains) tuple.push_back((*domain)[0]);
  while (visit(std::span<const Value>(tuple))) {
    std::size_t column = domains.size();
    do {
      if (column-- == 0) return;
      if (++positions[column] == domains[column]->size()) positions[column] = 0;
      tuple[column] = (*domains[column])[positions[column]];
    } while (positions[column] == 0);
  }
}

}  // namespace propter::foc
