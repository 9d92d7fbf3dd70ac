// Text in aligned columns.
#pragma once

#include <string>
#include <vector>

#include "output.hpp"

namespace propter::cli {

using TextRows = std::vector<std::vector<std::string>>;

/// Aligned left, two spaces apart.
void write_columns(Output& out, const TextRows& rows);
/// `[0.27, 0.35]`
[[nodiscard]] std::string bracketed(double low, double high, int digits);

}  // namespace propter::cli
