#include "neural/picture.hpp"

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>

#include <memory>

#include "base/files.hpp"
#include "base/format.hpp"
#include "neural/network.hpp"

namespace propter::neural {
namespace {

constexpr std::size_t max_picture_bytes = std::size_t{1} << 28U;
constexpr std::size_t max_pixels = std::size_t{1} << 27U;

/// Bilinear with antialiasing, as Pillow and torchvision resize by default.
std::vector<stbi_us> resized(const stbi_us* pixels, int height, int width, PictureSize size) {
  std::vector<stbi_us> result(size.height * size.width * size.channels);
  if (stbir_resize_uint16_generic(pixels, width, height, 0, result.data(), static_cast<int>(size.width),
                                  static_cast<int>(size.height), 0, static_cast<int>(size.channels),
                                  STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE,
                                  STBIR_COLORSPACE_LINEAR, nullptr) == 0)
    throw std::bad_alloc();
  return result;
}

}  // namespace

Tensor read_picture(const std::string& path, PictureSize size) {
  const std::string file = read_file(path, max_picture_bytes);
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const auto length = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(bytes, length, &width, &height, &channels) == 0)
    throw input_error(formatted("{} is not a PNG or JPEG picture", path));
  if (size.channels == 0) size.channels = channels < 3 ? 1 : 3;
  if (size.height == 0) size.height = height;
  if (size.width == 0) size.width = width;
  if (static_cast<std::size_t>(width) * height > max_pixels || size.height > max_pixels / size.width)
    throw input_error(formatted("{} has, or would be resized to, more than {} pixels", path, max_pixels));

  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(bytes, length, &width, &height, &channels, static_cast<int>(size.channels)),
      stbi_image_free);
  if (!pixels) throw input_error(formatted("{} is damaged: {}", path, stbi_failure_reason()));
  std::vector<stbi_us> fitted;
  if (std::cmp_not_equal(size.height, height) || std::cmp_not_equal(size.width, width))
    fitted = resized(pixels.get(), height, width, size);
  const stbi_us* first = fitted.empty() ? pixels.get() : fitted.data();
  Tensor picture{{size.height, size.width, size.channels}, {first, first + size.height * size.width * size.channels}};
  for (double& value : picture.values) value /= 257;
  return picture;
}

Tensor channels_first(const Tensor& picture) {
  const std::size_t channels = picture.shape[2];
  const std::size_t pixels = picture.shape[0] * picture.shape[1];
  Tensor result{{channels, picture.shape[0], picture.shape[1]}, std::vector<double>(picture.values.size())};
  for (std::size_t pixel = 0; pixel < pixels; ++pixel)
    for (std::size_t channel = 0; channel < channels; ++channel)
      result.values[channel * pixels + pixel] = picture.values[pixel * channels + channel];
  return result;
}

}  // namespace propter::neural
