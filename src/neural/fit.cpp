#include "neural/fit.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "neural/picture.hpp"

namespace propter::neural {
namespace {

using Shape = std::vector<std::size_t>;

bool is_channel_count(std::size_t size) { return size == 1 || size == 3; }
bool has_channels_last(const Shape& shape) {
  return shape.size() == 3 && !is_channel_count(shape[0]) && is_channel_count(shape[2]);
}

Error misfit(std::string_view what, const Shape& shape, const Slot& slot) {
  return input_error(formatted("the {} has the shape {}, but the network takes {}{}", what, shape_text(shape),
                               shape_text(slot.shape),
                               std::ranges::count(slot.shape, 0) > 0 ? ", where 0 is any size" : ""));
}

/// [channels, height, width], unless the slot has its channels last.
Tensor decode_for(const std::string& path, const Slot& slot) {
  const Shape& shape = slot.shape;
  if (has_channels_last(shape)) return read_picture(path, {shape[0], shape[1], shape[2]});
  if (shape.size() == 3 && (shape[0] == 0 || is_channel_count(shape[0])))
    return channels_first(read_picture(path, {shape[1], shape[2], shape[0]}));
  if (shape.size() == 2) return channels_first(read_picture(path, {shape[0], shape[1], 1}));
  const Tensor own = read_picture(path);
  const std::size_t pixels = own.shape[0] * own.shape[1];
  if (shape.size() != 1 || (shape[0] != pixels && shape[0] != 3 * pixels)) throw misfit("picture", own.shape, slot);
  return channels_first(read_picture(path, {.channels = shape[0] / pixels}));
}

void rescale(Tensor& tensor, double scale, const Scaling& scaling, bool channels_last) {
  const std::size_t channels = std::max({scaling.mean.size(), scaling.deviation.size(), std::size_t{1}});
  if (channels > 1 && (tensor.shape.empty() || channels != (channels_last ? tensor.shape.back() : tensor.shape[0])))
    throw input_error(formatted("the mean or deviation is for {} channels, but the input has the shape {}", channels,
                                shape_text(tensor.shape)));
  const std::size_t stride = channels_last ? 1 : tensor.values.size() / channels;
  const auto of_channel = [](const std::vector<double>& values, std::size_t channel, double otherwise) {
    return values.empty() ? otherwise : values[channel % values.size()];
  };
  for (std::size_t at = 0, channel = 0; at < tensor.values.size(); channel = (channel + 1) % channels) {
    const double mean = of_channel(scaling.mean, channel, 0);
    const double deviation = of_channel(scaling.deviation, channel, 1);
    for (const std::size_t end = at + stride; at < end; ++at)
      tensor.values[at] = (tensor.values[at] * scale - mean) / deviation;
  }
}

/// Axes of size 1 may come and go, and a network with one axis takes anything flattened. Nothing is transposed.
Shape reshaped(const Tensor& tensor, const Slot& slot) {
  const auto fits = [](std::size_t wanted, std::size_t size) { return wanted == 0 || wanted == size; };
  if (std::ranges::equal(slot.shape, tensor.shape, fits)) return tensor.shape;
  if (slot.shape.size() == 1 && fits(slot.shape[0], tensor.values.size())) return {tensor.values.size()};
  Shape sizes = tensor.shape;
  std::erase(sizes, 1);
  Shape shape = slot.shape;
  auto next = sizes.begin();
  for (std::size_t& wanted : shape) {
    if (wanted == 1) continue;
    if (next == sizes.end() || !fits(wanted, *next)) throw misfit("array", tensor.shape, slot);
    wanted = *next++;
  }
  if (next != sizes.end()) throw misfit("array", tensor.shape, slot);
  return shape;
}

}  // namespace

Tensor fit(Item item, const Slot& slot, const Scaling& scaling) {
  const bool is_picture = item.kind == Item::Kind::picture;
  Tensor tensor = is_picture ? decode_for(item.path, slot) : std::move(item.tensor);
  const Shape shape = reshaped(tensor, slot);
  if (shape.size() == 3) tensor.shape = shape;
  if (item.kind != Item::Kind::plain) {
    const double usual_scale = is_picture && !slot.whole_numbers ? 1.0 / 255 : 1;
    rescale(tensor, scaling.scale.value_or(usual_scale), scaling, has_channels_last(slot.shape));
  }
  tensor.shape = shape;
  for (double& value : tensor.values) {
    if (!slot.whole_numbers) break;
    if (!is_picture && value != std::round(value))
      throw input_error(formatted("the input holds {:.6g}, but the network takes whole numbers", value));
    value = std::round(value);
  }
  return tensor;
}

}  // namespace propter::neural
