#include "base/files.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/format.hpp"
#include "propter/error.hpp"
#include "propter/output_file.hpp"

namespace propter {
namespace {

Error file_error(std::string_view action, const std::string& path, int code) {
  return {Failure::input, "ProbLogError",
          formatted("cannot {} {}: {}", action, path, std::generic_category().message(code))};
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

std::string read_file(const std::string& path, std::size_t max_bytes, Budget* budget) {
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
    if (budget != nullptr) budget->poll();
    more = file.append_to(text, block);
    if (text.size() > max_bytes) throw too_large();
  }
  return text;
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code missing;
  if (!std::filesystem::is_other(path_, missing)) {
    static std::atomic<unsigned> serial{0};
    target_ = std::filesystem::is_symlink(path_, missing) ? std::filesystem::weakly_canonical(path_, missing).string()
                                                          : path_;
    partial_ = formatted("{}.{}-{}.partial", target_, getpid(), serial++);
  }
  file_ = std::fopen((partial_.empty() ? path_ : partial_).c_str(), "wb");
  if (file_ == nullptr) throw file_error("write", path_, errno);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!partial_.empty()) std::remove(partial_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) throw file_error("write", path_, errno);
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
      (!partial_.empty() && std::rename(partial_.c_str(), target_.c_str()) != 0))
    throw file_error("write", path_, errno);
  partial_.clear();
}

void write_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.commit();
}

}  // namespace propter
