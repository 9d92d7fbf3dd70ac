// Invariants that hold whatever the input. They stay on in release builds.
#pragma once

namespace propter {
[[noreturn]] void broken_invariant(const char* condition, const char* file, int line);
}

#define PROPTER_CHECK(condition) \
  (static_cast<bool>(condition) ? void() : ::propter::broken_invariant(#condition, __FILE_NAME__, __LINE__))
