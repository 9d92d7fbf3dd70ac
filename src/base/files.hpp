// Files in and out. Failures are `Error`s that name the file.
#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

#include "base/budget.hpp"

namespace propter {

/// A file that is read piece by piece. "-" is standard input.
class InputFile {
 public:
  explicit InputFile(std::string path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  /// Appends `bytes` bytes. False if the file ended first.
  bool append_to(std::string& text, std::size_t bytes);

 private:
  std::string path_;
  std::FILE* file_;
};

/// "-" is standard input.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t max_bytes, Budget* budget = nullptr);
/// Leaves either the whole new file or whatever was there before.
void write_file(const std::string& path, std::string_view content);

}  // namespace propter
