// Tells whether a model is new, or an earlier one with its created elements renamed.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "foc/models/view.hpp"

namespace propter::foc {

class Shapes {
 public:
  /// The rows that hold, each as its symbol and then its values. Created element k is written -1 - k.
  struct Shape {
    std::vector<std::vector<Value>> rows;
    std::size_t created = 0;
  };

  Shapes(const View& view, Budget& budget) : view_(view), budget_(budget) {}

  /// Remembers the model's shape, and returns whether it was unknown.
  bool is_new(const Assignment& assignment);

 private:
  [[nodiscard]] Shape shape_of(const Assignment& assignment) const;

  const View& view_;
  Budget& budget_;
  std::multimap<std::uint64_t, Shape> seen_;  // by a fingerprint that renaming keeps
};

}  // namespace propter::foc
