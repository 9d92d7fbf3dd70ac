// Finds a model's choices, settings and values by the names that people type.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tasks/model/data.hpp"

namespace propter::tasks {

/// A name is found as it is; or else with other spacing or quoting; or else in another case, if only one fits.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> names);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

 private:
  using Map = boost::unordered_flat_map<std::string, std::size_t>;
  Map exact_, by_key_, by_folding_;
};

class ValueIndex {
 public:
  explicit ValueIndex(const Setting& setting);
  /// An atom's values may also be written as yes and no, or 1 and 0.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view value) const;
  [[nodiscard]] std::string problem_with(std::string_view value) const;

 private:
  const Setting& setting_;
  NameIndex names_;
  bool is_atom_;
};

/// The choice that each heading names. Throws if one names the head of several.
[[nodiscard]] std::vector<std::optional<std::uint32_t>> match_columns(const Compiled& compiled,
                                                                      std::span<const std::string> headings);
[[nodiscard]] std::optional<std::size_t> find_setting(const Compiled& compiled, std::string_view name, bool observed);
[[nodiscard]] Error not_a_setting(std::string_view name, bool observed);

/// The first few, with commas between them.
[[nodiscard]] std::string some_of(std::span<const std::string> names);

}  // namespace propter::tasks
