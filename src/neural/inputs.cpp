#include "neural/inputs.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>

#include "base/format.hpp"
#include "data/cell.hpp"
#include "neural/npy.hpp"
#include "neural/picture.hpp"
#include "neural/terms.hpp"

namespace propter {
namespace neural {
namespace {

std::string extension_of(const std::filesystem::path& path) { return data::folded(path.extension().string()); }

Item item_in_file(const std::string& path) {
  if (extension_of(path) == ".npy") return {Item::Kind::array, path, open_npy(path)(std::nullopt)};
  return {Item::Kind::picture, path, {}};
}

template <class Number>
std::optional<Number> whole_text_as(const std::string& text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  // from_chars also reads the atoms inf and nan.
  const bool read = failure == std::errc{} && end == text.data() + text.size() && text.back() <= '9';
  return read ? std::optional(number) : std::nullopt;
}

/// A number, or a list of numbers.
std::optional<Tensor> as_numbers(const std::string& term) {
  if (const auto number = whole_text_as<double>(term)) return Tensor{{}, {*number}};
  const auto list = as_compound(term);
  if (!list || !list->name.empty()) return std::nullopt;
  Tensor tensor{{list->arguments.size()}, {}};
  for (const std::string& element : list->arguments) {
    const auto number = whole_text_as<double>(element);
    if (!number) return std::nullopt;
    tensor.values.push_back(*number);
  }
  return tensor;
}

}  // namespace

Inputs::Inputs(const Networks& networks) {
  for (const auto& [term, input] : networks.inputs) sources_[term_key(term)].given = &input;
}

Item Inputs::item(const std::string& term) {
  if (const auto source = sources_.find(term_key(term)); source != sources_.end()) return read(source->second, {});
  InputTerm parts = read_input_term(term);
  if (parts.form == InputTerm::Form::numbers) return {Item::Kind::plain, {}, std::move(parts.numbers)};
  if (const auto source = sources_.find(parts.name); source != sources_.end())
    return read(source->second, parts.form == InputTerm::Form::item ? std::optional(parts.index) : std::nullopt);
  throw input_error(formatted("nothing says what {} stands for", parts.name),
                    formatted("pass --input {}=FILE (in Python, use bind_input)", parts.name));
}

Item Inputs::read(Source& source, std::optional<std::size_t> index) {
  const auto* path = std::get_if<std::string>(source.given);
  if (path == nullptr) return {Item::Kind::array, {}, std::get<InputFunction>(*source.given)(index)};
  std::error_code missing;
  if (std::filesystem::is_directory(*path, missing)) {
    if (!index) throw input_error(formatted("{} is a folder, and this question takes one picture", *path));
    if (source.files.empty()) source.files = list_inputs(*path);
    if (*index >= source.files.size())
      throw input_error(formatted("{} has {} items, which are counted from 0", *path, source.files.size()));
    return item_in_file(source.files[*index]);
  }
  if (!index) return item_in_file(*path);
  if (!source.arrays) source.arrays = open_npy(*path);
  return {Item::Kind::array, *path, source.arrays(index)};
}

}  // namespace neural

InputTerm read_input_term(const std::string& term) {
  using Form = InputTerm::Form;
  if (auto numbers = neural::as_numbers(term))
    return {.form = Form::numbers, .name = term, .numbers = *std::move(numbers)};
  if (auto call = neural::as_embedding(term))
    return {.form = Form::embedding, .name = call->name, .inputs = call->arguments};
  const auto tensor = neural::as_compound(term);
  if (!tensor || tensor->name != "tensor" || tensor->arguments.size() != 1) return {.name = neural::term_key(term)};
  if (const auto entry = neural::as_compound(tensor->arguments[0]); entry && entry->arguments.size() == 1)
    if (const auto index = neural::whole_text_as<std::size_t>(entry->arguments[0]))
      return {Form::item, neural::term_key(entry->name), *index};
  return {.name = neural::term_key(tensor->arguments[0])};
}

Tensor read_input(const std::string& path) {
  neural::Item item = neural::item_in_file(path);
  if (item.kind != neural::Item::Kind::picture) return std::move(item.tensor);
  Tensor picture = neural::channels_first(neural::read_picture(path));
  for (double& value : picture.values) value /= 255;
  return picture;
}

std::vector<std::string> list_inputs(const std::string& folder) {
  std::vector<std::string> files;
  try {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const std::string extension = neural::extension_of(entry.path());
      const bool known = extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".npy";
      // Some systems leave a hidden companion beside each file.
      if (known && !entry.path().filename().string().starts_with('.')) files.push_back(entry.path().string());
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw neural::input_error(formatted("cannot read the folder {}: {}", folder, error.code().message()));
  }
  if (files.empty()) throw neural::input_error(formatted("{} holds no PNG, JPEG or .npy file", folder));
  std::ranges::sort(files, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

}  // namespace propter
