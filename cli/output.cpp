#include "output.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <system_error>

#include "propter/error.hpp"
#include "terminal.hpp"

namespace propter::cli {

std::string shortest(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

std::string significant(double number, int digits) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits).ptr};
}

Output& Output::operator<<(double number) {
  std::array<char, 32> text{};
  return *this << std::string_view(text.data(), std::to_chars(text.begin(), text.end(), number).ptr);
}

void Output::redirect(const std::string& path) {
  flush();
  file_ = std::make_unique<OutputFile>(path);
}

void Output::flush() {
  if (buffer_.empty()) return;
  if (file_) {
    file_->write(buffer_);
  } else {
    erase_progress();
    inside_line_ = buffer_.back() != '\n';
    if (std::fwrite(buffer_.data(), 1, buffer_.size(), stdout) != buffer_.size() || std::fflush(stdout) != 0) {
      const int code = errno;
      buffer_.clear();
      if (code == EPIPE) throw ClosedPipe{};
      throw Error(Failure::input, "ProbLogError", "cannot write the answer: " + std::generic_category().message(code));
    }
  }
  buffer_.clear();
}

void Output::finish() {
  flush();
  if (file_) file_->commit();
  file_.reset();
}

void Output::abandon() {
  buffer_.resize(file_ ? 0 : buffer_.rfind('\n') + 1);
  file_.reset();
  if (buffer_.empty() && inside_line_) buffer_ = "\n";
}

}  // namespace propter::cli
