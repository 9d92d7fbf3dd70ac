// Brings a picture or an array into the size, layout and range that a network takes.
#pragma once

#include <cstddef>
#include <vector>

#include "neural/network.hpp"

namespace propter::neural {

/// One input of a network, without its batch axis.
struct Slot {
  std::vector<std::size_t> shape;  ///< 0 where any size will do
  bool whole_numbers = false;      ///< pixels then stay between 0 and 255
};

/// Pictures are resized; arrays never are. Throws an `Error` if the item does not fit.
[[nodiscard]] Tensor fit(Item item, const Slot& slot, const Scaling& scaling);

}  // namespace propter::neural
