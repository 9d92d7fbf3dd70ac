// Whole files in and out. Failures are `Error`s that name the file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace propter {

/// "-" is standard input.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t max_bytes);
/// Leaves either the whole new file or whatever was there before.
void write_file(const std::string& path, std::string_view content);

}  // namespace propter
