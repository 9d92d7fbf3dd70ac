// Typed 32-bit indices, and the flat containers that they index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace propter {

template <class Id>
  requires std::is_enum_v<Id> || std::is_integral_v<Id>
[[nodiscard]] constexpr std::uint32_t raw(Id id) {
  return static_cast<std::uint32_t>(id);
}

/// The id that refers to nothing.
template <class Id>
inline constexpr Id none = static_cast<Id>(~std::uint32_t{0});

template <class Id>
class IdRange {
 public:
  struct Iterator {
    std::uint32_t at;
    Id operator*() const { return static_cast<Id>(at); }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };
  IdRange(std::size_t first, std::size_t end)
      : first_(static_cast<std::uint32_t>(first)), end_(static_cast<std::uint32_t>(end)) {}
  [[nodiscard]] Iterator begin() const { return {first_}; }
  [[nodiscard]] Iterator end() const { return {end_}; }

 private:
  std::uint32_t first_, end_;
};

/// A vector that only its own kind of id can index.
template <class Id, class T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;
  decltype(auto) operator[](Id id) { return Base::operator[](raw(id)); }
  decltype(auto) operator[](Id id) const { return Base::operator[](raw(id)); }
  Id add(T value) {
    Base::push_back(std::move(value));
    return static_cast<Id>(Base::size() - 1);
  }
  [[nodiscard]] IdRange<Id> ids() const { return {0, Base::size()}; }
};

/// A list per id, in one array of offsets and one of items.
template <class Id, class T>
class FlatLists {
 public:
  /// Groups by id, keeping the order within each. `each(emit)` runs twice and calls `emit(id, item)` per item.
  template <class Each>
  [[nodiscard]] static FlatLists grouped(std::size_t lists, Each each) {
    FlatLists result;
    result.regroup(lists, each);
    return result;
  }
  /// The same, in place of what was here and in its memory.
  template <class Each>
  void regroup(std::size_t lists, Each each) {
    offsets_.assign(lists + 2, 0);
    each([&](Id id, const T&) { ++offsets_[raw(id) + 2]; });
    for (std::size_t i = 2; i < offsets_.size(); ++i) offsets_[i] += offsets_[i - 1];
    items_.resize(offsets_.back());
    each([&](Id id, const T& item) { items_[offsets_[raw(id) + 1]++] = item; });
    offsets_.pop_back();
  }

  /// `items` must not point into this container.
  Id add(std::span<const T> items) {
    items_.append_range(items);
    return close();
  }
  /// Appends to the list that the next `close` ends.
  void push(const T& item) { items_.push_back(item); }
  Id close() {
    offsets_.push_back(static_cast<std::uint32_t>(items_.size()));
    return static_cast<Id>(offsets_.size() - 2);
  }

  void clear() {
    offsets_.resize(1);
    items_.clear();
  }

  std::span<const T> operator[](Id id) const { return {items_.data() + offset(id), length(id)}; }
  std::span<T> operator[](Id id) { return {items_.data() + offset(id), length(id)}; }
  /// Where the list starts in `items()`.
  [[nodiscard]] std::uint32_t offset(Id id) const { return offsets_[raw(id)]; }
  [[nodiscard]] std::span<const std::uint32_t> offsets() const { return offsets_; }
  [[nodiscard]] std::span<const T> items() const { return items_; }
  [[nodiscard]] std::span<T> items() { return items_; }
  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] bool empty() const { return offsets_.size() == 1; }
  [[nodiscard]] IdRange<Id> ids() const { return {0, size()}; }

 private:
  [[nodiscard]] std::size_t length(Id id) const { return offsets_[raw(id) + 1] - offsets_[raw(id)]; }

  std::vector<std::uint32_t> offsets_{0};
  std::vector<T> items_;
};

}  // namespace propter
