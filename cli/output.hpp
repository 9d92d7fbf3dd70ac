// Where a command's answer goes: standard output, or the file of `-o`.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "propter/output_file.hpp"

namespace propter::cli {

/// Thrown when the reader of standard output has gone, as `head` does.
struct ClosedPipe {};

/// The shortest text that reads back as the same number.
[[nodiscard]] std::string shortest(double number);
/// As printf's `%.8g` for 8 digits.
[[nodiscard]] std::string significant(double number, int digits);

/// Buffered. A failed write throws.
class Output {
 public:
  Output& operator<<(std::string_view text) {
    buffer_.append(text);
    if (buffer_.size() >= block_bytes) flush();
    return *this;
  }
  Output& operator<<(char character) {
    buffer_.push_back(character);
    return *this;
  }
  Output& operator<<(double number);
  template <std::integral Integer>
  Output& operator<<(Integer number) {
    return *this << std::string_view(std::to_string(number));
  }

  /// Sends all further output to a file, which appears only at `finish`.
  void redirect(const std::string& path);
  void flush();
  void finish();
  /// After a failure: leaves no file, drops a line that is only partly written, and returns to standard output.
  void abandon();

 private:
  static constexpr std::size_t block_bytes = 1U << 16U;
  std::string buffer_;
  std::unique_ptr<OutputFile> file_;
  bool inside_line_ = false;  // of what was last sent
};

}  // namespace propter::cli
