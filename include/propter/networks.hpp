// Where neural predicates get their probabilities.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "propter/limits.hpp"

namespace propter {

/// Row-major.
struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<double> values;
};

/// A network sees (value * scale - mean) / deviation. Pixels run from 0 to 255.
struct Scaling {
  std::optional<double> scale;    ///< by default 1/255 for a picture, and 1 for an array
  std::vector<double> mean;       ///< none, one, or one per channel
  std::vector<double> deviation;  ///< the same
};

/// The input terms of one call of a network, as text.
using CallTerms = std::vector<std::string>;

namespace neural {
class Network;
}
/// Never changes, so programs and threads may share it.
using Network = std::shared_ptr<const neural::Network>;

/// Loads ONNX Runtime, which the environment variable PROPTER_ONNXRUNTIME may point at.
[[nodiscard]] Network onnx_network(const std::string& path, Scaling scaling = {}, const Limits& limits = {});
/// A CSV file with a column `input`, and then a column per outcome.
[[nodiscard]] Network table_network(const std::string& path, const Limits& limits = {});
/// `function` returns a row of outputs per call.
[[nodiscard]] Network function_network(std::function<Tensor(std::span<const CallTerms>)> function);

struct Binding {
  Network network;
  bool logits = false;     ///< apply a softmax to its outputs, or for a neural fact a sigmoid
  double temperature = 1;  ///< divides the logits
};

/// Gives the array that a term stands for or, with an index, the item that `tensor(term(index))` stands for.
using InputFunction = std::function<Tensor(std::optional<std::size_t> index)>;
/// The path of a PNG, JPEG or .npy file or of a folder of them, or else a function.
using Input = std::variant<std::string, InputFunction>;

struct Networks {
  std::map<std::string, Binding> bindings;  ///< by the network's name in the program
  std::map<std::string, Input> inputs;      ///< by term
};

/// The forms that a network's input can have.
struct InputTerm {
  enum class Form : std::uint8_t {
    name,       ///< `img`, or `tensor(img)`
    item,       ///< `tensor(train(7))`
    embedding,  ///< `tensor(nn(net,[img]))`, which nn/3 makes
    numbers,    ///< `3`, or `[0.5,2]`
  };
  Form form = Form::name;
  std::string name;  ///< of the input or the network, without spaces and quotes
  std::size_t index = 0;
  CallTerms inputs;
  Tensor numbers;
};
[[nodiscard]] InputTerm read_input_term(const std::string& term);

/// A picture as [channels, height, width] from 0 to 1, or the array in a .npy file.
[[nodiscard]] Tensor read_input(const std::string& path);
/// The PNG, JPEG and .npy files in a folder, ordered by name with 9 before 10.
[[nodiscard]] std::vector<std::string> list_inputs(const std::string& folder);

}  // namespace propter
