// A file that appears whole or not at all.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace propter {

/// Unless `commit` succeeds, whatever was at the path stays there. Failures are `Error`s that name the file.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  std::string path_;
  std::string target_;
  std::string partial_;  // empty for a device or a pipe, which cannot be replaced
  std::FILE* file_ = nullptr;
};

}  // namespace propter
