// The model file. docs/models.md gives its layout.
#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "base/files.hpp"
#include "base/format.hpp"
#include "base/unicode.hpp"
#include "tasks/model/data.hpp"

namespace propter {
namespace {

/// The first byte starts no UTF-8 text, so no program is taken for a model.
constexpr std::string_view model_signature = "\x89PROPTER";
constexpr std::size_t max_model_bytes = std::size_t{1} << 36U;

struct DamagedModel {
  const char* cause;
};

void require_sound(bool holds, const char* cause = "its parts do not fit together") {
  if (!holds) throw DamagedModel{cause};
}

template <class T>
concept StoredAsInteger = std::is_integral_v<T> || std::is_enum_v<T>;

class ModelWriter {
 public:
  template <StoredAsInteger T>
  void operator()(T value) {
    unsigned char buffer[sizeof value];
    boost::endian::endian_store<T, sizeof value, boost::endian::order::little>(buffer, value);
    bytes.append(reinterpret_cast<const char*>(buffer), sizeof buffer);
  }
  void operator()(double value) { (*this)(std::bit_cast<std::uint64_t>(value)); }
  void operator()(const std::string& text) {
    (*this)(static_cast<std::uint32_t>(text.size()));
    bytes += text;
  }
  template <class T, class Each>
  void list(const std::vector<T>& items, Each each) {
    (*this)(static_cast<std::uint32_t>(items.size()));
    for (const T& item : items) each(item);
  }
  void operator()(const FlatLists<circuit::SumId, circuit::Product>& sums) {
    (*this)(static_cast<std::uint32_t>(sums.size()));
    for (const circuit::SumId sum : sums.ids()) {
      (*this)(static_cast<std::uint32_t>(sums[sum].size()));
      for (const auto [left, right] : sums[sum]) {
        (*this)(left);
        (*this)(right);
      }
    }
  }

  std::string bytes;
};

/// Trusts no count: memory grows only with the bytes that are really there.
class ModelReader {
 public:
  explicit ModelReader(std::string_view text) : rest(text) {}

  template <StoredAsInteger T>
  void operator()(T& value) {
    value = boost::endian::endian_load<T, sizeof value, boost::endian::order::little>(
        reinterpret_cast<const unsigned char*>(take(sizeof value).data()));
  }
  void operator()(double& value) { value = std::bit_cast<double>(next<std::uint64_t>()); }
  void operator()(std::string& text) {
    text = take(next<std::uint32_t>());
    require_sound(find_invalid_utf8(text) == std::string_view::npos);
  }
  template <class T, class Each>
  void list(std::vector<T>& items, Each each) {
    for (auto count = next<std::uint32_t>(); count > 0; --count) each(items.emplace_back());
  }
  void operator()(FlatLists<circuit::SumId, circuit::Product>& sums) {
    for (auto count = next<std::uint32_t>(); count > 0; --count) {
      for (auto products = next<std::uint32_t>(); products > 0; --products)
        sums.push({next<circuit::NodeId>(), next<circuit::NodeId>()});
      sums.close();
    }
  }
  template <class T>
  T next() {
    T value{};
    (*this)(value);
    return value;
  }

  std::string_view rest;

