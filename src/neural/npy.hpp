// NumPy's .npy files, versions 1 to 3.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "propter/networks.hpp"

namespace propter::neural {

/// An array in the bytes of a .npy file, which must outlive it.
class NpyArray {
 public:
  NpyArray(std::string_view bytes, std::string name);
  /// The whole array, or one entry of its first axis.
  [[nodiscard]] Tensor read(std::optional<std::size_t> index) const;

 private:
  [[noreturn]] void refuse(const std::string& problem, std::string help = {}) const;
  void read_header(std::string_view header);
  [[nodiscard]] double element(std::size_t position) const;

  std::string name_;
  std::string_view data_;
  std::vector<std::size_t> shape_;
  bool column_major_ = false;
  bool big_endian_ = false;
  char type_ = 'f';
  std::size_t width_ = 0;
};

/// Only the items that are asked for are read, so the file may be larger than memory.
[[nodiscard]] InputFunction open_npy(const std::string& path);

}  // namespace propter::neural
