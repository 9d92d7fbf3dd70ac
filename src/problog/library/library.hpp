// The libraries of this folder, which the build embeds.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace propter::problog {

struct Library {
  std::string_view name, text;
};

[[nodiscard]] std::span<const Library> libraries();
[[nodiscard]] const Library* find_library(std::string_view name);
/// The name of a library that has the predicate, or nothing.
[[nodiscard]] std::string_view library_exporting(std::string_view name, std::uint32_t arity);

}  // namespace propter::problog
