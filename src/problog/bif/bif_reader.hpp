// The text of a BIF file as variables and tables, checked for being a complete network.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/source.hpp"

namespace propter::problog {

struct BifRow {
  Span span;
  std::vector<double> probabilities;  ///< they sum to 1
};

struct BifVariable {
  std::string_view name;
  Span span;
  std::vector<std::string_view> values;
  std::vector<std::size_t> parents;
  std::vector<BifRow> rows;  ///< one for each combination of the parents' values; the last parent changes fastest
};

[[nodiscard]] std::vector<BifVariable> read_bif(const Sources& sources, Span text, Budget& budget);

}  // namespace propter::problog
