// Finds the picture, array or number that an input term stands for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "neural/network.hpp"

namespace propter::neural {

class Inputs {
 public:
  explicit Inputs(const Networks& networks);
  /// Throws an `Error` if nothing is bound to the term, or if its file cannot be read.
  [[nodiscard]] Item item(const std::string& term);

 private:
  /// Opened when first needed.
  struct Source {
    const Input* given;
    InputFunction arrays;
    std::vector<std::string> files;
  };
  [[nodiscard]] static Item read(Source& source, std::optional<std::size_t> index);

  std::map<std::string, Source> sources_;
};

}  // namespace propter::neural
