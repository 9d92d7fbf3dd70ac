#include "neural/npy.hpp"

#include <algorithm>
#include <bit>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/format.hpp"
#include "neural/network.hpp"

namespace propter::neural {
namespace {

constexpr std::size_t max_item_elements = std::size_t{1} << 27U;
constexpr std::size_t max_axes = 64;

std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8U | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  return value;
}

double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return (bits >> 15U) != 0 ? -size : size;
}

/// What follows `'key':` in the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t start = header.find_first_not_of("'\": ", std::min(header.find(key), header.size()) + key.size());
  return header.substr(std::min(start, header.size()));
}

}  // namespace

NpyArray::NpyArray(std::string_view bytes, std::string name) : name_(std::move(name)) {
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY")) refuse("is not a .npy file");
  if (bytes[6] < 1 || bytes[6] > 3) refuse("has an unknown version of the .npy format");
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  const std::size_t length = unsigned_from(bytes.substr(8, length_bytes), false);
  bytes.remove_prefix(8 + length_bytes);
  if (length > bytes.size()) refuse("is cut short");
  read_header(bytes.substr(0, length));
  data_ = bytes.substr(length);
  std::size_t room = data_.size() / width_;
  for (const std::size_t size : shape_) {
    if (size == 0) refuse("holds an empty array");
    room /= size;
  }
  if (room == 0) refuse("is cut short");
}

void NpyArray::refuse(const std::string& problem, std::string help) const {
  throw input_error(formatted("{} {}", name_, problem), std::move(help));
}

void NpyArray::read_header(std::string_view header) {
  const std::string_view described = value_of(header, "descr");
  const std::string_view type = described.substr(0, described.find_first_of("'\""));
  constexpr std::string_view known[] = {"f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"};
  if (type.empty() || std::ranges::count(known, type.substr(1)) == 0)
    refuse("does not hold plain numbers", "save it with array.astype('float32')");
  big_endian_ = type[0] == '>';
  type_ = type[1];
  width_ = static_cast<std::size_t>(type[2] - '0');
  column_major_ = value_of(header, "fortran_order").starts_with("True");

  std::string_view axes = value_of(header, "shape");
  if (!axes.starts_with('(')) refuse("has a damaged header");
  while (true) {
    axes.remove_prefix(std::min(axes.find_first_not_of("(, L"), axes.size()));
    if (axes.starts_with(')')) return;
    const auto [end, failure] = std::from_chars(axes.data(), axes.data() + axes.size(), shape_.emplace_back());
    if (failure != std::errc{} || shape_.size() > max_axes) refuse("has a damaged header");
    axes.remove_prefix(static_cast<std::size_t>(end - axes.data()));
  }
}

double NpyArray::element(std::size_t position) const {
  const std::uint64_t bits = unsigned_from(data_.substr(position * width_, width_), big_endian_);
  if (type_ == 'f' && width_ == 2) return from_half(bits);
  if (type_ == 'f')
    return width_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  const std::size_t spare = 64 - 8 * width_;
  return type_ == 'i' ? static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare)
                      : static_cast<double>(bits);
}

Tensor NpyArray::read(std::optional<std::size_t> index) const {
  if (index && (shape_.empty() || *index >= shape_[0]))
    refuse(formatted("has the shape {}, so it has no item {}", shape_text(shape_), *index));
  const std::size_t rank = shape_.size();
  std::vector<std::size_t> strides(rank);
  std::size_t count = 1;
  for (std::size_t step = 0; step < rank; ++step) {
    const std::size_t axis = column_major_ ? step : rank - 1 - step;
    strides[axis] = count;
    count *= shape_[axis];
  }
  const std::size_t first_axis = index ? 1 : 0;
  if (index) count /= shape_[0];
  if (count > max_item_elements) refuse(formatted("has more than {} numbers in one input", max_item_elements));

  Tensor tensor{{shape_.begin() + first_axis, shape_.end()}, std::vector<double>(count)};
  std::vector<std::size_t> at(rank);
  std::size_t position = index ? *index * strides[0] : 0;
  for (double& value : tensor.values) {
    value = element(position);
    for (std::size_t axis = rank; axis-- > first_axis;) {
      position += strides[axis];
      if (++at[axis] < shape_[axis]) break;
      position -= strides[axis] * std::exchange(at[axis], 0);
    }
  }
  return tensor;
}

InputFunction open_npy(const std::string& path) {
  namespace mapping = boost::interprocess;
  std::shared_ptr<mapping::mapped_region> region;
  try {
    region = std::make_shared<mapping::mapped_region>(mapping::file_mapping(path.c_str(), mapping::read_only),
                                                      mapping::read_only);
  } catch (const mapping::interprocess_exception& error) {
    throw input_error(formatted("cannot read {}: {}", path, error.what()));
  }
  const NpyArray array({static_cast<const char*>(region->get_address()), region->get_size()}, path);
  return [region, array](std::optional<std::size_t> index) { return array.read(index); };
}

}  // namespace propter::neural
