#include "base/files.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "base/format.hpp"
#include "propter/error.hpp"

namespace propter {
namespace {

Error file_error(std::string_view action, const std::string& path, int code) {
  return {Failure::input, "ProbLogError",
          formatted("cannot {} {}: {}", action, path, std::generic_category().message(code))};
}

/// Returns errno, or 0.
int write_all(const std::string& path, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return errno;
  const int code = std::fwrite(content.data(), 1, content.size(), file) == content.size() ? 0 : errno;
  return std::fclose(file) == 0 ? code : errno;
}

}  // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)), file_(path_ == "-" ? stdin : std::fopen(path_.c_str(), "rb")) {
  if (file_ == nullptr) throw file_error("read", path_, errno);
}

InputFile::~InputFile() {
  if (file_ != stdin) std::fclose(file_);
}

bool InputFile::append_to(std::string& text, std::size_t bytes) {
  const std::size_t before = text.size();
  text.resize(before + bytes);
  text.resize(before + std::fread(&text[before], 1, bytes, file_));
  if (std::ferror(file_) != 0) throw file_error("read", path_, errno);
  return text.size() == before + bytes;
}

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const auto too_large = [&] {
    return Error(Failure::input, "InputTooLarge", formatted("{} is larger than {} MiB", path, max_bytes >> 20U));
  };
  constexpr std::size_t block = std::size_t{1} << 16U;
  InputFile file(path);
  std::string text;
  std::error_code unknown_size;
  if (const auto size = std::filesystem::file_size(path, unknown_size); !unknown_size) {
    if (size > max_bytes) throw too_large();
    text.reserve(size + block);
  }
  for (bool more = true; more;) {
    more = file.append_to(text, block);
    if (text.size() > max_bytes) throw too_large();
  }
  return text;
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code missing;
  // A device or a pipe cannot be replaced.
  if (std::filesystem::is_other(path, missing)) {
    if (const int code = write_all(path, content)) throw file_error("write", path, code);
    return;
  }
  const std::string target =
      std::filesystem::is_symlink(path, missing) ? std::filesystem::weakly_canonical(path, missing).string() : path;
  static std::atomic<unsigned> serial{0};
  const std::string partial = formatted("{}.{}-{}.partial", target, getpid(), serial++);
  int code = write_all(partial, content);
  if (code == 0 && std::rename(partial.c_str(), target.c_str()) != 0) code = errno;
  if (code != 0) {
    std::remove(partial.c_str());
    throw file_error("write", path, code);
  }
}

}  // namespace propter
