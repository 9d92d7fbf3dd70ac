// What every kind of network has in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>

#include "base/budget.hpp"
#include "propter/error.hpp"
#include "propter/networks.hpp"

namespace propter::neural {

/// What an input term stands for.
struct Item {
  enum class Kind : std::uint8_t {
    picture,  ///< decoded only once the network's size and channels are known
    array,
    plain,  ///< a number or an embedding, which is never rescaled
  };
  Kind kind = Kind::plain;
  std::string path;
  Tensor tensor;
};

struct Calls {
  std::span<const CallTerms> terms;
  std::span<const std::string> outcomes;  ///< empty for a fact or an embedding
  std::function<Item(const std::string& term)> item;
};

/// The runner adds the names of the network and of the input.
struct CallError : std::runtime_error {
  CallError(std::size_t index, const std::string& message, std::string advice = {})
      : std::runtime_error(message), call(index), help(std::move(advice)) {}
  std::size_t call;
  std::string help;
};

class Network {
 public:
  enum class Reads : std::uint8_t {
    terms,
    terms_and_outcomes,  ///< its outputs are in the order of `Calls::outcomes`
    items,
  };
  virtual ~Network() = default;
  [[nodiscard]] virtual Reads reads() const = 0;
  /// The calls that it has outputs for, if it is a table.
  [[nodiscard]] virtual std::optional<std::vector<CallTerms>> listed_calls() const { return std::nullopt; }
  /// The first axis of the result has an entry per call.
  [[nodiscard]] virtual Tensor run(const Calls& calls, Budget& budget) const = 0;
};

[[nodiscard]] std::string shape_text(std::span<const std::size_t> shape);
[[nodiscard]] Error input_error(const std::string& message, std::string help = {});

}  // namespace propter::neural
