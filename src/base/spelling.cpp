#include "base/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace propter {
namespace {

/// Levenshtein's, in which a change of case counts as half.
std::size_t double_edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = 2 * j;
  for (const char letter : a) {
    std::size_t diagonal = std::exchange(row[0], row[0] + 2);
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t change = letter == b[j] ? 0 : (letter ^ b[j]) == ' ' ? 1 : 2;
      diagonal = std::exchange(row[j + 1], std::min({diagonal + change, row[j] + 2, row[j + 1] + 2}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known) {
  constexpr std::size_t longest_compared = 64;
  std::pair<std::size_t, std::string_view> nearest{std::max<std::size_t>(name.size(), 1) + 1, {}};
  for (const std::string_view each : known)
    if (each != name && std::max(each.size(), name.size()) <= longest_compared)
      nearest = std::min(nearest, {double_edit_distance(name, each), each});
  return nearest.second;
}

}  // namespace propter
