// fmt's formatting, compiled once, so that other files need only its light header.
#pragma once

#include <fmt/core.h>

#include <string>

namespace propter {

[[nodiscard]] std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
[[nodiscard]] std::string formatted(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_arguments(pattern, fmt::make_format_args(arguments...));
}

}  // namespace propter
