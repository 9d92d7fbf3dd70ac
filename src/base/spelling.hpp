// What a misspelt name was probably meant to be.
#pragma once

#include <span>
#include <string_view>

namespace propter {

/// The closest of the known names, or nothing if none is within a slip or two.
[[nodiscard]] std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known);

}  // namespace propter