 private:
  std::string_view take(std::size_t bytes) {
    require_sound(bytes <= rest.size(), "it is cut short");
    return std::exchange(rest, rest.substr(bytes)).substr(0, bytes);
  }
};

/// Version 1, for both writing and reading. Never change it: add a version.
template <class File, class Compiled, class Weights>
void transfer_version_1(File& file, Compiled& compiled, Weights& weights) {
  const auto plain_list = [&](auto& items) { file.list(items, [&](auto& item) { file(item); }); };
  file(compiled.circuit.input_count);
  file(compiled.circuit.sums);
  plain_list(compiled.circuit.outputs);
  plain_list(weights);
  plain_list(compiled.sizes);
  plain_list(compiled.forms);
  plain_list(compiled.columns);
  plain_list(compiled.queries);
  plain_list(compiled.conditions);
  plain_list(compiled.networks);
  plain_list(compiled.setting_choices);
  file.list(compiled.settings, [&](auto& setting) {
    file(setting.role);
    file(setting.name);
    plain_list(setting.values);
  });
  file.list(compiled.calls, [&](auto& call) {
    file(call.choice);
    file(call.network);
    plain_list(call.inputs);
    plain_list(call.outcomes);
  });
}

void check_circuit(const circuit::Circuit& circuit) {
  for (const circuit::SumId sum : circuit.sums.ids())
    for (const auto [left, right] : circuit.sums[sum])
      require_sound(std::max(raw(left), raw(right)) < std::size_t{circuit.first_sum()} + raw(sum));
  for (const circuit::NodeId output : circuit.outputs) require_sound(raw(output) < circuit.node_count());
}

/// A checksum does not show that Propter wrote the file, so every index is checked as well.
void check_and_derive(tasks::Compiled& compiled, std::span<const double> weights) {
  using tasks::ChoiceForm;
  const std::size_t choices = compiled.sizes.size();
  require_sound(weights.size() == compiled.circuit.input_count && compiled.forms.size() == choices &&
                std::accumulate(compiled.sizes.begin(), compiled.sizes.end(), std::size_t{0}) == weights.size() &&
                std::ranges::count(compiled.sizes, 0) == 0 &&
                std::ranges::all_of(compiled.forms, [](ChoiceForm form) { return form <= ChoiceForm::setting; }) &&
                compiled.circuit.outputs.size() == compiled.queries.size() + 1 &&
                compiled.setting_choices.size() == compiled.settings.size() &&
                std::ranges::none_of(weights, [](double weight) { return weight < 0 || weight > 1 + 1e-9; }));
  check_circuit(compiled.circuit);
  for (std::size_t index = 0; index < compiled.settings.size(); ++index) {
    const Setting& setting = compiled.settings[index];
    const std::uint32_t choice = compiled.setting_choices[index];
    require_sound(choice < choices && compiled.forms[choice] == ChoiceForm::setting &&
                  setting.role <= Setting::Role::swept &&
                  compiled.sizes[choice] == setting.values.size() + (setting.role == Setting::Role::swept ? 0 : 1));
  }
  for (const ground::NeuralCall& call : compiled.calls) {
    const bool is_fact = call.outcomes.empty();
    require_sound(raw(call.choice) < choices &&
                  compiled.forms[raw(call.choice)] == (is_fact ? ChoiceForm::heads_and_rest : ChoiceForm::heads) &&
                  compiled.sizes[raw(call.choice)] == (is_fact ? 2 : call.outcomes.size()));
  }
  compiled.derive_places();
  require_sound(compiled.choice_of_column.size() == compiled.columns.size());
}

std::uint32_t checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

std::string Model::to_bytes() const {
  ModelWriter file{std::string(model_signature)};
  file(model_format_version);
  transfer_version_1(file, *data_->compiled, data_->weights);
  file(checksum_of(file.bytes));
  return std::move(file.bytes);
}

Model Model::from_bytes(std::string_view bytes, const std::string& name) try {
  constexpr std::size_t checksum_bytes = sizeof(std::uint32_t);
  if (!bytes.starts_with(model_signature))
    throw Error(Failure::input, "ModelError", name + " is not a compiled model", std::nullopt,
                "`propter compile` makes one");
  ModelReader file(bytes.substr(model_signature.size()));
  const auto version = file.next<std::uint32_t>();
  require_sound(file.rest.size() >= checksum_bytes, "it is cut short");
  if (version > model_format_version)
    throw Error(Failure::input, "ModelError",
                formatted("{} has format version {}, which is newer than this Propter reads ({})", name, version,
                          model_format_version),
                std::nullopt, "upgrade Propter, or compile the program again");
  const std::size_t checked = bytes.size() - checksum_bytes;
  require_sound(
      version > 0 && ModelReader(bytes.substr(checked)).next<std::uint32_t>() == checksum_of(bytes.substr(0, checked)),
      "its checksum is wrong, so it was changed or cut short");
  file.rest.remove_suffix(checksum_bytes);

  const auto compiled = std::make_shared<tasks::Compiled>();
  std::vector<double> weights;
  transfer_version_1(file, *compiled, weights);
  require_sound(file.rest.empty());
  check_and_derive(*compiled, weights);
  return Model(std::make_shared<Data>(Data{compiled, std::move(weights)}));
} catch (const DamagedModel& damage) {
  throw Error(Failure::input, "ModelError", formatted("{} is damaged: {}", name, damage.cause), std::nullopt,
              "copy it again, or compile the program again");
}

Model Model::load(const std::string& path) { return from_bytes(read_file(path, max_model_bytes), path); }

void Model::save(const std::string& path) const { write_file(path, to_bytes()); }

bool Model::is_model_file(const std::string& path) {
  std::error_code missing;
  // Looking into a pipe would take its first bytes away.
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  std::string start;
  InputFile(path).append_to(start, model_signature.size());
  return !start.empty() && model_signature.starts_with(start);
}

}  // namespace propter
