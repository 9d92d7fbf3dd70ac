#include "neural/network.hpp"

#include <utility>

namespace propter {
namespace neural {
namespace {

class FunctionNetwork final : public Network {
 public:
  explicit FunctionNetwork(std::function<Tensor(std::span<const CallTerms>)> function)
      : function_(std::move(function)) {}
  [[nodiscard]] Reads reads() const override { return Reads::terms; }
  [[nodiscard]] Tensor run(const Calls& calls, Budget& /*budget*/) const override { return function_(calls.terms); }

 private:
  std::function<Tensor(std::span<const CallTerms>)> function_;
};

}  // namespace

std::string shape_text(std::span<const std::size_t> shape) {
  std::string text = "[";
  for (const std::size_t size : shape) text.append(text.size() > 1 ? ", " : "").append(std::to_string(size));
  return text + "]";
}

Error input_error(const std::string& message, std::string help) {
  return {Failure::input, "NetworkError", message, std::nullopt, std::move(help)};
}

}  // namespace neural

Network function_network(std::function<Tensor(std::span<const CallTerms>)> function) {
  return std::make_shared<neural::FunctionNetwork>(std::move(function));
}

}  // namespace propter
