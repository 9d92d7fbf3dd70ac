#include "network_options.hpp"

#include <memory>
#include <sstream>

namespace propter::cli {
namespace {

using Named = std::pair<std::string, std::string>;

struct NetworkArguments {
  std::vector<Named> models, tables, inputs;
  std::vector<std::pair<std::string, double>> temperatures;
  std::vector<std::string> logits, scales, means, deviations;
};

/// `0.5`, or `1/255`.
double read_fraction(const std::string& text) {
  const std::size_t slash = text.find('/');
  double above = 0;
  double below = 1;
  read_value(text.substr(0, slash), above);
  if (slash != std::string::npos) read_value(text.substr(slash + 1), below);
  if (below == 0) throw usage_error("expected a number, not '" + text + "'");
  return above / below;
}

/// From the uses `X,Y,Z` and `NET=X,Y,Z` of an option: the numbers for this network.
std::vector<double> numbers_for(const std::string& network, const std::vector<std::string>& uses,
                                const Networks& networks) {
  std::string chosen;
  bool named = false;
  for (const std::string& use : uses) {
    const std::size_t sign = use.find('=');
    if (sign == std::string::npos) {
      if (!named) chosen = use;
    } else if (!networks.bindings.contains(use.substr(0, sign))) {
      throw usage_error("'" + use + "' names no network of --network");
    } else if (use.substr(0, sign) == network) {
      chosen = use.substr(sign + 1);
      named = true;
    }
  }
  std::vector<double> numbers;
  std::istringstream parts(chosen);
  for (std::string part; std::getline(parts, part, ',');) numbers.push_back(read_fraction(part));
  return numbers;
}

void load_networks(const NetworkArguments& given, Networks& networks, const Limits& limits) {
  const auto declare = [&](const std::vector<Named>& files) {
    for (const auto& [name, path] : files)
      if (!networks.bindings.try_emplace(name).second) throw usage_error("the network " + name + " is bound twice");
  };
  const auto bind = [&](const std::string& name, const auto& open) {
    try {
      networks.bindings[name].network = open();
    } catch (const Error& error) {
      throw Error(error.failure, error.kind, "network " + name + ": " + error.what(), error.place, error.help);
    }
  };
  declare(given.models);
  for (const Named& model : given.models) {
    const std::vector<double> scale = numbers_for(model.first, given.scales, networks);
    if (scale.size() > 1) throw usage_error("--scale takes one number");
    const Scaling scaling{scale.empty() ? std::nullopt : std::optional(scale[0]),
                          numbers_for(model.first, given.means, networks),
                          numbers_for(model.first, given.deviations, networks)};
    bind(model.first, [&] { return onnx_network(model.second, scaling, limits); });
  }
  declare(given.tables);
  for (const Named& table : given.tables) bind(table.first, [&] { return table_network(table.second, limits); });
  for (const auto& [term, path] : given.inputs)
    if (!networks.inputs.try_emplace(term, path).second) throw usage_error("the input " + term + " is bound twice");
  for (const std::string& name : given.logits) networks.bindings[name].logits = true;
  for (const auto& [name, temperature] : given.temperatures) {
    if (temperature <= 0) throw usage_error("the temperature of " + name + " must be positive");
    networks.bindings[name].temperature = temperature;
  }
}

}  // namespace

void declare_networks(Console& console, Networks& networks) {
  const auto given = std::make_shared<NetworkArguments>();
  Options& options = console.options;
  options.heading("Neural predicates");
  options.value("--network", "NET=FILE", given->models, "Run this ONNX model");
  options.value("--input", "TERM=PATH", given->inputs, "The term stands for this picture, .npy array or folder");
  options.value("--outputs", "NET=FILE", given->tables, "Take the network's outputs from this CSV file");
  options.list("--logits", "NET", given->logits, "The network returns logits: apply a softmax");
  options.value("--temperature", "NET=T", given->temperatures, "Recalibrate the network's outputs");
  options.value("--scale", "[NET=]X", given->scales, "Multiply inputs by this (default: 1/255 for pictures)");
  options.value("--mean", "[NET=]R,G,B", given->means, "Then subtract this");
  options.value("--deviation,--std", "[NET=]R,G,B", given->deviations, "Then divide by this");
  options.heading("Options");
  console.after_parsing([given, &console, &networks] { load_networks(*given, networks, console.limits()); });
}

}  // namespace propter::cli
