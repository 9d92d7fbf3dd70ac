// PNG and JPEG files.
#pragma once

#include <cstddef>
#include <string>

#include "propter/networks.hpp"

namespace propter::neural {

/// 0 keeps what the file has.
struct PictureSize {
  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t channels = 0;  ///< 1 or 3; transparency is dropped
};

/// [height, width, channels], from 0 to 255.
[[nodiscard]] Tensor read_picture(const std::string& path, PictureSize size = {});
/// [channels, height, width]
[[nodiscard]] Tensor channels_first(const Tensor& picture);

}  // namespace propter::neural
