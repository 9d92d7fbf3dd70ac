#include "base/check.hpp"

#include <stdexcept>

#include "base/format.hpp"

namespace propter {

void broken_invariant(const char* condition, const char* file, int line) {
  throw std::logic_error(formatted("bug in Propter: `{}` does not hold ({}:{})", condition, file, line));
}

}  // namespace propter
